"""`Text`: a sentence that keeps its template and its fields, to be said again for each viewer."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count
from string import Formatter
from typing import Any, NamedTuple


class Stretch(NamedTuple):
    """Some fixed words of a template, and the field after them, if there is one."""

    words: str
    field: str | None
    spec: str
    conversion: str | None


@lru_cache(maxsize=8192)
def stretches(template: str) -> tuple[Stretch, ...]:
    """Raises ValueError if the braces do not pair up. A field without a name is numbered."""
    numbers = count()
    return tuple(
        Stretch(words, str(next(numbers)) if field == "" else field, spec or "", conversion)
        for words, field, spec, conversion in Formatter().parse(template)
    )


def fields_in(template: str) -> set[str]:
    return {each.field for each in stretches(template) if each.field is not None}


class Speaker:
    """Says a text as it was written. A `Voice` says it in one viewer's language."""

    __slots__ = ()

    def wording(self, template: str, plural: str | None = None, n: Any = 1) -> str:
        return template if plural is None or n == 1 else plural

    def name(self, seat: int) -> str:
        return f"seat {seat}"

    def __call__(self, value: object) -> str:
        """Any value in words: always a plain str."""
        if isinstance(value, Text):
            speaker, said = value._last
            if speaker is not self:
                value._last = _, said = self, value._said(self)
            return said
        if isinstance(value, str):
            return self.wording(str(value))
        if not isinstance(value, list | tuple):
            return str(value)
        if len(value) < 2:
            return self(value[0]) if value else ""
        return self(_AND.format(others=COMMA.join(value[:-1]), last=value[-1]))


_AS_WRITTEN = Speaker()


class Text(str):
    """Words for players: a template with named fields, which each viewer reads in their language.

    It is a `str`, whose value is the sentence as written. `format` and `join` give a `Text`, but
    an f-string or `+` gives a plain one, which can no longer be translated.

    >>> Text("{who} rescues {n} cat", "{who} rescues {n} cats", who=Text.seat(1), n=2)
    'seat 1 rescues 2 cats'
    >>> Text("Choose from {colours}", colours=["red", "green", "blue"])
    'Choose from red, green and blue'
    """

    _template: str
    _plural: str | None = None
    _fields: Mapping[str, Any] = {}
    _last: tuple[Speaker | None, str] = None, ""
    """How it was last said. Most texts are said again and again in one voice."""

    def __new__(cls, template: str, plural: str | None = None, /, **fields: Any) -> "Text":
        """With a `plural`, the field `n` chooses between the two.

        A field is a number, another `Text`, a plain word, which is translated too if the catalogue
        has it, or a list of those. Fields that are not given can be filled later, by `format`.
        """
        if isinstance(template, Text):
            return template.format(**fields)
        if not fields:
            return _unfilled(template, plural)
        chosen = template if plural is None or fields.get("n", 1) == 1 else plural
        text = str.__new__(cls, _filled(chosen, fields, _as_it_stands))
        text._template, text._plural, text._fields = template, plural, fields
        return text

    @staticmethod
    def seat(seat: int) -> "Text":
        """A seat, for which a screen puts its player's name."""
        return _seat(int(seat))

    @staticmethod
    def capital(words: str) -> "Text":
        """The same words with a capital first letter, in whichever language they are said."""
        return _Made(words[:1].upper() + words[1:], _capital, words)

    def format(self, *numbered: Any, **fields: Any) -> "Text":
        """The same template, with these fields filled."""
        for number, value in enumerate(numbered):
            fields[str(number)] = value
        return Text(self._template, self._plural, **{**self._fields, **fields})

    def join(self, parts: Iterable[Any], /) -> "Text":
        """The parts, with this between them."""
        parts = tuple(parts)
        if len(parts) == 1 and isinstance(parts[0], Text):
            return parts[0]
        return _Made(str.join(self, map(_as_it_stands, parts)), _joined, self, parts)

    def _said(self, speaker: Speaker) -> str:
        fields = self._fields
        wording = speaker.wording(self._template, self._plural, fields.get("n", 1))
        return _filled(wording, fields, speaker) if fields else wording

    def __reduce__(self) -> tuple[Any, ...]:
        return _text, (self._template, self._plural, self._fields)


class _Made(Text):
    """A text that no template gives, but a function of the speaker and some arguments."""

    _recipe: tuple[Any, ...]

    def __new__(cls, written: str, *recipe: Any) -> "_Made":
        text = str.__new__(cls, written)
        text._template, text._recipe = written, recipe
        return text

    def format(self, *numbered: Any, **fields: Any) -> Text:
        return self

    def _said(self, speaker: Speaker) -> str:
        function, *arguments = self._recipe
        said: str = function(speaker, *arguments)
        return said

    def __reduce__(self) -> tuple[Any, ...]:
        return _Made, (str(self), *self._recipe)


@lru_cache(maxsize=8192)
def _unfilled(template: str, plural: str | None) -> Text:
    """Pictures ask for the same few again and again."""
    text = str.__new__(Text, template)
    text._template, text._plural = template, plural
    return text


@lru_cache(maxsize=64)
def _seat(seat: int) -> Text:
    return _Made(f"seat {seat}", _named, seat)


def verbatim(words: str) -> Text:
    """Words that no catalogue may change, such as what somebody typed."""
    return _Made(words, _unchanged, str(words))


def may_name_a_seat(words: str) -> bool:
    """A quick test: one that has a `Text.seat` in it is written with that word."""
    return "eat " in words


def template_of(words: str) -> str:
    return words._template if isinstance(words, Text) else words


def field_of(words: object, name: str) -> Any:
    """None if it is no `Text`, or has no such field."""
    return words._fields.get(name) if isinstance(words, Text) else None


def _text(template: str, plural: str | None, fields: Mapping[str, Any]) -> Text:
    return Text(template, plural, **fields)


def _as_it_stands(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(value) if type(value) is int else _AS_WRITTEN(value)


def _unchanged(speaker: Speaker, words: str) -> str:
    return words


def _named(speaker: Speaker, seat: int) -> str:
    return speaker.name(seat)


def _capital(speaker: Speaker, words: str) -> str:
    said = speaker(words)
    return said[:1].upper() + said[1:]


def _joined(speaker: Speaker, between: Text, parts: tuple[Any, ...]) -> str:
    return speaker(between).join(map(speaker, parts))


def _filled(template: str, fields: Mapping[str, Any], say: Any) -> str:
    said = []
    for words, field, spec, conversion in stretches(template):
        said.append(words)
        if field is None:
            continue
        if field not in fields:
            said.append(f"{{{field}}}")
        elif spec or conversion:
            said.append(format(Formatter().convert_field(fields[field], conversion), spec))
        else:
            said.append(say(fields[field]))
    return "".join(said)


COMMA = Text(", ")
SEMICOLON = Text("; ")
_AND = Text("{others} and {last}")
