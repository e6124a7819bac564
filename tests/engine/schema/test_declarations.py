"""Seats, lists by seat, dice, and marks that are written wrongly."""

import json
from typing import Annotated

import msgspec
import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.inspection import schema_of, zones
from boardcore.testing import CheckFailed, Position, check_game, play


class Rob(bc.Action):
    victim: bc.Seat | None


class Robbed(bc.Event):
    victim: bc.Seat


class Town(Struct):
    loot: bc.PerSeat[int]
    robbed: bc.Seat | None = None


class Robbing(bc.Decision):
    actions = (Rob,)

    def options(self, t, seat):
        return Rob.each([None, *(other for other in t.seats if other != seat)])

    def apply(self, t, seat, action):
        t.state.robbed = action.victim
        if action.victim is not None:
            t.state.loot[action.victim] -= 1
            t.emit(Robbed(action.victim))


class Robbers(bc.Game):
    name, player_counts = "robbers", (2, 3)

    def setup(self, rng):
        return Town([3] * self.players)

    def flow(self):
        return bc.EachPlayer(Robbing)

    def score(self, state, seat):
        return {"loot": state.loot[seat]}


def loaded(hint, value, players=2, flow=lambda t: None):
    state = msgspec.defstruct("State", [("thing", hint)])
    members = {"setup": lambda self, rng: state(value), "flow": lambda self: flow}
    members["score"] = lambda self, state, seat: {}
    return type("Other", (Robbers,), members)(players)


def test_a_seat_needs_no_range():
    game = bc.load(Robbers, 3)
    texts = [str(game.action_from_id(n)) for n in range(game.num_actions)]
    assert texts == ["rob 0", "rob 1", "rob 2", "rob none"]
    check_game(Robbers, games=1)


def test_a_seat_that_is_none_of_the_games_is_refused():
    with pytest.raises(bc.RulesError, match="thing is a Seat, but there is no seat 2"):
        loaded(bc.Seat, 2)
    with pytest.raises(bc.RulesError, match="thing is PerSeat, but has 3 entries for 2 players"):
        loaded(bc.PerSeat[int], [0, 0, 0])
    with pytest.raises(CheckFailed, match="there is no seat 5"):
        check_game(loaded(bc.Seat, 0, flow=lambda t: setattr(t.state, "thing", 5)), games=1)
    position = Position(bc.load(Robbers))
    position.state.loot.pop()
    with pytest.raises(bc.BoardcoreError, match="loot is PerSeat"):
        position.start()


def test_a_save_cannot_name_a_missing_seat():
    match = bc.load(Robbers).start(0)
    play(match, "rob 1")
    save = json.loads(match.resample(0, 0).to_json())
    save["origin"]["snapshot"]["events"][-1]["event"]["victim"] = 2
    with pytest.raises(bc.SaveError, match="<= 1"):
        bc.from_json(json.dumps(save), game=Robbers)


@pytest.mark.parametrize(
    ("hint", "value", "by_seat"),
    [
        (list[int], [0, 0], [True]),
        (list[int], [0, 0, 0], [False]),
        (bc.Shared[list[int]], [0, 0], [False]),
        (Annotated[list[int], bc.Dice()], [1, 1], [False]),
        (list[list[int]], [[0, 0], [0, 0]], [True, False]),
        (list[bc.PerSeat[int]], [[0, 0], [0, 0]], [False, True]),
        (dict[str, list[int]], {"a": [0, 0], "b": [0, 0]}, [True]),
        (dict[str, list[int]], {"a": [0, 0], "b": [0]}, [False]),
    ],
)
def test_one_rule_says_what_is_by_seat_and_a_declaration_wins(hint, value, by_seat):
    forms = schema_of(loaded(hint, value)).state.within()
    assert [form.per_seat for form in forms if form.kind == "list"] == by_seat


def test_a_declared_list_gives_owners_at_any_depth():
    secret = Annotated[int, bc.Hidden(among=range(4), seen_by=bc.OWNER)]
    outer = loaded(bc.PerSeat[list[secret]], [[0, 1], [2, 3]])
    inner = loaded(list[bc.PerSeat[secret]], [[0, 1], [2, 3]])
    assert [zone.owner for zone in zones(outer)] == [0, 0, 1, 1]
    assert inner.start(0).view(1).state.thing == [[bc.Unseen(1), 1], [bc.Unseen(1), 3]]


Pile = Annotated[list[int], bc.Public("cards")]


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (Annotated[list[int], bc.Hidden], r'Hidden needs its brackets, as in Hidden\("cards"\)'),
        (Annotated[list[int], bc.Public], "Public needs its brackets"),
        (list[Annotated[int, bc.Hidden]], "Hidden needs its brackets"),
        (Annotated[list[int], bc.Dice], "Dice needs its brackets"),
        (Annotated[list[int], [bc.Hidden("cards")]], "out of its list"),
        (Annotated[Pile, bc.Hidden("cards")], "two marks that say who sees it"),
        (Annotated[list[int], bc.PerSeat], "a type and no mark"),
        (Annotated[bc.PerSeat[int], bc.Hidden("cards")], "mark each seat's entry"),
        (
            Annotated[list[Annotated[int, bc.Hidden("cards")]], bc.Public("cards")],
            "a zone with zones inside it",
        ),
    ],
)
def test_a_mark_is_never_passed_over(hint, message):
    with pytest.raises(bc.RulesError, match=message):
        loaded(hint, [0, 1])


def test_a_question_cannot_hold_a_secret():
    class Whisper(Robbing):
        card: Annotated[int, bc.Hidden("cards")] = 0

    with pytest.raises(bc.RulesError, match="only the state has zones"):
        loaded(int, 0, flow=bc.EachPlayer(Whisper))


@pytest.mark.parametrize(
    "keywords",
    [
        {"among": range(6), "only": lambda game, face: True},
        {"pool": "cards", "fixed": True},
        {"pool": "cards", "top_shown": True, "seen_by": bc.OWNER},
    ],
)
def test_no_keyword_of_hidden_is_ignored(keywords):
    with pytest.raises(bc.RulesError, match=f"{list(keywords)[1]}="):
        bc.Hidden(**keywords)


class Tally(Struct, frozen=True):
    coins: int


class Purse(Struct):
    coins: int


class Counted(bc.Event):
    tally: Tally


def test_an_event_keeps_the_values_of_a_live_struct():
    def count_and_spend(t):
        t.emit(Counted(t.state.thing))
        t.state.thing.coins = 0

    match = loaded(Purse, Purse(9), flow=count_and_spend).start(0)
    assert match.events(0)[0].tally.coins == 9
