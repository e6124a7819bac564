"""The card that stands for an item of a pool."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from boardcore import Game
from boardcore.engine.inspection import loaded_rows
from boardcore.engine.schema.pools import Pool
from boardcore.engine.schema.words import word
from boardcore.render.colours import natural
from boardcore.render.default.items import Slip
from boardcore.render.model import Card


def faces(game: Game[Any], pool: Pool | None, items: Iterable[Any]) -> list[Card]:
    """A card for each item. The events of a migrated save may name items that no pool has."""
    return [
        face(game, pool, item) if pool and item in pool.labels else Slip(word(item))
        for item in items
    ]


@lru_cache(maxsize=8192)
def face(game: Game[Any], pool: Pool, item: Any) -> Card:
    name = word(pool.labels[item])
    title, text = _printed(game, pool.name).get(name, ("", ""))
    text = game.describe(pool.name, item) or text
    if title or text:
        return Card(name, text, title=title)
    return Slip(name, colour=next(natural(name), "grey"))


@lru_cache(maxsize=64)
def _printed(game: Game[Any], pool: str) -> dict[str, tuple[str, str]]:
    """Each label's title and text, from the table that has the pool's name."""
    key = game.tables[pool].key if pool in game.tables else None
    rows = loaded_rows(game, pool)
    return {row[key]: (row.get("title", ""), row.get("text", "")) for row in rows} if key else {}
