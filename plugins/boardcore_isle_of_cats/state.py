"""Everything that changes during a game. Cards are printed numbers; tiles index `game.tiles`."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Meta, Struct

import boardcore as bc
from boardcore import OWNER, Among, Hidden, Public
from boardcore.grid import CellSet, Grid

from .components import Colour, Field

if TYPE_CHECKING:
    from .game import IsleOfCats

__all__ = ["Placed", "Player", "Sister", "State", "Table"]

Game: TypeAlias = "IsleOfCats"
"""For annotations in the modules that game.py imports."""


def is_lesson(game: Game, card: int) -> bool:
    return game.cards[card].type == "lesson"


def is_rescue_card(game: Game, card: int) -> bool:
    return game.cards[card].type == "rescue"


def largest_boat(game: Game) -> Grid:
    """A grid that any boat fits in, since the deal decides which are used."""
    grids = [boat.grid for boat in game.boats.values()]
    return Grid(max(grid.width for grid in grids), max(grid.height for grid in grids))


Count = Annotated[int, Meta(ge=0, le=10**6)]
PublicLesson = Annotated[int, Among(lambda game: game.card_numbers("public lesson"))]
Tiles = Annotated[list[int], Public("tiles")]
OwnCards = Annotated[list[int], Hidden("cards", seen_by=OWNER)]


class Placed(Struct, frozen=True, cache_hash=True):
    """A tile on a boat. Treasures have no colour."""

    tile: int
    """Its index in the game's tiles."""
    colour: Colour | None
    """A cat's colour, or the one given to an Oshax."""
    cells: tuple[tuple[int, int], ...]
    """The cells that it covers."""


class Player(Struct):
    """One seat's boat and belongings."""

    boat: Annotated[str, Among(lambda game: game.boats)]
    """The name of the boat."""
    covered: Annotated[CellSet, bc.On(largest_boat)]
    """The cells under tiles."""
    placed: tuple[Placed, ...] = ()
    """The tiles aboard, in the order of `tiles`."""
    tiles: Tiles = []
    """The tiles aboard, in the order that they were placed."""
    fish: Count = 0
    """How many fish are in hand."""
    baskets: Count = 1
    """Permanent ones."""
    baskets_used: Count = 0
    """How many permanent baskets have been used today."""
    half_baskets: Count = 0
    """From today's rescue cards; a whole basket is two."""
    extra_rescues: Count = 0
    """How many extra rescues anytime cards have given, and are still unused."""
    may_place_apart: bool = False
    """Whether the next tile need not touch another."""
    pack: OwnCards = []
    """The cards on offer in the draft, or just drawn."""
    drafted: OwnCards = []
    """Picked today, and not yet paid for."""
    hand: OwnCards = []
    """Cards that are paid for, and not yet played."""
    lessons: Annotated[list[int], Hidden("cards", seen_by=OWNER, only=is_lesson)] = []
    """Played face down."""
    committed: Annotated[list[int], Hidden("cards", seen_by=OWNER, only=is_rescue_card)] = []
    """Today's rescue cards."""


class Sister(Struct):
    """The solo game's opponent. Her cards go by printed number."""

    lessons: tuple[Annotated[int, Among(lambda game: game.sister_lessons)], ...]
    """The lessons that she scores."""
    colours: Annotated[list[str], Hidden("colours")]
    """Her colour cards that are still face down."""
    baskets: Annotated[list[int], Hidden("baskets")]
    """Her deck of basket cards."""
    colours_shown: Annotated[list[str], Public("colours")] = []
    """Her colour cards that have been turned up, in order."""
    turned_up: Annotated[list[int], Public("baskets")] = []
    """A basket card that is face up, and not yet played."""
    played: Annotated[list[int], Public("baskets")] = []
    """The basket cards that she has played."""
    to_play: Count = 0
    """How many basket cards she has yet to play today."""
    leads: bool = False
    """Whether she is first in island order."""


class State(Struct):
    """The table. In a view, each zone that the seat cannot see is `Unseen`."""

    players: list[Player]
    """By seat."""
    order: bc.TurnOrder
    """The island order."""
    bag: Annotated[list[int], Hidden("tiles")]
    """The cats and rare treasures that have not been drawn."""
    oshax: Tiles
    """The supply of Oshax."""
    commons: Tiles
    """The supply of common treasures."""
    deck: Annotated[list[int], Hidden("cards")]
    """The discovery cards that have not been drawn."""
    rares: Tiles = []
    """The rare treasures that have come out of the bag, and can be taken."""
    left: Tiles = []
    """The cats in the left field."""
    right: Tiles = []
    """The cats in the right field."""
    held: Tiles = []
    """The tile that is being placed, last; before it, any that an anytime card left waiting."""
    gone: Tiles = []
    """Tiles that have left the game."""
    discards: Annotated[list[int], Hidden("cards")] = []
    """Cards that were discarded face down."""
    played: Annotated[list[int], Public("cards")] = []
    """Anytime, Oshax and treasure cards, discarded face up."""
    public_lessons: Annotated[list[int], Public("cards")] = []
    """The public lessons in play."""
    named_colours: dict[PublicLesson, Colour] = {}
    """For each public lesson that needs one."""
    sister: Sister | None = None
    """The opponent in the solo game; otherwise None."""

    def field(self, side: Field) -> list[int]:
        """The cats in the `left` or the `right` field."""
        return self.left if side == "left" else self.right


Table: TypeAlias = bc.Table[State, "IsleOfCats"]
"""The `t` that an expansion's `Effect` is handed."""


def island_order(t: Table) -> tuple[int, ...]:
    return t.state.order.seats


def half_baskets_committed(t: Table, player: Player) -> int:
    return sum([t.game.cards[card].half_baskets for card in player.committed])
