"""Finding and reading gettext catalogues. Babel is imported only when there is one to read."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from boardcore.errors import BoardcoreError, DataError
from boardcore.language.text import Stretch, stretches
from boardcore.support.files import read_bytes, text_of
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

ENGLISH = "en"
CORE = "boardcore"
CORE_FOLDER = Path(__file__).parent / "locale"
TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")
MAX_BYTES = 8 * 2**20
PLURALS_LISTED = 200
"""Every language's plurals repeat from here on."""


class MessageCatalogue:
    """One language's wording of some templates, with a form for each of its plurals."""

    def __init__(
        self, messages: Mapping[str, tuple[str, ...]], form: Callable[[int], int] = lambda n: 0
    ) -> None:
        self.messages, self.form = messages, form


def standard(tag: object) -> str:
    """A language's tag as it is usually spelt: `zh_hant` gives `zh-Hant`."""
    if not isinstance(tag, str) or not TAG.fullmatch(tag):
        raise BoardcoreError(f"a language is a tag such as en or zh-Hant, not {quoted(tag)}")
    return _standard(tag)


@lru_cache(maxsize=256)
def _standard(tag: str) -> str:
    language, *rest = re.split("[-_]", tag)
    return "-".join([language.lower(), *(p.title() if len(p) == 4 else p.upper() for p in rest)])


def akin(tag: str) -> list[str]:
    """The tags that would do for this one, the closest first: `zh-TW`, `zh-Hant`, `zh`."""
    parts = standard(tag).split("-")
    found = ["-".join(parts[:size]) for size in range(len(parts), 0, -1)]
    if parts[0] != ENGLISH and len(parts) == 2 and len(parts[1]) != 4:
        from babel.core import get_global

        if likely := get_global("likely_subtags").get("_".join(parts)):
            found.insert(1, "-".join(likely.split("_")[:2]))
    return found


def files_in(folder: Path, domain: str) -> dict[str, Path]:
    """By language, each catalogue that is named as `domain.zh-Hant.po` is."""
    tags = {path.name[len(domain) + 1 : -3]: path for path in sorted(folder.glob(f"{domain}.*.po"))}
    return {standard(tag): path for tag, path in tags.items() if TAG.fullmatch(tag)}


def read(path: Path) -> MessageCatalogue:
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _read(path: Path, changed: int) -> MessageCatalogue:
    from gettext import c2py

    catalog = read_po(path)
    messages = {
        forms_of(message.id)[0]: forms_of(message.string)
        for message in catalog
        if message.id and not fault_of(message)
    }
    try:
        form = c2py(catalog.plural_expr)
        if min(map(form, range(PLURALS_LISTED))) < 0:
            raise ValueError("it gives a form below 0")
    except (ValueError, ArithmeticError) as error:
        raise DataError(f"{path}: its Plural-Forms cannot be read: {error}") from None
    return MessageCatalogue(messages, form)


def read_po(path: Path) -> "Catalog":
    from babel.messages import pofile

    data = read_bytes(path, MAX_BYTES, DataError)
    text = text_of(data, None, str(path), "save the catalogue as UTF-8", DataError)
    if re.search(r"(?i)nplurals\s*=\s*\d\d", text):  # Babel would fill in that many forms.
        raise DataError(f"{path}: its Plural-Forms has too many forms: no language has over 6")
    try:
        return pofile.read_po(StringIO(text, newline=None), abort_invalid=True)
    except (pofile.PoFileError, ValueError, LookupError) as error:
        raise DataError(f"{path} is not a gettext catalogue: {error}") from None


def forms_of(given: object) -> tuple[str, ...]:
    return tuple(given) if isinstance(given, list | tuple) else (str(given or ""),)


def fault_of(message: "Message") -> str:
    """Why a translation cannot be used, if it cannot. The template is then said as written."""
    forms = forms_of(message.string)
    if not all(forms):
        return "is not translated"
    if message.fuzzy:
        return "is marked fuzzy"
    written: set[Stretch] = set()
    for template in forms_of(message.id):
        with suppress(ValueError):
            written |= _fields(template)
    if not written:
        return ""  # It is never filled, so its braces are only braces.
    try:
        translated = set().union(*map(_fields, forms))
    except ValueError:
        return "has braces that do not pair up"
    for each in sorted(translated - written, key=str):
        if each.field not in {known.field for known in written}:
            return f"has a field {{{each.field}}} that its template lacks"
        if each.spec or each.conversion:
            return f"gives the field {{{each.field}}} a format that its template lacks"
    return ""


def _fields(template: str) -> set[Stretch]:
    return {each._replace(words="") for each in stretches(template) if each.field is not None}
