"""The game itself: its options, its components, and where each of its rules is."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import boardcore as bc
from boardcore.grid import CellSet, Polyomino

from .components import BoatPlan, Card, SisterBasket, Tile
from .loading import box, old_saves, positions, validation
from .rules import family_game, flow, scoring, solo
from .rules.setup import setup
from .state import State, Table


class Options(bc.Options):
    """The keywords of `load`."""

    mode: Literal["standard", "family", "solo"] = "standard"
    """One player always plays the solo game."""
    difficulty: Literal["easy", "medium", "hard", "very_hard", "expert"] = "easy"
    """The sister's 0 to 4 advanced lessons."""
    cats_per_player: Literal[1, 2] = 2
    """In each field."""
    anytime_windows: Literal["phases", "turns", "always"] = "always"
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

    prepare = box.prepare
    setup = setup
    score = scoring.score
    tie_break = scoring.tie_break
    validate = validation.validate
    can_wait = flow.can_wait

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

    def describe_action(self, action: bc.Action) -> str:
        from .picture.words import deed  # late: most programs never draw

        return deed(self, action)

    def picture(self, view: bc.View[State]) -> Any:
        from .picture import picture  # late: most programs never draw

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
