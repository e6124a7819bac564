"""Saves that release 1.1.0 wrote of `format_1_game` open as they were played."""

import json
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.engine.saves.document import continued
from boardcore.testing import play
from tests.engine.saves.format_1_game import Stacker

HERE = Path(__file__).parent
SAVE = (HERE / "format1-stacker-match.json").read_bytes()


def test_old_actions_keep_their_old_outcome_through_a_new_save():
    match = bc.from_json(SAVE, game=Stacker)
    for _ in range(2):
        assert (match.state.deck, match.state.row) == ([0, 2, 1, 3], [7, 6])
        match = bc.from_json(match.to_json(), game=Stacker)
    assert match.rewound(2).state.deck == [0, 2]


def test_an_action_played_since_is_played_as_today():
    match = bc.from_json(SAVE, game=Stacker).rewound(4)
    play(match, "pick silver", "pick gold")
    assert match.state.deck == [0, 2, 3, 1]
    assert bc.from_json(match.to_json(), game=Stacker).state == match.state
    match.undo()
    match.undo()
    assert match.state.deck == [0, 2]


def test_moves_that_followed_an_old_save_are_old_too():
    start = bc.load(Stacker).start(1)
    old = json.loads(start.to_json()) | {"format": 1}
    del old["early_actions"]
    match = continued(json.dumps(old), [(0, "pick silver"), (0, "pick gold")], Stacker)
    assert match.state.deck == [0, 2]


@pytest.mark.parametrize("name", ["match", "sample"])
def test_last_turns_and_a_pick_under_way_are_kept(name):
    match = bc.restore(HERE / f"format1-stacker-{name}.json", game=Stacker)
    assert match.view(0).phase == ("last turns",)
    play(match, "done")
    assert match.result.scores == (2,)


def test_save_leaves_a_good_file_rather_than_write_one_that_cannot_open(tmp_path):
    match, path = bc.from_json(SAVE, game=Stacker), tmp_path / "match.json"
    match.save(path)
    match.state.hand.reverse()
    with pytest.raises(bc.SaveError, match=r"was left as it is.* changed match\.state"):
        match.save(path)
    assert bc.restore(path, game=Stacker).state.hand == [4, 5]
