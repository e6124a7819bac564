import enum
import pickle
from typing import Annotated, Literal

import msgspec
import pytest

import boardcore as bc
from boardcore.grid import Grid, Polyomino
from boardcore.support.messages import one_of
from tests.engine.toys import Say, Speak, toy

GRID = Grid(4, 3)


class Suit(enum.Enum):
    HEARTS = 1
    SPADES = 2


class Bid(bc.Action):
    text = "bid {level} of {suit}, doubled: {doubled}"
    level: Literal[1, 10]
    suit: Suit
    doubled: bool


class Drop(bc.Action):
    piece: Annotated[str, bc.Among(["big one", "big"])]
    x: Annotated[int, bc.Among(range(4))]
    y: Annotated[int, bc.Among(range(3))]


class Lay(bc.Action):
    x: Annotated[int, bc.Among(range(4))]
    y: Annotated[int, bc.Among(range(3))]
    orientation: Annotated[int, bc.Among(range(2))]


class Anything(bc.Decision):
    actions = (Bid, Drop, Lay, bc.Pass)

    def options(self, t, seat):
        yield Bid(1, Suit.HEARTS, False)
        yield Drop.each(["big one", "big"], GRID.row(1))
        yield Drop.each([], GRID.all)
        yield Lay.each(Polyomino.parse("###").placements(GRID.all))
        yield bc.PASS

    def apply(self, t, seat, action):
        pass


GAME = toy(bc.EachPlayer(Anything))


def test_every_id_round_trips_through_text_and_json():
    assert GAME.num_actions == (8 + 24 + 24 + 1) + (3 + 20)  # and those of the toy's module
    for number in range(GAME.num_actions):
        action = GAME.action_from_id(number)
        assert GAME.action_id(action) == number
        assert GAME.parse_action(f"  {action}\n".upper()) == action
        assert GAME.decode_action(msgspec.json.encode(action)) == action
    assert str(Bid(10, Suit.SPADES, True)) == "bid 10 of spades, doubled: yes"
    assert GAME.decode_action({"type": "pass"}) == bc.PASS


def test_actions_are_a_sequence_that_agrees_with_itself():
    actions = GAME.start(0).actions(0)
    listed = list(actions)
    assert len(actions) == len(set(listed)) == 1 + 8 + 10 + 1
    assert [actions[i] for i in range(-20, 20)] == listed * 2
    assert (actions[3:9:2], actions.index(bc.PASS)) == (listed[3:9:2], 19)
    every = map(GAME.action_from_id, range(GAME.num_actions))
    assert {action for action in every if action in actions} == set(listed)
    assert pickle.loads(pickle.dumps(actions)) == actions
    with pytest.raises(IndexError):
        actions[20]


def test_actions_own_their_data():
    class FromNotes(Speak):
        def options(self, t, seat):
            return Say.each(t.state.notes)

        def apply(self, t, seat, action):
            t.state.notes.remove(action.word)

    match = toy(lambda t: t.state.notes.extend("abc"), bc.EachPlayer(FromNotes)).start(0)
    actions = match.actions(0)
    match.play(0, actions[0])
    assert list(actions) == [Say("a"), Say("b"), Say("c")]
    assert not match.actions(0)


def test_look_alike_values_never_reach_the_log():
    match = GAME.start(0)
    match.play(0, Drop("big", 2.0, True))
    assert msgspec.json.encode(match.history[0][1]) == b'{"type":"drop","piece":"big","x":2,"y":1}'


@pytest.mark.parametrize(
    ("read", "given", "message"),
    [
        (GAME.parse_action, "lay 9 9", "the form is lay {x} {y} {orientation}"),
        (GAME.parse_action, "lay 1 9 0", "the y of lay cannot be '9': choose from 0, 1, 2"),
        (GAME.parse_action, "fly", "actions look like"),
        (GAME.parse_action, None, "not the text"),
        (GAME.parse_action, "x" * 10**6, "not the text"),
        (GAME.decode_action, b"{", "not the JSON"),
        (GAME.decode_action, b"[" * 5000, "not the JSON"),
        (GAME.decode_action, None, "not the JSON"),
        (GAME.decode_action, '{"type": "fly"}', "no action has type 'fly'"),
        (GAME.decode_action, '{"type": "pass", "x": 1}', "unknown field"),
        (
            GAME.decode_action,
            {"type": "lay", "x": 9, "y": 0, "orientation": 0},
            "x of lay cannot be 9",
        ),
        (GAME.action_from_id, -1, "from 0 to 79"),
        (GAME.action_from_id, 80, "from 0 to 79"),
        (GAME.action_from_id, "1", "whole number"),
        (GAME.action_id, bc.DONE, "not an action of this game"),
        (GAME.action_id, Lay([], 0, 0), "x of lay cannot be"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:20],
)
def test_what_is_no_action_is_refused(read, given, message):
    with pytest.raises(bc.IllegalAction, match=message):
        read(given)


def test_a_near_miss_is_sought_only_among_a_few_names():
    assert one_of("card-1x", [f"card-{n}" for n in range(200)]).startswith("did you mean card-1?")
    assert one_of("card-1x", [f"card-{n}" for n in range(10_000)]).startswith("choose from card-0")
