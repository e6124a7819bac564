"""Values as a player reads them. A seat is `seat 2`, for which a screen puts the player's name."""

import re
from collections.abc import Mapping
from typing import Any

from boardcore.engine.schema.boards import EDGE
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.marks import Unseen
from boardcore.engine.schema.routes import Route
from boardcore.engine.schema.words import word


def phrase(form: Form, value: Any) -> str:
    """Any value on one line, without its fields that are only bookkeeping."""
    form = form.of_value(value)
    if isinstance(value, Unseen):
        return f"{value.count} unseen" if value.count else "none"
    if value is not None and form.kind in ("set", "map"):
        return _on_a_board(form, value) or "none"
    if value is None or form.kind not in ("list", "tuple", "dict", "struct"):
        return f"seat {value}" if form.seat and value is not None else word(value)
    said = []
    for route, entry in Route(form).inside(value):
        text, step = phrase(route.form, entry), route.path[-1]
        if entry and route.form.of_value(entry).kind in ("list", "tuple", "dict", "struct"):
            text = f"({text})"
        if form.kind == "struct":
            text = f"{step.replace('_', ' ')} {text}"
        elif form.kind == "dict":
            text = f"{phrase(form.parts[0], step)}: {text}"
        elif form.per_seat:
            text = f"seat {step}: {text}"
        if not is_bookkeeping(route.form):
            said.append(text)
    return ", ".join(said) or "none"


def _on_a_board(form: Form, value: Any) -> str:
    """A set as `0,0 1,0`, and a map as `rock at 0,0 1,0; mine at 2,2`."""
    if form.kind == "set":
        names = form.member.names(value.graph) if form.member is EDGE else ()
        return " ".join(names[each] if names else word(each) for each in value)
    cells: dict[str, list[str]] = {}
    for cell, entry in value.items():
        cells.setdefault(phrase(form.parts[0], entry), []).append(word(cell))
    return "; ".join(f"{entry} at {' '.join(some)}" for entry, some in cells.items())


def is_bookkeeping(form: Form) -> bool:
    """Whether it is marked so, or holds nothing else, as `list[Bookkeeping[int]]` does."""
    inner = form.parts if form.kind in ("list", "union", "dict") else ()
    return form.bookkeeping or any(map(is_bookkeeping, inner))


def names_seats(form: Form) -> bool:
    return any(each.seat for each in form.within())


def filled(template: str, words: Mapping[str, Any]) -> str:
    """A format string with its fields. One that says `seat {rival}` says "seat" only once."""
    return re.sub(r"\b([Ss]eat) seat (?=[0-9])", r"\1 ", template.format_map(words))
