"""The gallery's game of hidden fleets. benches/ counts the shots that `greedy` needs."""

import sys
from collections import Counter
from itertools import product
from math import sqrt
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.bots import BotSpec, Turn
from boardcore.grid import Grid
from boardcore.interaction import Screen
from boardcore.testing import play

GAME = bc.load(Path(__file__).parents[2] / "docs/examples/salvo.py")
SHIPS = sys.modules[type(GAME).__module__].SHIPS
IN_ROWS = [f"moor at 0,{y},0" for y in range(0, 10, 2) for _ in range(2)]


class Pond(type(GAME)):
    ships = ("brig", "yawl")

    def prepare(self):
        self.sea = Grid(4, 3)


POND = Pond()


def after(shots, seed):
    match, rng = GAME.start(seed), bc.Rng(seed)
    for _ in range(2 * (len(GAME.ships) + shots)):
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    return match


def fired_at(match, *cells):
    """Seat 0 fires at these, and seat 1 back at the same."""
    play(match, *(f"fire at {cell}" for cell in cells for _ in range(2)))
    return match


def berths(sea, ship):
    """Worked out apart from the grid's own placements."""
    steps = range(len(SHIPS[ship]))
    lines = (
        {(x + dx * n, y + dy * n) for n in steps} for x, y in sea.all for dx, dy in ((1, 0), (0, 1))
    )
    return [frozenset(line) for line in lines if line <= set(sea.all)]


def fits(hulls, seen):
    cells = [cell for hull in hulls for cell in hull]
    return (
        len(cells) == len(set(cells))
        and set(seen.hits) <= set(cells)
        and set(cells).isdisjoint(seen.misses | seen.wrecks)
        and not any(hull <= set(seen.hits) for hull in hulls)
    )


def hulls_of(player):
    return tuple(frozenset(player.fleet.where(ship)) for ship in player.afloat)


def test_a_thousand_samples_after_thirty_shots_are_all_legal():
    allowed, fleets = {ship: set(berths(GAME.sea, ship)) for ship in SHIPS}, set()
    matches = [after(30, seed) for seed in range(20)]
    assert any(match.state.players[1].wrecks for match in matches)
    for match, seed in product(matches, range(50)):
        seen, guess = match.state.players[1], match.resample(0, seed).state.players[1]
        hulls = hulls_of(guess)
        assert fits(hulls, seen) and len(guess.fleet) == sum(map(len, hulls))
        assert all(hull in allowed[ship] for ship, hull in zip(seen.afloat, hulls, strict=True))
        fleets.add(hulls)
    assert len(fleets) > 900


@pytest.mark.parametrize("shots", [(), ("1,0", "3,2"), ("1,0", "0,2", "1,2")])
def test_samples_are_uniform_on_a_small_sea(shots):
    match = POND.start(0)
    play(match, *["moor at 0,0,0"] * 2, *["moor at 0,2,0"] * 2)
    seen = fired_at(match, *shots).state.players[1]
    every = product(*(berths(POND.sea, ship) for ship in seen.afloat))
    possible = {hulls for hulls in every if fits(hulls, seen)}
    each = max(20, 600 // len(possible))
    samples = (match.resample(0, seed) for seed in range(each * len(possible)))
    found = Counter(hulls_of(sample.state.players[1]) for sample in samples)
    assert set(found) == possible and len(possible) > 1
    chi_squared, freedom = sum((n - each) ** 2 / each for n in found.values()), len(possible) - 1
    assert chi_squared < freedom + 4 * sqrt(2 * freedom)


def test_shots_are_called_and_the_last_ship_ends_the_game():
    match = GAME.start(0)
    play(match, *IN_ROWS)
    fired_at(match, "9,9", "0,8", "1,8")
    log = [line.text for line in Screen.of(match, None, names=["Ann", "Bo"]).log]
    assert log[:2] == ["Ann: fire at 9,9", "A miss"]
    assert log[-3:] == ["Bo: fire at 1,8", "A hit", "Ann's yawl sinks"]
    with pytest.raises(bc.IllegalAction, match="already"):
        play(match, "fire at 0,8")
    *cells, last = (f"{x},{y}" for x, y in match.state.players[1].fleet)
    play(fired_at(match, *cells), f"fire at {last}")
    assert (match.result.scores, match.result.winners) == ((17, 16), (0,))


def test_only_its_owner_sees_a_fleet_on_a_screen_or_in_an_observation():
    match, encoder = after(20, 1), Encoder(GAME, observation="relative compact memory traits")
    twin = match.resample(0, 1)
    assert Screen.of(twin, 0) == Screen.of(match, 0)
    assert (encoder.observe(twin, 0) == encoder.observe(match, 0)).all()
    assert Screen.of(twin, 1).picture != Screen.of(match, 1).picture
    planes = dict(
        zip(encoder.plane_names, encoder.split(encoder.observe(match, 1))[0], strict=True)
    )
    own, rival = match.state.players[1], match.state.players[0]
    for name, cells in {
        "value(state.players[+0].fleet)": own.fleet.cells,
        "state.players[+1].hits": rival.hits,
        "state.players[+1].misses": rival.misses,
    }.items():
        assert {(x, y) for y, x in zip(*planes[name].nonzero(), strict=True)} == set(cells)


@pytest.mark.parametrize("seed", range(5))
def test_greedy_fires_at_the_likeliest_cell(seed):
    match = GAME.start(0)
    play(match, *IN_ROWS)
    fired_at(match, "0,2", "1,2")
    assert str(BotSpec("greedy")().choose(Turn(match, 0, bc.Rng(seed)))) == "fire at 2,2"
