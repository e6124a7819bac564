"""Keeping a catalogue in step with the templates that some source files mark."""

import ast
import tokenize
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from babel.core import UnknownLocaleError
from babel.messages import Catalog, jslexer, pofile

from boardcore.errors import BoardcoreError
from boardcore.language.catalogues import fault_of, forms_of, read_po
from boardcore.support.files import reporting, write_atomically
from boardcore.support.messages import quoted

Templates = dict[str, str | None]
"""Each template, with its plural if it has one."""
_Token = tuple[bool, str]
"""Whether it is a string, and its value or else its own text."""
_LAYOUT = (tokenize.NL, tokenize.COMMENT)


def marked_in(files: Iterable[Path]) -> Templates:
    """The literals in each `Text(...)` of Python or Cython, and each `say(...)` of JavaScript."""
    found: Templates = {}
    for path in files:
        mark = "say" if path.suffix == ".js" else "Text"
        if f"{mark}(".encode() in path.read_bytes():
            tokens = _javascript(path.read_text("utf-8")) if path.suffix == ".js" else _python(path)
            for template, plural in _calls(list(tokens), mark):
                found[template] = found.get(template) or plural
    return found


def _python(path: Path) -> Iterator[_Token]:
    with path.open("rb") as source:
        for token in tokenize.tokenize(source.readline):
            if token.type == tokenize.STRING and token.string[0] in "'\"":
                yield True, ast.literal_eval(token.string)
            elif token.type not in _LAYOUT:
                yield False, token.string


def _javascript(source: str) -> Iterator[_Token]:
    for token in jslexer.tokenize(source, jsx=False, dotted=False):
        if token.type == "string":
            yield True, jslexer.unquote_string(token.value)
        elif token.type == "template_string":
            for inside in token.value.split("${")[1:]:
                yield from _javascript(inside)
        elif "comment" not in token.type:
            yield False, token.value


def _calls(tokens: list[_Token], mark: str) -> Iterator[tuple[str, str | None]]:
    def literal(start: int) -> tuple[str | None, int]:
        """Strings that stand side by side are one."""
        end = start
        while end < len(tokens) and tokens[end][0]:
            end += 1
        return "".join(value for _, value in tokens[start:end]) or None, end

    for at in range(len(tokens)):
        if tokens[at : at + 2] == [(False, mark), (False, "(")]:
            template, end = literal(at + 2)
            if template is not None:
                yield template, literal(end + 1)[0] if tokens[end] == (False, ",") else None


def updated(path: Path, lang: str, templates: Templates) -> Catalog:
    """The catalogue at `path`, or a new one, with just these templates."""
    catalog = read_po(path) if path.exists() else _new(path, lang)
    wanted = Catalog()
    for template, plural in templates.items():
        wanted.add(template if plural is None else (template, plural))
    catalog.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel guesses at formats, and no two releases guess alike.
    return catalog


def _new(path: Path, lang: str) -> Catalog:
    try:
        catalog = Catalog(lang.replace("-", "_"), header_comment="", fuzzy=False)
    except (ValueError, UnknownLocaleError):
        catalog = None
    if catalog is None or catalog.locale is None:
        raise BoardcoreError(f"there is no language {quoted(lang)}: give a tag such as zh-Hant")
    catalog.project, catalog.version = path.name.partition(".")[0], ""
    catalog.msgid_bugs_address = catalog.last_translator = catalog.language_team = ""
    return catalog


def write(path: Path, catalog: Catalog) -> None:
    """In order, and with no line numbers, so that it changes only when a sentence does."""
    written = BytesIO()
    pofile.write_po(written, catalog, width=0, sort_output=True)
    with reporting("write", path, BoardcoreError):
        path.parent.mkdir(exist_ok=True)
    write_atomically(path, written.getvalue().rstrip() + b"\n", BoardcoreError)


def faults(path: Path, templates: Templates) -> list[str]:
    """All that is stale, missing or wrong in a catalogue."""
    messages = read_po(path) if path.exists() else ()
    held = {forms_of(message.id): message for message in messages if message.id}
    wanted = {(t,) if plural is None else (t, plural) for t, plural in templates.items()}
    found = dict.fromkeys(wanted - held.keys(), "is not in the catalogue")
    for forms, message in held.items():
        found[forms] = fault_of(message) if forms in wanted else "is no longer used"
    return [f"{quoted(forms[0])} {fault}" for forms, fault in sorted(found.items()) if fault]
