"""The game that a seed gives, in every mode. scripts/make_signatures.py describes the lines."""

import pytest
from make_signatures import ROOT, game_of, pinned, recorded, signature_of
from msgspec.structs import asdict

import boardcore as bc
from boardcore.engine.inspection import start_as_format_1
from boardcore.testing.kit import settings_of
from boardcore.testing.walk import MAX_ACTIONS

TODAY = pinned()
RELEASED = pinned(ROOT / "tests/released/signatures-1.1.0.txt")


@pytest.mark.parametrize("setting", TODAY)
def test_seeded_games_are_the_pinned_ones(setting):
    assert signature_of(setting) == TODAY[setting], (
        "If the change is meant, describe it in CHANGELOG.md and run scripts/make_signatures.py"
    )


@pytest.mark.parametrize("setting", RELEASED)
def test_played_as_format_1_they_are_those_of_release_1_1_0(setting, monkeypatch):
    """That release's saves, rows and stores rest on this, so its file is never rewritten."""
    monkeypatch.setattr(
        bc.Game, "start", lambda game, seed: start_as_format_1(game, seed, MAX_ACTIONS)
    )
    by_default = setting.startswith("isle_of_cats") and "anytime_windows" not in setting
    then = f"{setting} anytime_windows=phases" if by_default else setting
    assert signature_of(then) == RELEASED[setting]


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_every_player_count_and_option_value_is_pinned(name):
    def values(games):
        return {
            pair for g in games for pair in [("players", g.players), *asdict(g.options).items()]
        }

    games = [game_of(setting) for setting in TODAY if setting.startswith(name)]
    assert values(settings_of(name, None, {})) <= values(games)


def test_serengetis_solo_difficulties_are_told_apart():
    settings = [setting for setting in TODAY if "recorded" in setting]
    assert len({TODAY[setting] for setting in settings}) == len(settings) == 3
    for setting, target in zip(settings, (130, 150, 170), strict=True):
        won = {m.result.scores[0]: bool(m.result.winners) for m in recorded(game_of(setting))}
        assert (won[target], won[target + 1]) == (False, True)
