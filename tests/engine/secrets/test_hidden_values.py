"""Secrets that are not items: any value, dealt again within what the game allows."""

from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct, defstruct

import boardcore as bc
from boardcore.grid import CellMap, CellSet, Grid
from boardcore.testing import check_game, play

SEA = Grid(3, 2)
ROWS = [SEA.row(0), SEA.row(1)]


class Go(bc.Action):
    to: Annotated[int, bc.Among(range(4))]


class Speak(bc.Decision):
    actions = (Go,)

    def options(self, t, seat):
        return Go.each(range(4))

    def apply(self, t, seat, action):
        pass


def game(hint, first, *steps, **members):
    state = defstruct("State", [("secret", hint), ("clue", int, 0)], module=__name__)
    members |= {
        "name": "secret",
        "player_counts": (2,),
        "setup": lambda self, rng: state(first),
        "flow": lambda self: [*steps, bc.EachPlayer(Speak)],
        "score": lambda self, state, seat: {},
    }
    return bc.load(type("Secret", (bc.Game,), members))


def guesses(match, count=600):
    return Counter(match.resample(1, seed).state.secret for seed in range(count))


def hidden(kind, **how):
    return Annotated[kind, bc.On(SEA), bc.Hidden(seen_by=0, **how)]


def peek(t):
    t.reveal(t.zone("secret"), to=1)
    t.conceal(t.zone("secret"))


MAPS = [CellMap(SEA).put(cell, "mine") for cell in SEA.all]
VALUES = [(bc.Cell, list(SEA.all)), (CellSet, ROWS), (CellMap[str], MAPS)]


@pytest.mark.parametrize(("kind", "values"), VALUES)
def test_any_value_can_be_a_secret_and_be_peeked_at(kind, values):
    hint = hidden(kind, among=lambda game: values)
    match = game(hint, values[1]).start(0)
    assert (match.view(0).state.secret, match.view(1).state.secret) == (values[1], bc.Unseen(1))
    found, share = guesses(match), 600 / len(values)
    assert set(found) == set(values)
    assert all(0.7 * share < count < 1.3 * share for count in found.values())
    peeked = game(hint, values[1], peek)
    match = bc.from_json(peeked.start(0).resample(1, 0).to_json(), game=peeked)
    assert set(guesses(match, 20)) == {values[1]}
    assert "secret" in match.view(1).known
    check_game(peeked, games=1)


def test_an_author_can_deal_a_secret_from_the_view_alone():
    asked = []

    def deal(game, view, owner, rng):
        asked.append((view.seat, view.state.secret, owner))
        return SEA.cells(rng.sample(list(SEA.all), 2 + view.state.clue))

    loaded = game(hidden(CellSet, deal=deal), SEA.cells([(0, 0), (1, 0)]))
    assert len(guesses(loaded.start(0), 300)) == 15
    assert set(asked) == {(1, bc.Unseen(1), 0)}
    assert loaded.start(0).resample(0, 1).state == loaded.start(0).state
    check_game(loaded, games=1)


def test_a_sample_is_one_that_validate_accepts():
    def validate(self, state):
        if state.secret % 2:
            yield "the den is even"

    found = guesses(game(hidden(int, among=range(6)), 2, validate=validate).start(0))
    assert set(found) == {0, 2, 4}
    assert all(160 < count < 240 for count in found.values())


def test_a_secret_that_is_too_rare_to_hit_asks_for_a_dealer():
    def validate(self, state):
        return ["it is another code"] * (state.secret != [1] * 9)

    match = game(hidden(list[int], among=range(9)), [1] * 9, validate=validate).start(0)
    with pytest.raises(bc.RulesError, match=r"another code.*Hidden\(deal="):
        match.resample(1, 0)


class Sneak(bc.Sealed, Speak):
    def apply(self, t, seat, action):
        t.state.secret = action.to


@pytest.mark.parametrize("move", ["go 2", "go 3"])
def test_a_peek_is_forgotten_after_a_secret_move_whether_or_not_it_moved(move):
    sneak = bc.EachPlayer(Sneak, order=lambda t: [0])
    match = game(hidden(int, among=range(4)), 2, peek, sneak).start(0)
    assert set(guesses(match, 20)) == {2}
    play(match, move)
    assert set(guesses(match, 100)) == {0, 1, 2, 3}


class Holder(Struct):
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    slot: Annotated[int | None, bc.Hidden("cards", seen_by=bc.OTHERS)] = None


class Table(Struct):
    players: bc.PerSeat[Holder]
    deck: Annotated[list[int], bc.Hidden("cards")]


def test_a_view_says_what_its_seat_knows():
    def tell(t):
        t.show(7, t.zone("hand", 1))
        t.look(t.state.deck, to=0)
        t.rule_out(t.zone("slot", 0), [0, 1, 2])

    class Hints(bc.Game):
        name, player_counts = "hints", (2,)

        def setup(self, rng):
            return Table([Holder([], 5), Holder([6, 7], 4)], [0, 1, 2, 3])

        def flow(self):
            return [tell, bc.EachPlayer(Speak)]

        def score(self, state, seat):
            return {}

    match = bc.load(Hints).start(0)
    known = match.view(0).known
    assert known["players[1].hand"].holds == (7,)
    assert (known["deck"].holds, known["deck"].places) == ((3,), ((3, 3),))
    assert known["players[0].slot"] == bc.Known(could_be=(5, 6))
    assert match.view(1).known["players[0].slot"].could_be == (3, 4, 5, 6)
    assert "deck" not in match.view(None).known
