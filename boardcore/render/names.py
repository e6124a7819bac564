"""Players' names. Everything else says `seat 1`, and the last step before drawing names them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from boardcore import Action
from boardcore.engine.moves.action import field_word, template
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import filled, names_seats, phrase
from boardcore.render.model import Board, Chart, Counter, Layer, Note, Panel, Part, Space

_P = TypeVar("_P", bound=Part)
_SEAT = re.compile(r"\b[Ss]eat ([0-9]{1,3})\b")


def named(text: str, names: Sequence[str]) -> str:
    """With each `seat 1` replaced by that player's name."""
    if "eat " not in text:
        return text
    return _SEAT.sub(lambda m: names[int(m[1])] if int(m[1]) < len(names) else m[0], text)


def with_names(part: _P, names: tuple[str, ...]) -> _P:
    renamed: _P = _with_names(part, names) if names else part
    return renamed


@lru_cache(maxsize=4096)
def _with_names(part: Part, names: tuple[str, ...]) -> Any:
    def each(parts: Sequence[Part]) -> tuple[Part, ...]:
        return tuple(_with_names(inner, names) for inner in parts)

    fields: dict[str, Any] = {}
    match part:
        case Panel():
            fields = {"title": named(part.title, names), "parts": each(part.parts)}
        case Board():
            fields = {"layers": each(part.layers)}
        case Layer():
            fields = {"name": named(part.name, names)}
        case Note():
            fields = {"text": named(part.text, names)}
        case Chart():
            fields = {"rows": tuple(tuple(named(str(c), names) for c in row) for row in part.rows)}
        case Counter():
            fields = {"name": named(part.name, names), "value": named(str(part.value), names)}
            if isinstance(part, Space):
                fields["pieces"] = each(part.pieces)
    changed = any(value != getattr(part, field) for field, value in fields.items())
    return replace(part, **fields) if changed else part


def spoken(action: Action) -> str:
    """An action's text, but with `seat 2` where a `Seat` field has a bare number."""
    return spoken_fields(type(action), asdict(action))


def spoken_fields(action: type[Action], fields: Mapping[str, Any]) -> str:
    """The same, with … for each field that is Ellipsis."""
    words = {}
    for name, form in form_of(action).fields.items():
        if fields[name] is ...:
            words[name] = "…"
        elif names_seats(form):
            words[name] = phrase(form, fields[name])
        else:
            words[name] = field_word(action, name, fields[name])
    return filled(template(action), words)
