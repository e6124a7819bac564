"""Samples of the bundled games that 1.1.0 saved in mid-move, before their rules could wait.

Each comes with the decisions that were pending, the last of them open, and with how 1.1.0 played
on: its next prompts, how many options each had, every move to the end, and the scores.
"""

import gzip
import json
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import play
from boardcore_isle_of_cats import IsleOfCats
from boardcore_isle_of_cats.loading import old_saves as isle
from boardcore_wild_serengeti import WildSerengeti
from boardcore_wild_serengeti.loading import old_saves as serengeti

SAMPLES = json.loads(
    gzip.decompress(Path(__file__).with_name("1.1.0-samples.json.gz").read_bytes())
)
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda each: "/".join(each["pending"]))


class CorrectedIsle(IsleOfCats):
    version = IsleOfCats.version + 1


class CorrectedSerengeti(WildSerengeti):
    version = WildSerengeti.version + 1


REWORDED = {
    f"Put one of the {kind.replace(' ', '-')}s on an empty cell": (
        f"Discover a {kind}: put it on an empty cell"
    )
    for kind in ("herbivore", "large mammal", "predator", "scavenger")
}


def plays_on_as_it_did(match, sample):
    prompts, counts = [], []
    for move in sample["moves"]:
        prompts.append(match.question.prompt(match.game))
        counts.append(len(match.actions(match.to_act[0])))
        play(match, move)
    asked = [REWORDED.get(prompt, prompt) for prompt in sample["prompts"]]
    assert (prompts[: len(asked)], counts[: len(asked)]) == (asked, sample["counts"])
    assert list(match.result.scores) == sample["scores"]


def test_each_decision_that_became_a_wait_is_open_in_some_sample():
    rewritten = {*isle._ASKED_BY, *isle._RENAMED, *serengeti._ASKED_BY}
    assert rewritten <= {sample["pending"][-1] for sample in SAMPLES}
    assert max(len(sample["pending"]) for sample in SAMPLES) >= 4


@each_sample
def test_it_opens_with_its_history_and_plays_on(sample):
    match = bc.from_json(json.dumps(sample["save"]))
    assert [[seat, str(action)] for seat, action in match.history] == sample["save"]["actions"]
    plays_on_as_it_did(bc.from_json(match.to_json()), sample)


@pytest.mark.parametrize("game", [CorrectedIsle, CorrectedSerengeti])
def test_a_later_version_of_the_rules_opens_the_snapshot(game):
    ours = [sample for sample in SAMPLES if sample["save"]["game"] == game.name]
    for sample in sorted(ours, key=lambda sample: -len(sample["pending"]))[:3]:
        plays_on_as_it_did(bc.from_json(json.dumps(sample["save"]), game=game), sample)


def test_a_snapshot_of_today_needs_no_rearranging():
    for sample in SAMPLES[::5]:
        match = bc.from_json(json.dumps(sample["save"]))
        text = json.dumps(json.loads(match.to_json())["snapshot"])
        assert match.game.rearrange(json.loads(text)) == json.loads(text)
