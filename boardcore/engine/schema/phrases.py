"""Values as a player reads them: seats by their players' names, and items by their titles."""

from collections.abc import Mapping
from functools import lru_cache
from string import Formatter
from typing import Any

from boardcore.engine.schema.boards import EDGE
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.marks import Unseen
from boardcore.engine.schema.routes import Route
from boardcore.engine.schema.words import word
from boardcore.language.text import COMMA, SEMICOLON, Text, stretches, template_of

NONE = Text("none")
UNSEEN = Text("{n} unseen")
NAMED = Text("{name} {value}")
KEYED = Text("{name}: {value}")
_BRACKETED = Text("({words})")
_TRUTHS = {True: Text("yes"), False: Text("no")}
_CONTAINERS = ("list", "tuple", "dict", "struct")


def phrase(form: Form, value: Any, game: Any = None) -> str:
    """Any value on one line, without its fields that are only bookkeeping."""
    form = form.of_value(value)
    if isinstance(value, Unseen):
        return UNSEEN.format(n=value.count) if value.count else NONE
    if value is None:
        return NONE
    if form.kind in ("set", "map"):
        return _on_a_board(form, value) or NONE
    if form.kind not in _CONTAINERS:
        return _single(form, value, game)
    said = []
    for route, entry in Route(form).inside(value):
        inner, step = route.form, route.path[-1]
        if is_bookkeeping(inner):
            continue
        if game and form.among and not inner.among:  # the range of several is that of each
            text = title_or_word(game, entry, form.among.pool)
        else:
            text = phrase(inner, entry, game)
        if entry and inner.of_value(entry).kind in _CONTAINERS:
            text = _BRACKETED.format(words=text)
        if form.kind == "struct":
            text = NAMED.format(name=step.replace("_", " "), value=text)
        elif form.kind == "dict":
            text = KEYED.format(name=phrase(form.parts[0], step, game), value=text)
        elif form.per_seat:
            text = KEYED.format(name=Text.seat(step), value=text)
        said.append(text)
    return COMMA.join(said) or NONE


def _single(form: Form, value: Any, game: Any) -> str:
    if form.seat:
        return Text.seat(value)
    if isinstance(value, bool):
        return _TRUTHS[value]
    if game is None:
        return word(value)
    return title_or_word(game, value, form.among.pool if form.among else None)


def title_or_word(game: Any, value: Any, pool: str | None) -> str:
    """A bare number is an item's label only if its pool is known."""
    is_name = isinstance(value, str) or (pool is not None and isinstance(value, int))
    return (is_name and game.describe_word(value, pool)) or word(value)


def _on_a_board(form: Form, value: Any) -> str:
    """A set as `0,0 1,0`, and a map as `rock at 0,0 1,0; mine at 2,2`."""
    if form.kind == "set":
        names = form.member.names(value.graph) if form.member is EDGE else ()
        return " ".join(names[each] if names else word(each) for each in value)
    cells: dict[str, list[str]] = {}
    for cell, entry in value.items():
        cells.setdefault(phrase(form.parts[0], entry), []).append(word(cell))
    return SEMICOLON.join(
        Text("{what} at {cells}", what=entry, cells=" ".join(some)) for entry, some in cells.items()
    )


def is_bookkeeping(form: Form) -> bool:
    """Whether it is marked so, or holds nothing else, as `list[Bookkeeping[int]]` does."""
    inner = form.parts if form.kind in ("list", "union", "dict") else ()
    return form.bookkeeping or any(map(is_bookkeeping, inner))


def names_seats(form: Form) -> bool:
    return any(each.seat for each in form.within())


def declared(cls: type, name: str) -> str:
    """A class's own words, such as its `help`, unless it has a field or a method of that name."""
    words = getattr(cls, name, None)
    return words if isinstance(words, str) else ""


def filled(template: str, cls: type, values: Mapping[str, Any], game: Any) -> Text:
    """A template with the fields of a Struct. It may reach into one, as `{cell[0]}` does."""
    forms, fields = form_of(cls).fields, {}
    for field, is_bare in _fields(template_of(template)):
        if is_bare and field in forms:
            fields[field] = phrase(forms[field], values[field], game)
        elif not (isinstance(template, Text) and field in template._fields):
            fields[field] = Formatter().get_field(field, (), values)[0]
    if type(values.get("n")) is int and not forms["n"].seat:
        fields["n"] = values["n"]  # It chooses the plural.
    return Text(template, **fields)


@lru_cache(maxsize=4096)
def _fields(template: str) -> list[tuple[str, bool]]:
    """Each field's name, and whether it has no format of its own."""
    return [(field, not (spec or how)) for _, field, spec, how in stretches(template) if field]
