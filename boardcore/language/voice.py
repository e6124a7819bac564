"""How one viewer is spoken to: in which language, and with which names for the seats."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from boardcore.language import catalogues
from boardcore.language.catalogues import CORE, CORE_FOLDER, ENGLISH, TAG, MessageCatalogue, akin
from boardcore.language.text import Speaker, Text, field_of, may_name_a_seat

_P = ParamSpec("_P")
_T = TypeVar("_T")
_SEAT = Text("Seat {number}")
_MOST_WANTED = 20


class Voice(Speaker):
    """Call it with a `Text`, or a plain string, for the words that its viewer reads."""

    __slots__ = ("_catalogues", "_nameless", "lang", "names")

    def __init__(
        self,
        lang: str = ENGLISH,
        names: Sequence[str] = (),
        own: Mapping[str, Sequence[MessageCatalogue]] | None = None,
    ) -> None:
        """`own` has a game's catalogues, by language. They come before those of the core."""
        own, core, tags = own or {}, _core_files(), akin(lang)
        self.lang = next((tag for tag in tags if tag in own or tag in core), ENGLISH)
        """The nearest language that has a catalogue."""
        self.names = tuple(names)
        self._catalogues = (
            *(each for tag in tags for each in own.get(tag, ())),
            *(catalogues.read(core[tag]) for tag in tags if tag in core),
        )
        self._nameless: Voice = _nameless(self.lang, self._catalogues)

    def __call__(self, value: object) -> str:
        if self._catalogues or not isinstance(value, str) or may_name_a_seat(value):
            return super().__call__(value)
        return str(value)  # It reads as it was written.

    def wording(self, template: str, plural: str | None = None, n: Any = 1) -> str:
        for catalogue in self._catalogues:
            if forms := catalogue.messages.get(template):
                form = catalogue.form(abs(n)) if plural and isinstance(n, int) else len(forms)
                return forms[min(form, len(forms) - 1)]
        return template if plural is None or n == 1 else plural

    def name(self, seat: int) -> str:
        return self.names[seat] if 0 <= seat < len(self.names) else self(_SEAT.format(number=seat))

    def error(self, error: Exception) -> str:
        """An error that was raised with a `Text`. Of a refused action, it is the reason alone."""
        return self(reason_of(error))


class _NeedsNames(BaseException):
    """It is no `Exception`, so that nothing on its way up takes it for a game's fault."""


class _Nameless(Voice):
    """Says only what reads the same at every table."""

    __slots__ = ()

    def __init__(self, lang: str, found: tuple[MessageCatalogue, ...]) -> None:
        self.lang, self.names, self._catalogues, self._nameless = lang, (), found, self

    def name(self, seat: int) -> str:
        raise _NeedsNames


_nameless = lru_cache(maxsize=1024)(_Nameless)


def voice_cache(
    size: int,
) -> Callable[[Callable[Concatenate[Voice, _P], _T]], Callable[Concatenate[Voice, _P], _T]]:
    """An `lru_cache` for a function of a voice. What names no seat is kept once for all tables."""

    def decorate(say: Callable[..., Any]) -> Any:
        for_one_table = lru_cache(size)(say)

        @lru_cache(size)
        def for_all(*arguments: Any) -> Any:
            try:
                return say(*arguments)
            except _NeedsNames:
                return None

        @wraps(say)
        def cached(voice: Voice, *arguments: Any) -> Any:
            said = for_all(voice._nameless, *arguments)
            return for_one_table(voice, *arguments) if said is None else said

        return cached

    return decorate


def reason_of(error: Exception) -> str:
    message = error.args[0] if len(error.args) == 1 else error
    reason = field_of(message, "reason") or message
    return reason if isinstance(reason, str) else str(reason)


@cache
def _core_files() -> dict[str, Any]:
    return catalogues.files_in(CORE_FOLDER, CORE)


@cache
def languages() -> dict[str, str]:
    """Those of the interface, by tag, each with its name in itself."""
    return {tag: Voice(tag)(Text("English")) for tag in (ENGLISH, *_core_files())}


def best_language(wanted: str) -> str:
    """The interface's language for a tag, or for the list in an Accept-Language header."""
    # Browsers list them best first, so their weights add nothing.
    for entry in wanted.split(",")[:_MOST_WANTED]:
        if TAG.fullmatch(tag := entry.partition(";")[0].strip()):
            for near in akin(tag):
                if near == ENGLISH or near in _core_files():
                    return near
    return ENGLISH


@lru_cache(maxsize=64)
def page_catalogue(lang: str) -> dict[str, Any]:
    """The core's messages as JSON data, for a page to fill by itself.

    `plural` has the form for each count below 200. A larger count takes that of 100 + n % 100.
    """
    voice = Voice(lang)
    catalogue = next(iter(voice._catalogues), MessageCatalogue({}, lambda n: int(n != 1)))
    return {
        "lang": voice.lang,
        "languages": languages(),
        "plural": [catalogue.form(n) for n in range(catalogues.PLURALS_LISTED)],
        "messages": catalogue.messages,
    }
