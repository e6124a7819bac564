"""Keeping a catalogue in step with the templates that some source files mark."""

import ast
import re
import tokenize
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path

from babel.core import UnknownLocaleError
from babel.messages import Catalog, pofile

from boardcore.errors import BoardcoreError
from boardcore.language.catalogues import fault_of, forms_of, read_po
from boardcore.support.files import reporting, write_atomically
from boardcore.support.messages import quoted

Templates = dict[str, str | None]
"""Each template, with its plural if it has one."""
_LAYOUT = (tokenize.NL, tokenize.COMMENT)
_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_SAY = re.compile(rf"\bsay\(\s*({_STRING})(?:\s*,\s*({_STRING}))?")


def marked_in(files: Iterable[Path]) -> Templates:
    """The literals in each `Text(...)` of Python or Cython, and each `say(...)` of JavaScript."""
    found: Templates = {}
    for path in files:
        for template, plural in _said(path) if path.suffix == ".js" else _texts(path):
            found[template] = found.get(template) or plural
    return found


def _said(path: Path) -> Iterator[tuple[str, str | None]]:
    for template, plural in _SAY.findall(path.read_text("utf-8")):
        yield ast.literal_eval(template), ast.literal_eval(plural or "None")


def _texts(path: Path) -> Iterator[tuple[str, str | None]]:
    source = path.read_bytes()
    if b"Text(" not in source:
        return
    tokens = [t for t in tokenize.tokenize(BytesIO(source).readline) if t.type not in _LAYOUT]

    def literal(start: int) -> tuple[str | None, int]:
        """Strings that stand side by side are one."""
        end = start
        while tokens[end].type == tokenize.STRING and tokens[end].string[0] in "'\"":
            end += 1
        return "".join(ast.literal_eval(t.string) for t in tokens[start:end]) or None, end

    for at, (name, bracket) in enumerate(pairwise(tokens)):
        if (name.string, bracket.string) == ("Text", "("):
            template, end = literal(at + 2)
            if template is not None:
                yield template, literal(end + 1)[0] if tokens[end].string == "," else None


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
    wanted: set[tuple[str, ...]] = {
        (t,) if plural is None else (t, plural) for t, plural in templates.items()
    }
    found = dict.fromkeys(wanted - held.keys(), "is not in the catalogue")
    for forms, message in held.items():
        found[forms] = fault_of(message) if forms in wanted else "is no longer used"
    return [f"{quoted(forms[0])} {fault}" for forms, fault in sorted(found.items()) if fault]
