"""Events and `view.known` name a hidden value by a number or a text. This finds the value again."""

from functools import lru_cache
from typing import Any

import msgspec

from boardcore import Game, GridError
from boardcore.engine.inspection import schema_of
from boardcore.engine.schema.decoding import Decoder
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.phrases import phrase
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.routes import Path
from boardcore.engine.schema.words import as_item


@lru_cache(maxsize=4096)
def entry_form(game: Game[Any], zone: Zone) -> Form:
    """The form of one item or value of a zone."""
    form = _form_at(schema_of(game).state, zone.path)
    assert form is not None
    return form if zone.single else form.parts[0]


def _form_at(form: Form, path: Path) -> Form | None:
    if not path:
        return form
    if form.kind == "union":
        return next(filter(None, (_form_at(p, path) for p in form.parts if p.holds_zones)), None)
    inner = form.fields.get(path[0]) if form.kind == "struct" else form.parts[-1]
    return _form_at(inner, path[1:]) if inner else None


def value_named(game: Game[Any], zone: Zone, item: int | str) -> Any:
    """None if the item can only be read as it stands."""
    if item in (listed := _by_item(zone)):
        return listed[item]
    form = entry_form(game, zone)
    if form.of_value(item).type is type(item):
        return item  # a text may happen to look like JSON
    try:
        return Decoder(game=game).read_as(msgspec.json.decode(str(item)), form)
    except (msgspec.MsgspecError, GridError):
        return None


def value_in_words(game: Game[Any], zone: Zone, item: int | str) -> str:
    value = value_named(game, zone, item)
    return str(item) if value is None else phrase(entry_form(game, zone), value)


@lru_cache(maxsize=256)
def _by_item(zone: Zone) -> dict[int | str, Any]:
    return {as_item(value): value for value in zone.among or ()}
