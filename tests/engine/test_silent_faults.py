"""Games that loaded, and then went wrong without a word."""

import enum
import json
from typing import Annotated

import jsonschema
import msgspec
import pytest
from msgspec import Meta

import boardcore as bc
from boardcore import arena
from boardcore.grid import Polyomino
from boardcore.testing import Position, check_game, play
from boardcore_isle_of_cats import Effect
from tests.engine.toys import Card, Pick, Speak, State, Toy, play_out, toy


def lazy(*arguments):
    yield


async def awaited(t, seat):
    pass


def with_method(base, name):
    return type("Slip", (base,), {name: lazy})


@pytest.mark.parametrize(
    ("make", "named"),
    [
        *[
            (lambda name=name: toy(bc.EachPlayer(with_method(Pick, name))), f"Slip.{name}")
            for name in ("asks", "apply", "resolve", "complete", "allows", "pay", "why_not")
        ],
        (lambda: toy(with_method(bc.Node, "again")(len)), "slip.again"),
        (lambda: toy(bc.If(lazy, len)), "if.condition"),
        (lambda: toy(bc.Turns(Speak, until=lazy)), "turns.until"),
        (lambda: toy(bc.EachPlayer(bc.If(awaited, len))), "awaited"),
        (lambda: toy(len, prepare=lazy), "Other.prepare"),
        (lambda: bc.Hidden("cards", only=lazy), "only="),
        (lambda: toy(lambda t: lazy(t)).start(0), "lazy"),
    ],
)
def test_a_generator_or_a_condition_that_waits_is_refused_by_name(make, named):
    with pytest.raises(bc.RulesError, match=f"{named} uses (yield|async)"):
        make()


def test_a_flow_may_yield_its_steps():
    def flow(self):
        yield from Toy.flow(self)

    ours, theirs = (play_out(game.start(1)) for game in (toy(players=2, flow=flow), Toy(2)))
    assert ours.history == theirs.history


class Opening(State):
    turns: int = 0

    def __post_init__(self):
        assert not self.row
        self.turns = 5
        self.notes.append("new")


def test_a_snapshot_is_not_set_up_again():
    def setup(self, rng):
        return Opening(**msgspec.structs.asdict(Toy.setup(self, rng)))

    def step(t):
        t.state.turns += 1
        t.draw(t.state.deck, t.state.row)

    flow = step, bc.EachPlayer(Speak)
    match = toy(*flow, setup=setup).start(0)
    migrated = bc.from_json(match.to_json(), game=toy(*flow, setup=setup, version=2))
    assert (migrated.state, type(migrated.state)) == (match.state, Opening)
    sample = match.resample(0, 0)
    assert bc.from_json(sample.to_json(), game=match.game).state == sample.state


@pytest.mark.parametrize(
    "config",
    [{"rename": "camel"}, {"rename": "kebab", "omit_defaults": True}, {"array_like": True}],
)
def test_options_survive_a_save_however_msgspec_would_write_them(config):
    class Options(bc.Options, tag=True, **config):
        hand_size: int = 3

    game = type("Other", (Toy,), {"options": Options()})
    assert bc.from_json(game(hand_size=4).start(0).to_json(), game=game).game.options == Options(4)


ODD_VALUES = {
    "floats": (0.5, 1.5),
    "tuples": ((0, 1), (1, 0)),
    "mixed": (1, "b"),
    "none": (None, True),
    "objects": (Polyomino.parse("##"), (1, Polyomino.parse("#"))),
}


@pytest.fixture(params=ODD_VALUES)
def odd(request):
    way = enum.Enum("Way", dict(zip(["UP", "DOWN"], ODD_VALUES[request.param], strict=True)))

    class Facing(State):
        facing: way = way.UP
        turns: dict[way, int] = {}

    class Face(bc.Action):
        to: way

    class Faced(bc.Event):
        ways: tuple[way, ...]

    class Turn(bc.Decision):
        usual: way = way.UP
        actions = (Face,)

        def options(self, t, seat):
            return Face.each(way)

        def apply(self, t, seat, action):
            t.state.facing = action.to
            t.state.turns = {action.to: seat, **t.state.turns}
            t.emit(Faced((action.to,)))

    class Options(bc.Options):
        first: way = way.UP
        rest: tuple[way, ...] = ()

    class Odd(Toy):
        options, events = Options(), (Faced,)

        def setup(self, rng):
            return Facing(**msgspec.structs.asdict(super().setup(rng)), facing=self.options.first)

        def flow(self):
            return bc.EachPlayer(Turn, Turn)

    return Odd, way


