"""The card that stands for an item of a pool."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import Any

from msgspec.structs import asdict, replace

from boardcore import Game, Text
from boardcore.engine.inspection import loaded_rows, schema_of
from boardcore.engine.schema.boards import PART, board_for
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.game_schema import properties
from boardcore.engine.schema.phrases import KEYED, phrase
from boardcore.engine.schema.pools import Pool
from boardcore.engine.schema.words import word
from boardcore.grid import CellSet, Polyhex, Polyomino, TileKind
from boardcore.language.text import COMMA
from boardcore.render.colours import natural
from boardcore.render.default.items import Slip
from boardcore.render.default.suits import Suit, suits
from boardcore.render.default.tiles import tile_diagram
from boardcore.render.lettering import clean, counted
from boardcore.render.model import Card, Counter, Tile, alone

LONGEST_CORNER = 12


def faces(game: Game[Any], pool: Pool | None, items: Iterable[Any]) -> list[Card]:
    """A card for each run of items that are alike."""
    # The events of a migrated save may name items that no pool has.
    cards = (
        face(game, pool, i)
        if pool and i in pool.labels
        else Slip(i if isinstance(i, str) else word(i))
        for i in items
    )
    return [copies(card, len(list(run))) for card, run in groupby(cards)]


@lru_cache(maxsize=8192)
def copies(card: Card, count: int) -> Card:
    return replace(card, count=count)


@lru_cache(maxsize=8192)
def face(game: Game[Any], pool: Pool, item: Any) -> Card:
    name = word(pool.labels[item])
    colour = next(natural(name), "grey")
    if kinds := schema_of(game).kinds.get(pool.name):
        plain = Card(name, game.describe(pool.name, item), colour)
        card = _of_kind(plain, kinds[item], suits_of(game, pool))
        return _with_tile(game, card, kinds[item]) if isinstance(kinds[item], TileKind) else card
    title, text = _printed(game, pool.name).get(name, ("", ""))
    text = game.describe(pool.name, item) or text
    return Card(name, text, title=title) if title or text else Slip(name, colour=colour)


def _of_kind(card: Card, kind: Any, looks: dict[str, Suit]) -> Card:
    shown = properties(kind)
    shown.pop("cost", None)
    suit = looks.get(word(shown.pop("suit", None)), Suit("", card.colour))
    title, cost = clean(getattr(kind, "title", None) or ""), _cost(kind)
    shapes: dict[str, Any] = {
        k: v for k, v in shown.items() if isinstance(v, CellSet | Polyomino | Polyhex)
    }
    said = {name: value for name, value in shown.items() if name not in shapes and value}
    tags = [_tag(name, value) for name, value in said.items() if word(value) != title]
    if not (card.text or cost or shapes) and (suit.sign or not (title or tags)):
        return Slip(card.name, "", suit.colour, suit.sign, icon=suit.icon, title=title, tags=tags)
    if suit.sign:
        tags.insert(0, Counter(word(kind.suit) if suit.icon else "", suit.sign))
    text = card.text
    if len(cost) > LONGEST_CORNER:
        sentence = Text("{words}.", words=Text.capital(cost))
        cost, text = "", Text(" ").join([sentence, text]) if text else sentence
    tiles = [
        Tile(name, shape.cells if isinstance(shape, Polyomino) else shape, "teal")
        for name, shape in shapes.items()
    ]
    diagram = [alone(tile) for tile in tiles if tile.cells] or None
    return Card(card.name, text, suit.colour, cost, diagram, icon=suit.icon, title=title, tags=tags)


def _with_tile(game: Game[Any], card: Card, tile: TileKind) -> Card:
    """Only a Tileset says what a tile's letters mean, and the state names those in play."""
    for form in schema_of(game).state.within():
        if form.kind == "tiles" and form.on and tile in (tileset := board_for(PART, form.on, game)):
            return replace(Card(**asdict(card)), diagram=tile_diagram(tileset, tile))
    return card


def _cost(kind: Any) -> str:
    form, cost = form_of(kind.__class__).fields.get("cost"), getattr(kind, "cost", None)
    if form is None or form.bookkeeping or cost in (None, "", ()):
        return ""
    if isinstance(cost, tuple) and not any(isinstance(each, int | tuple) for each in cost):
        return Text("cost {cost}", cost=counted(map(word, cost), 2))
    return Text("cost {cost}", cost=phrase(form, cost))


def _tag(name: str, value: Any) -> Counter:
    name = name.replace("_", " ")
    if value is True:
        return Counter("", name)
    words = COMMA.join(map(word, value)) if isinstance(value, tuple) else word(value)
    return Counter("", KEYED.format(name=name, value=words))


@lru_cache(maxsize=64)
def suits_of(game: Game[Any], pool: Pool) -> dict[str, Suit]:
    kinds: dict[int, Any] = schema_of(game).kinds.get(pool.name) or {}
    given = (getattr(kind, "suit", None) for kind in kinds.values())
    return suits(word(suit) for suit in given if suit not in (None, ""))


@lru_cache(maxsize=64)
def _printed(game: Game[Any], pool: str) -> dict[str, tuple[str, str]]:
    """Each label's title and text, from the table that has the pool's name."""
    key = game.tables[pool].key if pool in game.tables else None
    rows = loaded_rows(game, pool)
    return {row[key]: (row.get("title", ""), row.get("text", "")) for row in rows} if key else {}
