"""What players call the cards and the tiles, where actions have their short names."""

from functools import lru_cache
from typing import Any

from boardcore import Text

from ..components import COLOURS, Card, Tile
from ..state import Game

TITLES = {
    # Rare finds.
    "oshax": Text("Befriend an Oshax"),
    "rare-or-commons": Text("Treasure hunt"),
    "small-treasures": Text("Small treasures"),
    # Anytime cards.
    "add-tiles": Text("New arrivals"),
    "basket": Text("Permanent basket"),
    "basket-for-lessons": Text("Basket for lessons"),
    "basket-for-treasures": Text("Basket for treasures"),
    "draw-2": Text("Draw two"),
    "draw-3": Text("Draw three"),
    "extra-rescue": Text("Extra rescue"),
    "fish-for-cats": Text("Fish for cats"),
    "fish-for-colours": Text("Fish for colours"),
    "fish-for-commons": Text("Fish for commons"),
    "fish-for-lessons": Text("Fish for lessons"),
    "fish-for-oshax": Text("Fish for Oshax"),
    "fish-for-rares": Text("Fish for rares"),
    "move-cats": Text("Move cats"),
    "place-apart": Text("Place apart"),
    "sell-basket": Text("Sell a basket"),
    "tile-from-bag": Text("Lucky dip"),
    # Private and family lessons.
    "big-families": Text("Big families"),
    "colours-on-edge": Text("Colours on the edge"),
    "common-treasures": Text("Common treasures"),
    "empty-bedrooms": Text("Empty bedrooms"),
    "empty-dining-room": Text("Empty dining room"),
    "fifteen-cats": Text("Fifteen cats"),
    "first": Text("First in order"),
    "five-fish": Text("Five fish"),
    "five-rats": Text("Five rats"),
    "five-treasures": Text("Five treasures"),
    **{f"five-{colour}": Text("Five {colour} cats", colour=colour) for colour in COLOURS},
    "full-captains-rooms": Text("Full captain's rooms"),
    "full-edge": Text("Full edge"),
    "full-middle-row": Text("Full middle row"),
    "full-rooms": Text("Full rooms"),
    "largest-family": Text("Largest family"),
    "lessons": Text("Many lessons"),
    "lonely-cats": Text("Lonely cats"),
    "no-rats": Text("No rats"),
    "one-colour-on-edge": Text("One colour on the edge"),
    "oshax-aboard": Text("Oshax aboard"),
    "pairs-on-edge": Text("Pairs on the edge"),
    "rare-treasures": Text("Rare treasures"),
    "rats": Text("Visible rats"),
    "six-lessons": Text("Six lessons"),
    "third-family": Text("Third family"),
    "three-baskets": Text("Three baskets"),
    "three-of-each": Text("Three of each"),
    "treasures": Text("Many treasures"),
    "twenty-cats": Text("Twenty cats"),
    # Public lessons.
    "public-cats": Text("Favourite cats"),
    "public-commons": Text("Commons for all"),
    "public-edge-cats": Text("Favourites on the edge"),
    "public-guarded-treasures": Text("Guarded treasures"),
    "public-lessons": Text("Lessons for all"),
    "public-lonely-cats": Text("Lonely favourites"),
    "public-maps": Text("Visible maps"),
    "public-three-cats": Text("Three favourites"),
    # The sister's lessons.
    "best-again": Text("Her best again"),
    "cats-beyond-fifteen": Text("Cats beyond fifteen"),
    "cats-far-from-treasure": Text("Cats far from treasure"),
    "cats-on-edge": Text("Cats on the edge"),
    "colours-far-from-rats": Text("Colours far from rats"),
    "colours-far-from-treasure": Text("Colours far from treasure"),
    "colours-off-edge": Text("Colours off the edge"),
    "covered-maps": Text("Covered maps"),
    "families": Text("Many families"),
    "few-treasures": Text("Few treasures"),
    "first-family": Text("First family"),
    "fish": Text("Fish left over"),
    "largest-family-cats": Text("Cats of the largest family"),
    "second-family": Text("Second family"),
}
"""Any other card's title is its name in words."""
RESCUE_TITLES = {0: Text("Boots"), 1: Text("Half basket")}
SHAPES = {
    "chair": Text("chair"),
    "cross": Text("cross"),
    "hook": Text("hook"),
    "kite": Text("kite"),
    "lozenge": Text("lozenge"),
    "tack": Text("tack"),
}
"""The other shapes go by a letter, or by their size."""


def title_of(card: Card) -> str:
    """As it stands at the top of the card."""
    if card.type == "rescue":
        return RESCUE_TITLES.get(card.half_baskets, Text("Basket"))
    return TITLES.get(card.name) or card.name.replace("-", " ").capitalize()


def card_name(card: Card) -> str:
    """Enough to tell it from any other."""
    if card.type == "rescue" and card.speed:
        return Text("{title}, speed {speed}", title=title_of(card), speed=card.speed)
    return title_of(card)


@lru_cache(maxsize=1024)
def tile_name(tile: Tile) -> str:
    """With its shape, to tell it from any other."""
    shape = tile.name.partition("-")[2] or tile.name
    if tile.type == "oshax":
        return Text("Oshax {number}", number=shape)
    if shape.isdigit():
        shape = Text("{n} cell", "{n} cells", n=int(shape))
    elif shape in SHAPES or len(shape) == 1:
        shape = Text("{shape} shape", shape=SHAPES.get(shape, shape))
    kind = Text("rare treasure") if tile.type == "rare" else Text("common treasure")
    if tile.colour:
        kind = Text("{colour} cat", colour=tile.colour)
    return Text("{tile} ({shape})", tile=kind, shape=shape)


def one(tile: Tile) -> Text:
    """In a sentence that comes with its picture."""
    if tile.colour == "orange":
        return Text("an orange cat")
    if tile.colour:
        return Text("a {colour} cat", colour=tile.colour)
    if tile.type == "oshax":
        return Text("an Oshax")
    return Text("a rare treasure") if tile.type == "rare" else Text("a common treasure")


@lru_cache(maxsize=64)
def _names(game: Game) -> dict[Any, str]:
    cards = {card.name: card_name(card) for card in game.cards.values()}
    return cards | {tile.name: tile_name(tile) for tile in game.tiles}


def name_of(game: Game, word: Any, pool: str | None) -> str:
    if pool == "baskets":
        return Text("a basket card")
    return _names(game).get(word, "")
