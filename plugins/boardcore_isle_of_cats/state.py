"""Everything that changes during a game. Cards are printed numbers; tiles index `game.tiles`."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Meta, Struct

import boardcore as bc
from boardcore import OWNER, Among, Hidden, Public
from boardcore.grid import CellSet

from .components import Colour, Field

if TYPE_CHECKING:
    from .game import IsleOfCats


def is_lesson(game: "IsleOfCats", card: int) -> bool:
    return game.cards[card].type == "lesson"


def is_rescue_card(game: "IsleOfCats", card: int) -> bool:
    return game.cards[card].type == "rescue"


Count = Annotated[int, Meta(ge=0, le=10**6)]
PublicLesson = Annotated[int, Among(lambda game: game.card_numbers("public lesson"))]
Tiles = Annotated[list[int], Public("tiles")]
OwnCards = Annotated[list[int], Hidden("cards", seen_by=OWNER)]


class Placed(Struct, frozen=True):
    """A tile on a boat. Treasures have no colour."""

    tile: int
    colour: Colour | None
    cells: tuple[tuple[int, int], ...]


class Player(Struct):
    boat: Annotated[str, Among(lambda game: game.boats)]
    covered: CellSet
    placed: tuple[Placed, ...] = ()
    tiles: Tiles = []
    fish: Count = 0
    baskets: Count = 1
    baskets_used: Count = 0
    half_baskets: Count = 0
    """From today's rescue cards; a whole basket is two."""
    extra_rescues: Count = 0
    may_place_apart: bool = False
    pack: OwnCards = []
    drafted: OwnCards = []
    hand: OwnCards = []
    lessons: Annotated[list[int], Hidden("cards", seen_by=OWNER, only=is_lesson)] = []
    committed: Annotated[list[int], Hidden("cards", seen_by=OWNER, only=is_rescue_card)] = []


class Sister(Struct):
    lessons: tuple[Annotated[int, Among(lambda game: game.sister_lessons)], ...]
    colours: Annotated[list[str], Hidden("colours")]
    baskets: Annotated[list[int], Hidden("baskets")]
    colours_shown: Annotated[list[str], Public("colours")] = []
    turned_up: Annotated[list[int], Public("baskets")] = []
    played: Annotated[list[int], Public("baskets")] = []
    to_play: Count = 0
    leads: bool = False


class State(Struct):
    players: list[Player]
    order: bc.TurnOrder
    """The island order."""
    bag: Annotated[list[int], Hidden("tiles")]
    oshax: Tiles
    commons: Tiles
    deck: Annotated[list[int], Hidden("cards")]
    rares: Tiles = []
    left: Tiles = []
    right: Tiles = []
    held: Tiles = []
    """The tile that is being placed."""
    gone: Tiles = []
    discards: Annotated[list[int], Hidden("cards")] = []
    played: Annotated[list[int], Public("cards")] = []
    """Anytime, Oshax and treasure cards, discarded face up."""
    public_lessons: Annotated[list[int], Public("cards")] = []
    named_colours: dict[PublicLesson, Colour] = {}
    sister: Sister | None = None

    def field(self, side: Field) -> list[int]:
        return self.left if side == "left" else self.right


Table: TypeAlias = bc.Table[State, "IsleOfCats"]


def island_order(t: Table) -> tuple[int, ...]:
    return t.state.order.seats
