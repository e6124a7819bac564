"""The network's arithmetic, and what it is told of a position."""

from array import array
from itertools import pairwise

import pytest

import boardcore as bc
from boardcore.bots.learned.inputs import family_of, inputs_of
from boardcore.bots.learned.network import WIDTH, Fitter, InputReader, Network
from tests.bots.playing import play

CLOCK = 1


def random_network(rng):
    table = array("f", [(rng.random() - 0.5) / 2 for _ in range(4 * WIDTH)])
    table[CLOCK] = 0.5
    return table


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_agrees_with_finite_differences(seed):
    amounts, target, left = {"a": 0.7, "c": -0.4}, 0.3, 0.8
    table = random_network(bc.Rng(seed))

    def loss(table):
        network = Network("abc", table.tobytes())
        clock = table[CLOCK] + sum(
            n * table[WIDTH * network.rows[k] + CLOCK] for k, n in amounts.items()
        )
        return ((network.value(b"", amounts) - target) ** 2 + (clock - left) ** 2) / 2

    fitter = Fitter(Network("abc", table.tobytes()))
    fitter.note(fitter.network.position(amounts), target, left)
    slopes = array("f", fitter.slope.to_bytes())
    for at, slope in enumerate(slopes):
        up, down = array("f", table), array("f", table)
        up[at] += 1e-4
        down[at] -= 1e-4
        assert slope == pytest.approx((loss(up) - loss(down)) / (up[at] - down[at]), abs=1e-3)
    assert sum(abs(slope) > 0.01 for slope in slopes) > 20


def surveyed(names, amounts, rng):
    fitter = Fitter(Network(names))
    positions = [fitter.network.position(each) for each in amounts]
    fitter.survey(positions, list(names))
    fitter.scatter(rng)
    return fitter, positions


def test_it_learns_what_no_sum_could_say_whatever_the_units():
    rng = bc.Rng(0)
    corners = [(a, b) for a in (0, 1) for b in (0, 1)]
    fitter, positions = surveyed("ab", [{"a": a, "b": 1000 + 50 * b} for a, b in corners], rng)
    assert [fitter.network.value(each) for each in positions] == [0, 0, 0, 0]
    examples = [(each, a ^ b, 0.5) for each, (a, b) in zip(positions, corners, strict=True)]
    fitter.fit(rng.shuffled(examples * 8000), 1, 0)
    assert [fitter.network.value(each) for each in positions] == pytest.approx(
        [0, 1, 1, 0], abs=0.05
    )


def test_the_targets_are_discounted_lambda_returns():
    table = array("f", bytes(4 * WIDTH))
    table[0] = 1  # every position is thought to have 2 more points to come
    fitter = Fitter(Network([], table.tobytes(), 2))
    examples = fitter.examples([b"", b""], [0, 1], 7, memory=0.25, patience=0.5)
    assert [(2 * target, left) for _, target, left in examples] == [
        (6, 0.5),
        (1 + 0.5 * (0.25 * 6 + 0.75 * 2), 1),
    ]


def told(match, seat):
    inputs = inputs_of(match.game)
    position = InputReader(inputs, array("i", range(1, len(inputs.names) + 1))).position(
        match, seat
    )
    rows, amounts = array("i", position)[::2], array("f", position)[1::2]
    return {inputs.names[row - 1]: amount for row, amount in zip(rows, amounts, strict=True)}


def test_a_seats_cards_are_summed_over_its_zones_seen_or_not():
    match = bc.load("docs/examples/deck_builder.py").start(0)
    for seat in 0, 1:
        inputs = told(match, seat)
        held = [inputs[f"held[+0].cards{what}"] for what in ("=penny", "=hut", ".coins")]
        assert held == pytest.approx([7, 3, 7])
        assert inputs["held[+1].cards=penny"] + inputs["held[+1].cards=hut"] == pytest.approx(10)


def test_a_planes_cells_are_inputs_and_so_is_their_count():
    game = bc.load("docs/examples/four_in_a_row.py")
    inputs = told(play(game, 0, "random", until=lambda match: len(match.history) == 5), 0)
    counts = {name: n for name, n in inputs.items() if name.startswith("count(")}
    cells = [name for name in inputs if name.startswith("cell(")]
    assert sorted(counts.values()) == [2, 3] and len(cells) == 5
    assert all(family_of(a) == family_of(b) for a, b in pairwise(cells))


@pytest.mark.parametrize("name", ["fireworks", "hearts", "settlers"])
def test_nothing_hidden_reaches_the_network(name):
    game = bc.load(f"docs/examples/{name}.py")
    match = play(
        game, 1, "random", until=lambda match: len(match.history) >= 3 * game.players**2 // 2
    )
    twin = match.resample(0, seed=1)
    assert twin.state != match.state and told(twin, 0) == told(match, 0)
