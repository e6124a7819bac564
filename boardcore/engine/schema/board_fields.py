"""Which fields of an action or a decision name something on a board."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_origin

from boardcore.engine.schema.boards import CELL, OFFERS, Member, On, board_for
from boardcore.engine.schema.forms import form_of


class BoardField(NamedTuple):
    """One field that names something on a board, or the several that share its numbers."""

    names: tuple[str, ...]
    member: Member
    on: On | None

    def board(self, game: object) -> Any:
        """None unless the class says."""
        return self.on and board_for(self.member, self.on, game)

    def names_on(self, board: Any) -> dict[Any, str]:
        """What the board calls each value, as a graph does an edge; most need no name."""
        return dict(enumerate(self.member.names(board)))

    def value(self, holder: object) -> Any:
        values = tuple(getattr(holder, name) for name in self.names)
        return values if len(values) > 1 else values[0]


@lru_cache(maxsize=1024)
def board_fields(cls: Any) -> tuple[BoardField, ...]:
    """Those that are declared. In a class with none, int fields named x and y are a cell."""
    forms = form_of(cls).fields
    declared = tuple(
        BoardField((name,), form.member, form.on)
        for name, form in forms.items()
        if form.kind == "member" and form.member
    )
    if not declared and all(name in forms and forms[name].type is int for name in CELL.parts):
        return (BoardField(CELL.parts, CELL, None),)
    return declared


@lru_cache(maxsize=1024)
def takes_whole(cls: Any) -> tuple[bool, ...]:
    """For each field, whether it can hold all the numbers of a cell or a placement."""
    kinds = (form.type for form in form_of(cls).fields.values())
    return tuple((get_origin(kind) or kind) is tuple for kind in kinds)


def widths(action: Any, factors: Sequence[Any]) -> tuple[int, ...]:
    """How many fields each factor of `action.each` fills."""
    if len(factors) == len(action.__struct_fields__):
        return (1,) * len(factors)
    return tuple(len(OFFERS[type(f)].parts) or 1 if type(f) in OFFERS else 1 for f in factors)


def offered_from(action: Any, factors: Sequence[Any]) -> Iterator[tuple[BoardField, Any]]:
    """Each factor of `action.each` that is a board's set, with the fields that it fills."""
    start = 0
    for factor, width in zip(factors, widths(action, factors), strict=True):
        if member := OFFERS.get(type(factor)):
            yield BoardField(action.__struct_fields__[start : start + width], member, None), factor
        start += width
