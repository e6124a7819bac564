"""Random play, for tests that look at many positions."""

from pathlib import Path

import pytest

import boardcore as bc

_FILES = sorted(Path(__file__).parents[2].glob("docs/examples/*.py"))
EXAMPLES = [
    pytest.param(path, marks=[pytest.mark.slow] if path.stem == "settlers" else [])
    for path in _FILES
    if "(bc.Game" in path.read_text()
]


def positions(game, seed=0):
    """Yield one match before each of its actions, and once more when it is over."""
    match, rng = game.start(seed), bc.Rng(seed, "test")
    while not match.over:
        yield match
        seat = match.to_act[0]
        match.play(seat, rng.choice(match.actions(seat)))
    yield match


def named(encoder, vector):
    """The features that are not zero, by name."""
    values = encoder.split(vector)[1].tolist()
    return {name: value for name, value in zip(encoder.feature_names, values, strict=True) if value}