def test_enums_of_any_values_are_saved_and_played(odd):
    cls, way = odd
    game = cls(2, first=way.DOWN, rest=[way.UP, "down"])
    check_game(game, games=3)
    match = game.start(0)
    play(match, "face up", "face down")
    later = type("Later", (cls,), {"version": 2})
    opened = bc.from_json(match.to_json(), game=later)
    assert (opened.state, list(opened.state.turns)) == (match.state, [way.DOWN, way.UP])
    assert msgspec.structs.astuple(opened.game.options) == (way.DOWN, (way.UP, way.DOWN))
    assert arena.simulate(game, "greedy", 2, workers=1).finished == 2
    with pytest.raises(bc.LoadError, match="choose from up, down"):
        cls(first="sideways")


def test_enums_of_any_values_have_a_schema(odd):
    game = odd[0](2)
    logged = json.loads(play_out(game.start(0)).to_json())["snapshot"]["events"]
    valid = jsonschema.Draft202012Validator(game.schema()["event"]).is_valid
    assert all(valid(each["event"]) for each in logged)
    assert not valid({"type": "faced", "ways": ["sideways"]})


class Level(enum.Enum):
    EASY = 1
    HARD = 2


class Varied(bc.Options):
    level: Level = Level.EASY
    maybe: Level | None = None
    count: Annotated[int, Meta(le=20)] = 0
    counts: tuple[int, ...] = ()
    flag: bool = False
    name: str = ""


def with_options(**options):
    return type("Other", (Toy,), {"options": Varied()})(**options).options


@pytest.mark.parametrize("given", [Level.HARD, 2, "2", "hard", "HARD"])
def test_an_enum_option_takes_a_member_its_value_or_its_name(given):
    assert with_options(level=given, maybe=given) == Varied(Level.HARD, Level.HARD)


def test_options_take_numpy_numbers():
    np = pytest.importorskip("numpy")
    options = with_options(count=np.int64(3), counts=[np.uint8(1), 2], flag=np.True_)
    assert options == Varied(count=3, counts=(1, 2), flag=True) and type(options.count) is int
    assert with_options(counts=np.arange(2)).counts == (0, 1)
    assert bc.load("isle_of_cats", cats_per_player=np.int64(1)).options.cats_per_player == 1
    with pytest.raises(bc.LoadError, match="<= 20"):
        with_options(count=np.int64(21))


def test_full_width_typing_is_plain_in_options_but_not_in_text():
    def wide(text):
        return "".join(chr(ord(letter) + 0xFEE0) for letter in text)

    options = with_options(count=wide("12"), counts=wide("1,2"), flag=wide("yes"), name=wide("a"))
    assert options == Varied(count=12, counts=(1, 2), flag=True, name=wide("a"))
    assert bc.load("isle_of_cats", mode=wide("family")).options.mode == "family"


class PickSome(Pick):
    most: int
    target: str = "hand"


def test_a_choose_takes_its_settings_as_fields():
    def ask(t):
        for seat, most in enumerate([2, 0, 1]):
            t.ask(seat, PickSome(most, "discards" if seat else "hand"))

    game = toy(bc.Deal(3, "deck", "pack"), ask, follow_ups=[PickSome])
    state = play_out(game.start(0)).state
    assert [len(player.pack) for player in state.players] == [1, 3, 2]
    assert (len(state.players[0].hand), len(state.discards)) == (2, 1)
    check_game(game, games=2)
    drafted = play_out(toy(bc.Draft(PickSome(2), deck="deck", deal=5)).start(0))
    assert len(drafted.history) == 3 * 4


def test_a_count_that_is_no_number_is_named():
    class Vague(bc.Choose):
        actions = (Card,)
        source, target, most = "pack", "hand", "two"

    with pytest.raises(bc.RulesError, match=r"Vague\.most must be a whole number, not 'two'"):
        toy(bc.EachPlayer(Vague)).start(0)


@pytest.mark.parametrize("at", ["round", "between rounds", "income", "take-turn"])
def test_a_position_starts_serengeti_in_the_round_that_it_names(at):
    match = Position(bc.load("wild_serengeti", 2)).start(at, round=5)
    assert (match.state.round, match.view(0).counts["round"]) == (5, 5)
    assert play_out(match).state.round == 6


def test_an_isle_effect_with_yield_is_refused():
    with pytest.raises(bc.RulesError, match="lazy uses yield"):
        Effect("do nothing", lazy)
