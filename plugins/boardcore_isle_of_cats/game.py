"""The game itself: its options, its components, and where each of its rules is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet, Polyomino

from . import explanations
from .components import BoatPlan, Card, SisterBasket, Tile
from .loading import box, old_saves, positions, validation
from .rules import family_game, flow, scoring, solo
from .rules.setup import setup
from .state import State, Table

MODE = bc.About(
    help=Text("The family game has no fish, baskets or drafting. Solo is for one player.")
)
DIFFICULTY = bc.About(help=Text("In the solo game, the sister has from 0 to 4 advanced lessons."))
CATS = bc.About(help=Text("How many cats come to each field every day, for each player."))
WINDOWS = bc.About(
    Text("anytime cards"),
    help=Text("When they can be played. The printed rule is always; the others ask less often."),
)


class Options(bc.Options):
    """The keywords of `load`."""

    mode: Annotated[Literal["standard", "family", "solo"], MODE] = "standard"
    """One player always plays the solo game."""
    difficulty: Annotated[Literal["easy", "medium", "hard", "very_hard", "expert"], DIFFICULTY] = (
        "easy"
    )
    """The sister's 0 to 4 advanced lessons."""
    cats_per_player: Annotated[Literal[1, 2], CATS] = 2
    """In each field."""
    anytime_windows: Annotated[Literal["phases", "turns", "always"], WINDOWS] = "always"
    """When anytime cards can be played. `always` is the printed rule; the others ask less often."""


class IsleOfCats(bc.Game[State]):
    """Rescue polyomino cats and pack them on a boat."""

    name = "isle_of_cats"
    title = "The Isle of Cats"
    player_counts = (1, 2, 3, 4)
    validate_samples = False  # no rule of `validate` depends on where a hidden item lies
    options: Options = Options()
    tables = box.TABLES
    holdings = ("hand", "lessons")
    chance_samples = 1  # its evaluation is slow, and few moves draw

    mode: str
    """`standard`, `family` or `solo`."""
    boats: dict[str, BoatPlan]
    """By name."""
    tiles: tuple[Tile, ...]
    """Every tile in the box. Its place here is its id in the state."""
    cards: bc.Kinds[Card]
    """By printed number: the discovery cards or, in the family game, its lessons."""
    sister_lessons: dict[int, Card]
    """By printed number, in the solo game only."""
    sister_baskets: dict[int, SisterBasket]
    sister_draws: list[tuple[list[int], int]]  # each level's lessons, and how many she gets
    tile_kinds: bc.Kinds[Tile]  # the same tiles, which it also gives by name
    tiles_by_type: dict[str, list[int]]
    shapes: dict[str, Polyomino]
    small_treasures: set[str]
    of_type: dict[str, frozenset[int]]  # the cards of each type
    all_lessons: frozenset[int]
    anytime_cards: dict[str, Card]
    finds: dict[str, Card]
    at_any_question: bool  # whether an anytime card may interrupt any question

    setup = setup
    score = scoring.score
    tie_break = scoring.tie_break
    validate = validation.validate
    can_postpone = flow.can_postpone

    def prepare(self) -> None:
        box.prepare(self)
        self.help = explanations.HOW_TO_PLAY[self.mode]
        self.about_score = explanations.score_lines(self.mode)

    def flow(self) -> list[bc.Step]:
        if self.mode == "family":
            return family_game.family_game()
        return solo.solo_game(self) if self.mode == "solo" else flow.standard_game(self)

    def tile_names(self, *types: str) -> list[str]:
        return list(dict.fromkeys(tile.name for tile in self.tiles if tile.type in types))

    def card_numbers(self, kind: str) -> list[int]:
        return [number for number, card in self.cards.items() if card.type == kind]

    def card_names(self, kind: str) -> list[str]:
        return [self.cards[number].name for number in self.card_numbers(kind)]

    def sister_score(self, state: State) -> int:
        """The score to beat in the solo game."""
        return int(scoring.sisters_sheet(self, state)["total"])

    def winners(self, state: State, scores: Sequence[float]) -> Iterable[int]:
        if self.mode == "solo":
            return [0] if scores[0] > self.sister_score(state) else []
        return super().winners(state, scores)

    def rearrange(self, snapshot: dict[str, Any]) -> dict[str, Any]:
        return old_saves.rearranged(snapshot)

    def evaluate(self, t: Table, seat: int) -> float:
        from .bot.evaluation import evaluate  # late: only bots need it

        return evaluate(t, seat)

    def shortlist(self, t: Table, seat: int, actions: bc.Actions) -> Iterable[bc.Action] | None:
        from .bot.shortlist import shortlist

        return shortlist(t, seat, actions)

    def describe_word(self, word: Any, pool: str | None) -> str:
        from .picture.names import name_of  # late: most programs never draw

        return name_of(self, word, pool)

    def describe_move(self, move: bc.Recap) -> str:
        from .picture.words import whole_move

        return whole_move(self, move)

    def describe_goals(self, view: bc.View[State]) -> Iterable[bc.Goal]:
        from .picture.goals import lessons

        return lessons(self, view)

    def seatless_scores(self, state: State) -> Mapping[str, Mapping[str, float]]:
        from .picture.goals import sisters_column

        return sisters_column(self, state)

    def item_picture(self, pool: str, item: Any) -> Any:
        from .picture.table import item_picture

        return item_picture(self, pool, item)

    def picture(self, view: bc.View[State]) -> Any:
        from .picture import picture

        return picture(self, view)

    def _fixed_planes(self) -> list[str]:
        from .bot.learning import fixed_planes

        return fixed_planes(self)

    @bc.depends_on("players.boat", "players.placed", fixed=_fixed_planes)
    def planes(self, view: bc.View[State]) -> dict[str, CellSet]:
        from .bot.learning import planes

        return planes(self, view)

    def traits(self, pool: str, item: Any) -> dict[str, Any]:
        from .bot.learning import traits

        return traits(self, pool, item)

    @classmethod
    def judge(cls, position: Any, **options: Any) -> dict[str, Any]:
        return positions.score_typed_table(cls, position, options)

    @classmethod
    def position_template(cls, **options: Any) -> str:
        return positions.blank_table(cls, options)
