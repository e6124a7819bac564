"""Which of two equal cards moves, and what is then known, tells nothing of a hand."""

from collections import Counter
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.inspection import contradicted
from boardcore.testing import check_game, play

CARDS = bc.Copies({"ace": 3, "two": 5, "six": 4})
Own = Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]


class Player(Struct):
    pack: Own = []
    hand: Own = []


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    row: Annotated[list[int], bc.Public("cards")]
    bin: Annotated[list[int], bc.Hidden("cards")] = []


class Lay(bc.Action):
    card: Annotated[str, bc.Among(pool="cards")]


class LayOne(bc.Decision):
    actions = (Lay,)

    def options(self, t, seat):
        return Lay.each(t.labels(t.zone("hand", seat)))

    def apply(self, t, seat, action):
        t.move(t.find(t.zone("hand", seat), action.card), t.zone("hand", seat), t.state.row)


WAYS = [LayOne, bc.Pick("hand", to="row", action=Lay)]


def game_of(*steps, row=(), top=(), order=(1,)):
    class Cards(bc.Game):
        name, player_counts, label = "cards", (2,), CARDS.label

        def setup(self, rng):
            rest = [card for card in range(len(CARDS)) if card not in (*row, *top)]
            return State([Player(), Player()], [*rng.shuffled(rest), *top], list(row))

        def flow(self):
            return bc.EachPlayer(*steps, order=lambda t: order)

        def score(self, state, seat):
            return {}

    return bc.load(Cards)


def take_the_row(to):
    return lambda t, seat: t.move_all(t.state.row, t.zone(to, seat))


def draw(t, seat):
    t.draw(t.state.deck, t.zone("hand", seat))


def laid(game, *texts, seeds=range(200)):
    found = Counter()
    for seed in seeds:
        match = game.start(seed)
        play(match, *texts)
        found[match.state.row[-1]] += 1
    return found


@pytest.mark.parametrize("lay", WAYS)
@pytest.mark.parametrize("known", [0, 1])
def test_the_copy_that_others_know_of_is_played_first(lay, known):
    game = game_of(take_the_row("hand"), draw, lay, row=[known], top=[1 - known])
    assert laid(game, "lay ace", seeds=range(20)) == {known: 20}


@pytest.mark.parametrize("lay", WAYS)
@pytest.mark.parametrize("second", ["ace", "two"])
def test_either_copy_is_as_likely_whether_or_not_the_other_was_kept(lay, second):
    keep = bc.Pick("pack", to="hand", rest="bin", count=2, sealed=True)
    game = game_of(take_the_row("pack"), keep, lay, row=[0, 1, 3])
    counts = laid(game, "pick ace", f"pick {second}", "lay ace")
    assert counts.keys() == {0, 1} and 75 <= counts[0] <= 125


def test_a_secret_discard_keeps_the_known_copy_in_hand():
    bin_one = bc.Pick("hand", to="bin", sealed=True)
    game = game_of(take_the_row("hand"), draw, bin_one, LayOne, row=[1], top=[0])
    assert laid(game, "pick ace", "lay ace", seeds=range(20)) == {1: 20}


@pytest.mark.parametrize("copy", [0, 1])
def test_samples_do_not_depend_on_which_copy_was_seen(copy):
    def lay(t, seat):
        t.move(copy, t.zone("hand", seat), t.state.row)

    match = game_of(take_the_row("hand"), draw, lay, LayOne, row=[0], top=[1]).start(0)
    held = Counter(CARDS[match.resample(0, n).state.players[1].hand[0]] for n in range(1100))
    # Eleven cards are unseen, and two of them are aces.
    assert 160 <= held["ace"] <= 240 and 440 <= held["two"] <= 560


def test_the_truth_always_fits_what_is_known():
    def stir(t, seat):
        hand, other = t.zone("hand", seat), t.zone("hand", 1 - seat)
        zones = [hand, other, t.state.deck, t.state.row, t.state.bin]
        source, target = t.rng.sample(zones, 2)
        if source:
            match t.rng.randrange(5):
                case 0:
                    t.draw(source, target, 2)
                case 1:
                    t.move(t.rng.choice(source), source, target, shown=True)
                case 2:
                    t.show(t.rng.choice(source), source, to=seat)
                case 3:
                    t.reveal(source)
                    t.conceal(source)
                case 4:
                    t.pass_around([hand, other])

    wait = bc.Pick("row", optional=True)
    game = game_of(bc.Repeat(25, "time", stir, wait), row=[0, 3, 4, 8], order=(0, 1))
    for seed in range(60):
        match = game.start(seed)
        while not match.over:
            assert contradicted(match) is None
            for viewer in 0, 1, None:
                assert match.resample(viewer, seed).view(viewer) == match.view(viewer)
            match.playout(seed, max_steps=1)


def test_the_kit_passes_such_a_game():
    keep = bc.Pick("pack", to="hand", rest="bin", count=2, sealed=True)
    steps = take_the_row("pack"), draw, keep, draw, LayOne, LayOne
    check_game(game_of(*steps, row=[0, 1, 3, 4], order=(1, 0)), games=3)
