"""Random rules must play as Python's own coroutines do, through any copy at each wait."""

import json
import random

import pytest

import boardcore as bc
from boardcore.engine.play.match import from_table
from boardcore.engine.saves import snapshot
from tests.engine.waiting.random_rules import program

MOST_WAITS = 40


class Asked:
    def __init__(self, options, together):
        self.options, self.together = options, together

    def __await__(self):
        answers = yield self.options
        return answers if self.together else answers.popitem()[1]


class PlainTable:
    def __init__(self, state):
        self.state = state

    def ask(self, seat, options):
        return Asked({seat: list(options)}, False)

    def ask_all(self, seats, options):
        return Asked({seat: list(options(seat)) for seat in seats}, True)


def through_a_snapshot(match):
    """As a save opens, less the games that it plays on to test the snapshot."""
    data = json.loads(json.dumps(json.loads(match.to_json())["snapshot"], sort_keys=True))
    read = match.game._wire.read(data, snapshot.Snapshot)
    return from_table(snapshot._Reader(match.game, read).table())


def waits_that_agree(seed, folder):
    path = folder / f"rules{seed}.py"
    path.write_text(program(seed))
    game, rng = bc.load(path), random.Random(seed)
    table, match, answers = PlainTable(game.setup(None)), game.start(0), None
    coroutine = game.play(table)
    for waits in range(MOST_WAITS):
        try:
            options = coroutine.send(answers)
        except StopIteration:
            assert match.over
            assert (match.state.units, match.state.trail) == (table.state.units, table.state.trail)
            return waits
        originals = [match, match.clone(), through_a_snapshot(match.clone())]
        match = through_a_snapshot(originals[1]).clone().resample(waits % 2, waits)
        assert {seat: list(match.actions(seat)) for seat in match.to_act} == options
        assert (match.state.units, match.state.trail) == (table.state.units, table.state.trail)
        answers = {seat: rng.choice(offered) for seat, offered in options.items()}
        for seat, action in answers.items():
            for original in originals:  # which must leave the copy as it is
                original.play(seat, options[seat][0])
            match.play(seat, action)
    coroutine.close()
    return MOST_WAITS


def test_random_rules_agree_with_coroutines(tmp_path):
    assert sum(waits_that_agree(seed, tmp_path) for seed in range(15)) > 150


@pytest.mark.slow
def test_many_more_random_rules_agree_with_coroutines(tmp_path):
    assert sum(waits_that_agree(seed, tmp_path) for seed in range(15, 120)) > 1000
