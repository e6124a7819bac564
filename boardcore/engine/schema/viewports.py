"""Which cells of an endless board a state uses, and so which have action ids and planes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from boardcore.engine.schema.boards import endless_grid
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.marks import Hidden
from boardcore.grid import EndlessGrid
from boardcore.grid.growing._viewport import Viewport

# One position is asked about for each of its actions, and again for its planes.
_viewport = lru_cache(maxsize=256)(Viewport)


class Viewports:
    """It reads only what is public, so a match and every view of it give the same answer."""

    def __init__(self, state: Form, game: object) -> None:
        self._state = state
        self._grids = {
            form: endless_grid(form.member, form.on, game)
            for form in state.within()
            if form.kind == "member" and form.member
        }
        self._worth_a_look = {
            form
            for form in state.within()
            if not isinstance(form.zone, Hidden)
            if any(each.member and self._grids.get(each, True) for each in form.within())
        }

    def of(self, state: Any, grid: EndlessGrid) -> Viewport:
        in_use: set[tuple[int, int]] = set()
        for form, value in self._on_boards(self._state, state):
            if form.kind == "member":
                if self._grids[form] == grid:
                    in_use.add(value[:2])
            elif getattr(value, "grid", None) == grid:
                in_use.update(value if form.kind == "set" else value.cells)
        return _viewport(grid, frozenset(in_use))

    def _on_boards(self, form: Form, value: Any) -> Iterator[tuple[Form, Any]]:
        if form in self._worth_a_look:  # else it may be hidden, and so not of its form
            form = form.of_value(value)
        if form not in self._worth_a_look:
            return
        if form.member:
            yield form, value
        elif form.kind == "struct":
            for name, field in form.fields.items():
                yield from self._on_boards(field, getattr(value, name))
        else:
            parts = form.parts[1:] if form.kind == "dict" else form.parts
            for n, entry in enumerate(value.values() if form.kind == "dict" else value):
                yield from self._on_boards(parts[min(n, len(parts) - 1)], entry)
