"""The game itself: its options, its components, and where each of its rules is."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet, Patterns

from . import explanations
from .actions import Use
from .components import TERRAINS, Migration, Savannah, Scene, Space, Specialist
from .loading import box, old_saves, typed_table, validation
from .rules import action_board, scoring
from .rules.flow import six_rounds
from .rules.setup import setup
from .state import ROUNDS, Player, State, Table

Coins = Annotated[int, Meta(ge=0, le=100)]
Income = Annotated[tuple[Coins, ...], Meta(min_length=ROUNDS, max_length=ROUNDS)]

SIDE = bc.About(Text("side of the map"), help=Text("Each side has its own terrain."))
INCOME = bc.About(help=Text("The coins that each round brings."))
SPECIALISTS = bc.About(help=Text("Whether each player hires a specialist."))
DIFFICULTY = bc.About(help=Text("In the solo game, it sets the score to beat."))
MOVES = bc.About(help=Text("Whether a moving animal may turn, or keeps to one direction."))


class Options(bc.Options):
    """The keywords of `load`."""

    side: Annotated[str | None, SIDE] = None
    """Which side of the map; by default the first in its table."""
    income: Annotated[Income, INCOME] = (6, 6, 6, 7, 7, 7)
    """Coins for each round."""
    specialists: Annotated[bool, SPECIALISTS] = False
    """Deal each player two, to keep one."""
    difficulty: Annotated[Literal["easy", "medium", "hard"], DIFFICULTY] = "easy"
    """The solo game's target."""
    moves: Annotated[Literal["turning", "straight"], MOVES] = "turning"
    """`straight` keeps a Move to one direction."""


class WildSerengeti(bc.Game[State]):
    """Arrange animals on a shared map to film the scenes on your cards."""

    name = "wild_serengeti"
    title = "WILD: Serengeti"
    player_counts = (1, 2, 3, 4)
    validate_samples = False  # no rule of `validate` depends on where a hidden item lies
    options: Options = Options()
    tables = box.TABLES
    holdings = ("scenes", "specialist")
    chance_samples = 1  # nearly every turn could draw, so more would slow the bots severalfold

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
    scene_kinds: bc.Kinds[Scene]  # they give each card its label and its text
    specialist_kinds: bc.Kinds[Specialist]
    awards: tuple[str, ...]
    patterns: Patterns  # of the scenes
    spots: dict[Use, action_board.Spot]
    spot_of: dict[int, action_board.Spot]  # by unlocked space
    closed_spaces: frozenset[int]

    setup = setup
    flow = six_rounds
    score = scoring.score
    tie_break = scoring.tie_break
    validate = validation.validate

    def prepare(self) -> None:
        box.prepare(self)
        aim = explanations.SOLO_AIM if self.players == 1 else explanations.AIM
        self.help = aim, *explanations.HOW_TO_PLAY, explanations.income(self.options.income)
        self.about_score = explanations.score_lines(self.likes)

    def perk(self, player: Player, name: str) -> int:
        """How many times the player's specialist, if any, gives this perk."""
        return self.specialists[player.specialist[0]].perks.count(name) if player.specialist else 0

    def winners(self, state: State, scores: Sequence[float]) -> Iterable[int]:
        if self.players == 1:
            return [0] if scores[0] > self.target else []
        return super().winners(state, scores)

    def rearrange(self, snapshot: dict[str, Any]) -> dict[str, Any]:
        return old_saves.rearranged(snapshot)

    def evaluate(self, t: Table, seat: int) -> float:
        from .bot.evaluation import evaluate  # late: only bots need it

        return evaluate(t, seat)

    def shortlist(self, t: Table, seat: int, actions: bc.Actions) -> Iterable[bc.Action] | None:
        from .bot.shortlist import shortlist

        return shortlist(t, seat, actions)

    def catch_up(self, state: State, counts: Mapping[str, int], skipped: Container[str]) -> None:
        if state.round == 1:
            state.round = max(1, counts.get("round", 1) - ("advance-round" not in skipped))

    def describe_word(self, word: Any, pool: str | None) -> str:
        from .picture.names import name_of  # late: most programs never draw

        return name_of(self, word, pool)

    def describe_move(self, move: bc.Recap) -> str:
        from .picture.words import whole_move

        return whole_move(self, move)

    def describe_goals(self, view: bc.View[State]) -> Iterable[bc.Goal]:
        from .picture.goals import scenes_and_awards

        return scenes_and_awards(self, view)

    def seatless_scores(self, state: State) -> Mapping[str, Mapping[str, float]]:
        return {Text("Target"): {Text("score to beat"): self.target}} if self.players == 1 else {}

    def item_picture(self, pool: str, item: Any) -> Any:
        from .picture.table import item_picture

        return item_picture(self, pool, item)

    def picture(self, view: bc.View[State]) -> Any:
        from .picture import picture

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
