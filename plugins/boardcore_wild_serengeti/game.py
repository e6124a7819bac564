"""The game itself: its options, its components, and where each of its rules is."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

import boardcore as bc
from boardcore.grid import CellSet, Patterns

from .actions import Use
from .components import TERRAINS, Migration, Savannah, Scene, Space, Specialist
from .loading import box, typed_table, validation
from .rules import action_board, animals, between_rounds, scenes, scoring, turn
from .rules.flow import six_rounds
from .rules.setup import setup
from .state import ROUNDS, Player, State, Table

Coins = Annotated[int, Meta(ge=0, le=100)]
Income = Annotated[tuple[Coins, ...], Meta(min_length=ROUNDS, max_length=ROUNDS)]


class Options(bc.Options):
    """The keywords of `load`."""

    side: str | None = None
    """Which side of the map; by default the first in its table."""
    income: Income = (6, 6, 6, 7, 7, 7)
    """Coins for each round."""
    specialists: bool = False
    """Deal each player two, to keep one."""
    difficulty: Literal["easy", "medium", "hard"] = "easy"
    """The solo game's target."""
    moves: Literal["turning", "straight"] = "turning"
    """`straight` keeps a Move to one direction."""


class WildSerengeti(bc.Game[State]):
    """Arrange animals on a shared map to film the scenes on your cards."""

    name = "wild_serengeti"
    title = "WILD: Serengeti"
    player_counts = (1, 2, 3, 4)
    validate_samples = False  # no rule of `validate` depends on where a hidden item lies
    options: Options = Options()
    tables = box.TABLES
    events = (between_rounds.Migrated, between_rounds.Awarded)
    holdings = ("scenes", "specialist")
    chance_samples = 1  # nearly every turn could draw, so more would slow the bots severalfold
    follow_ups = (
        animals.DiscoverAnimal,
        animals.ChooseAnimalToSwap,
        animals.SwapWith,
        animals.ChooseAnimalToMove,
        animals.MoveAnimal,
        scenes.TakeScenes,
        scenes.TakeAfterRefresh,
        scenes.SellSecondScene,
        turn.EndTurn,
    )

    map: Savannah
    """The side that is in play."""
    scenes: tuple[Scene, ...]
    """The deck. A card's place here is its id in the state, as for the next three."""
    spaces: tuple[Space, ...]
    """The action board, locked spaces included."""
    migrations: tuple[Migration, ...]
    """The migration cards."""
    specialists: tuple[Specialist, ...]
    """Empty unless the option is on."""
    likes: tuple[int, ...]
    """The points for each number of likes, from none. The last stands for any more."""
    target: int
    """The score to beat, in the solo game only."""
    awards: tuple[str, ...]
    patterns: Patterns  # of the scenes
    spots: dict[Use, action_board.Spot]
    closed_spaces: frozenset[int]

    prepare = box.prepare
    setup = setup
    flow = six_rounds
    score = scoring.score
    tie_break = scoring.tie_break
    validate = validation.validate

    def label(self, pool: str, item: Any) -> Any:
        if pool == "scenes":
            return self.scenes[item].id
        return self.specialists[item].id if pool == "specialists" else item

    def describe(self, pool: str, item: int) -> str:
        if pool == "scenes":
            return self.scenes[item].text
        return self.specialists[item].text if pool == "specialists" else ""

    def perk(self, player: Player, name: str) -> int:
        """How many times the player's specialist, if any, gives this perk."""
        return self.specialists[player.specialist[0]].perks.count(name) if player.specialist else 0

    def winners(self, state: State, scores: Sequence[float]) -> Iterable[int]:
        if self.players == 1:
            return [0] if scores[0] > self.target else []
        return super().winners(state, scores)

    def evaluate(self, t: Table, seat: int) -> float:
        from .bot.evaluation import evaluate  # late: only bots need it

        return evaluate(t, seat)

    def shortlist(self, t: Table, seat: int, actions: bc.Actions) -> Iterable[bc.Action] | None:
        from .bot.shortlist import shortlist

        return shortlist(t, seat, actions)

    def catch_up(self, state: State, counts: Mapping[str, int], skipped: Container[str]) -> None:
        if state.round == 1:
            state.round = max(1, counts.get("round", 1) - ("advance-round" not in skipped))

    def describe_action(self, action: bc.Action) -> str:
        from .picture.words import deed  # late: most programs never draw

        return deed(action)

    def picture(self, view: bc.View[State]) -> Any:
        from .picture import picture  # late: most programs never draw

        return picture(self, view)

    def traits(self, pool: str, item: Any) -> dict[str, Any]:
        from .bot.learning import traits

        return traits(self, pool, item)

    @bc.depends_on()
    def planes(self, view: bc.View[State]) -> dict[str, CellSet]:
        return dict(zip(TERRAINS, self.map.terrain, strict=True))

    @classmethod
    def judge(cls, position: Any, **options: Any) -> dict[str, Any]:
        return typed_table.score_typed_table(cls, position, options)

    @classmethod
    def position_template(cls, **options: Any) -> str:
        return typed_table.BLANK
