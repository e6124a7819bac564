"""A game, a bot and an expansion as someone types them, run as a script or with `python -c`.

Each argument names a place to play, which must give the rows that this process does.
"""

from __future__ import annotations

import abc
import dataclasses
import enum
import functools
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, ClassVar, Generic, NamedTuple, Protocol, TypedDict, TypeVar

import cloudpickle
import msgspec

import boardcore as bc
from boardcore import arena

T = TypeVar("T")
PICK = 0
KINDS = []


class Suit(enum.Enum):
    RED = 1
    BLUE = 2
    CRIMSON = RED

    def __init__(self, value):
        self.double = 2 * value

    @property
    def worth(self):
        return self.double + (self is Suit.BLUE)


class Mood(enum.IntFlag):
    CALM = enum.auto()
    BOLD = enum.auto()


class Loose(enum.Flag, boundary=enum.KEEP):
    ONE = 1


class Word(enum.StrEnum):
    YES = enum.auto()

    @classmethod
    def _missing_(cls, value):
        return cls.YES


class Corner(tuple, enum.Enum):
    TOP = 0, 1


class Rank(int, enum.Enum):
    def __new__(cls, number, label):
        member = int.__new__(cls, number)
        member._value_ = label
        return member

    ACE = 14, "ace"


class Pair(NamedTuple):
    low: int
    high: int = 3


class Notes(TypedDict):
    seen: int


class Chooser(Protocol):
    def choose(self, turn): ...


@dataclasses.dataclass(frozen=True, slots=True)
class Weights:
    pair: Pair
    extra: list[int] = dataclasses.field(default_factory=lambda: [1])


class Box(msgspec.Struct, Generic[T], rename="camel", order=True):
    inner_value: T


class Scored(msgspec.Struct, kw_only=True):
    points: int = 0

    def __post_init__(self):
        self.points += 1


class Player(Scored):
    seat: int
    hand: Annotated[list[str], bc.Public("cards")] = []

    def __post_init__(self):
        super().__post_init__()
        self.points += self.seat


MODEL = Player(1)


class State(msgspec.Struct):
    players: list[Player]
    deck: Annotated[list[str], bc.Hidden("cards")]
    suits: list[Suit] = msgspec.field(default_factory=lambda: [Suit.RED])


class Call(bc.Action):
    text: ClassVar[str] = "call {n} {suit}"
    n: Annotated[int, bc.Among(lambda game: range(game.options.top))]
    suit: Annotated[Suit, bc.Among(Suit)]


class Called(bc.Event):
    n: int


class Go(bc.Decision):
    actions = (Call,)

    def options(self, t, seat):
        return Call.each(range(game.options.top), Suit)  # the global, as slips into a notebook

    def apply(self, t, seat, action):
        player = t.state.players[seat]
        t.draw(t.state.deck, player.hand)
        player.points += t.game.bonus["twice"](action.n) + action.suit.worth
        t.emit(Called(action.n))


class Options(bc.Options):
    top: Annotated[int, msgspec.Meta(ge=1)] = 3


class Tiny(bc.Game[State]):
    name = "tiny"
    player_counts = (2,)
    options = Options()
    events = (Called,)
    tables = {"cards": bc.ComponentTable([{"name": n} for n in "abcd"], ["name"], key="name")}

    def prepare(self):
        super().prepare()
        self.bonus = self.rules("bonus", {})
        self.cards = [row["name"] for row in self.rows("cards")]

    def setup(self, rng):
        return State([Player(seat) for seat in range(2)], rng.shuffled(self.cards))

    def flow(self):
        return bc.Repeat(2, "round", bc.EachPlayer(Go))

    def score(self, state, seat):
        player = state.players[seat]
        return {"points": player.points, "cards": sum(map(len, player.hand)) + len(state.suits)}


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@functools.singledispatch
def size(value):
    return len(value)


@size.register
def _(value: int):
    return value


class Base(abc.ABC):
    def __init_subclass__(cls, kind):
        super().__init_subclass__()
        KINDS.append(kind)

    @abc.abstractmethod
    def choose(self, turn):
        return turn.actions[PICK]


class Picky(Base, Chooser, kind="picky"):
    @functools.cached_property
    def weights(self):
        return Weights(Pair(fibonacci(5)))

    def choose(self, turn):
        assert "".join(KINDS) == "picky"
        assert dataclasses.asdict(self.weights) == {"pair": (5, 3), "extra": [1]}
        assert msgspec.json.decode(b'{"innerValue":1}', type=Box[int]) < Box(2)
        assert Suit.CRIMSON is Suit(1) and int(Mood.CALM | Mood.BOLD) == Notes(seen=3)["seen"]
        assert (Loose(3).value, Word("aye"), Corner.TOP) == (3, "yes", (0, 1))
        assert MODEL.points == Player(1).points == 2
        assert size(Rank("ace")) + size("ab") == 16
        action = super().choose(turn)
        assert str(action) == "call 3 blue"
        assert msgspec.to_builtins(action) == {"type": "call", "n": 3, "suit": 2}
        return action


def played(**keywords):
    rows = []
    arena.simulate(game, [Picky, "random"], 6, on_row=rows.append, **keywords)
    return rows


def first_scores(cls):
    return arena.play(bc.load(cls, expansions=game.expansions, top=4), Picky, 1).result.scores


def played_in(place):
    if place == "cloudpickle":  # as vector environments send a function
        sent = cloudpickle.dumps((game, lambda: first_scores(Tiny)))
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            script = "__import__('pickle').loads(sent)[1]()"
            assert pool.submit(eval, script, {"sent": sent}).result() == first_scores(Tiny)
        return played(workers=1)
    if place == "threads":
        with ThreadPoolExecutor(2) as threads:
            return played(executor=threads)
    if place == "pool":
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return played(executor=pool)
    if place.startswith("tcp://"):
        with arena.Cluster(place) as cluster:
            return played(executor=cluster)
    multiprocessing.set_start_method(place, force=True)
    return played(workers=2)


if __name__ == "__main__":
    PICK = -1
    more = Path("more.csv")
    more.write_text("name\nlong\nlonger\n")
    rules = {"bonus": {"twice": lambda n: 2 * n}}
    bc.register(bc.Expansion("more", "tiny", tables={"cards": more}, rules=rules))
    game = bc.load(Tiny, expansions=["more"], top=4)
    expected = played(workers=1)
    assert [row.error for row in expected] == [None] * 6, expected
    before = [dict(vars(cls)) for cls in (Picky, Go, Tiny)]
    for place in sys.argv[1:]:
        assert (rows := played_in(place)) == expected, (place, rows)
        print(place)
    assert [dict(vars(cls)) for cls in (Picky, Go, Tiny)] == before
