"""The way from a state to each value in it: its path, its name, and whose it is."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from boardcore.engine.schema.forms import Form

Path = tuple[Any, ...]
"""Fields' names, lists' indexes and dicts' keys: `players[2].hand` is ("players", 2, "hand")."""


def follow(value: Any, path: Path) -> Any:
    for step in path:
        value = value[step] if isinstance(value, list | dict | tuple) else getattr(value, step)
    return value


class Route(NamedTuple):
    """Where one value lies, and its form."""

    form: Form
    path: Path = ()
    name: str = ""
    """As events name a zone: `players[2].hand`."""
    field: str = ""
    """Its name from the last Struct on, without the seat: `hand`, or `piles[red]`."""
    owner: int | None = None
    by_length: bool = False
    """Whether only the length of a list says who the owner is."""
    doubtful: bool = False
    """Whether, besides, it lies in a second list, which could as well be the one by seat."""

    def inside(self, value: Any) -> Iterator[tuple["Route", Any]]:
        """Each field or entry of the value that lies here."""
        form = self.form.of_value(value)
        if form.kind == "struct":
            for field, inner in form.fields.items():
                name, path = f"{self.name}.{field}".lstrip("."), (*self.path, field)
                route = self._replace(form=inner, path=path, name=name, field=field)
                yield route, getattr(value, field)
        elif form.kind == "dict":
            for key, entry in value.items():
                yield self.to_key(key, form.parts[1]), entry
        elif form.kind in ("list", "tuple"):
            for index, entry in enumerate(value):
                yield self._to_entry(form, index), entry

    def to_key(self, key: Any, form: Form) -> "Route":
        text = f"[{key.name.lower() if isinstance(key, Enum) else key}]"
        path = (*self.path, key)
        return self._replace(form=form, path=path, name=self.name + text, field=self.field + text)

    def _to_entry(self, form: Form, index: int) -> "Route":
        route = self.to_key(index, form.parts[min(index, len(form.parts) - 1)])
        if not form.per_seat:
            return route._replace(doubtful=self.by_length)
        by_length = form.assumed and self.field != "players"
        return route._replace(owner=index, field=self.field, by_length=by_length, doubtful=False)
