"""Hidden values that a public field narrows down, and secrets of one numbered seat."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
import pytest

import boardcore as bc
from boardcore.testing import CheckFailed, check_game

SMUGGLER = Path(__file__).parents[3] / "docs/examples/smuggler.py"
NARROWED = bc.Hidden(among=range(5), seen_by=0, within="suspects")


class Wait(bc.Decision):
    actions = (bc.Pass,)

    def options(self, t, seat):
        return [bc.PASS]


def game_with(secret, suspects, *steps, mark=NARROWED, listing=None):
    kind = list[int] if isinstance(secret, list) else int
    listing = listing or (tuple[tuple[int, ...], ...] if kind is not int else tuple[int, ...])
    state = msgspec.defstruct("State", [("secret", Annotated[kind, mark]), ("suspects", listing)])

    class Hiding(bc.Game):
        name = "hiding"
        player_counts = (3,)

        def setup(self, rng):
            return state(secret if kind is int else list(secret), suspects)

        def flow(self):
            return [*steps, bc.EachPlayer(Wait)]

        def score(self, state, seat):
            return {}

    return bc.load(Hiding)


def guesses(match, seat, count=60):
    return Counter(str(match.resample(seat, seed).state.secret) for seed in range(count))


def test_each_entry_is_equally_likely_whatever_the_truth():
    tallies = [guesses(game_with(truth, (1, 3, 3, 4)).start(0), 1, 4000) for truth in (1, 4)]
    assert tallies[0] == tallies[1]
    assert tallies[0] == pytest.approx({"1": 1000, "3": 2000, "4": 1000}, abs=110)


def test_only_the_numbered_seat_sees_it_and_keeps_it():
    match = game_with(3, (1, 3)).start(0)
    assert [match.view(seat).state.secret for seat in (0, 1, None)] == [3, *[bc.Unseen(1)] * 2]
    assert set(guesses(match, 0)) == {"3"}
    assert set(guesses(match, None)) == {"1", "3"}


def test_a_list_is_guessed_whole():
    match = game_with([0, 1], ((0, 1), (2, 3), (4,))).start(0)
    assert set(guesses(match, 1)) == {"[0, 1]", "[2, 3]"}


def test_a_peek_narrows_the_samples_of_its_seat_alone():
    def peek(t):
        t.look(t.state.secret, to=1)

    match = game_with([0, 1], ((0, 1), (2, 1), (2, 3)), peek).start(0)
    assert set(guesses(match, 1)) == {"[0, 1]", "[2, 1]"}
    assert len(guesses(match, 2)) == 3


def test_a_value_that_everyone_was_shown_may_move_on():
    def surface_and_move(t):
        t.show(1, t.zone("secret"))
        t.state.secret, t.state.suspects = 2, (1, 2)

    assert set(guesses(game_with(1, (1,), surface_and_move).start(0), 1)) == {"1", "2"}


@pytest.mark.parametrize(
    ("secret", "suspects", "words"),
    [
        (2, (1, 3), "secret is not within suspects"),
        ([0, 1], ((1, 0),), "each whole value as a tuple"),
        (2, (2, 9), "among= of secret does not list"),
    ],
)
def test_the_kit_finds_a_wrong_list(secret, suspects, words):
    with pytest.raises(CheckFailed, match=words):
        check_game(game_with(secret, suspects), games=1)


def test_there_is_no_sample_from_an_empty_list():
    with pytest.raises(bc.RulesError, match="lists nothing"):
        game_with(2, ()).start(0).resample(1)


@pytest.mark.parametrize(
    ("keywords", "listing", "words"),
    [
        ({"within": "suspect"}, None, "no such field.*suspects"),
        ({"within": "secret"}, None, "public field and not a zone"),
        ({"within": "suspects"}, int, "a list, a tuple"),
        ({"within": ["suspects"]}, None, "names a field"),
        ({"within": "suspects", "among": None, "pool": "cards"}, None, "use t.rule_out"),
        ({"seen_by": 3}, None, "seat 3, which the game does not have"),
        ({"seen_by": -1}, None, "seat -1"),
        ({"seen_by": True}, None, "a seat or None"),
        ({"seen_by": bc.OWNER}, None, "give its number"),
    ],
)
def test_a_wrong_mark_is_refused_at_load(keywords, listing, words):
    with pytest.raises(bc.RulesError, match=words):
        game_with(
            1,
            1 if listing else (1,),
            mark=bc.Hidden(**{"among": range(5), **keywords}),
            listing=listing,
        )


class Clue(bc.Event):
    reveals = True


@pytest.mark.parametrize("within", [None, "suspects"])
def test_the_kit_advises_within_where_an_event_reveals_something(within):
    def tell(t):
        t.emit(Clue())

    game = game_with(1, (1, 2), tell, mark=bc.Hidden(among=range(5), within=within))
    assert any("within=" in line for line in check_game(game, games=1).advice) == (within is None)


def test_samples_of_the_smuggler_are_just_the_ends_of_the_trails_that_fit_the_news():
    game = bc.load(SMUGGLER)
    for seed in range(3):
        match, rng = game.start(seed), bc.Rng(seed)
        # By brute force: every match that a guard cannot tell from this one, one for each hideout.
        starts = (game.start(n) for n in range(40))
        worlds = {world.state.hideout: world for world in starts}
        while not match.over:
            saved = bc.from_json(match.to_json(), game=game)
            assert {saved.resample(1, n).state.hideout for n in range(150)} == set(worlds)
            [seat] = match.to_act
            match.play(seat, rng.choice(match.actions(seat)))
            before, worlds = worlds, {}
            for world in before.values():
                for action in world.actions(seat):
                    (after := world.clone()).play(seat, action)
                    if after.events(1) == match.events(1):
                        worlds[after.state.hideout] = after
