"""Random games of both bundled plugins. BOARDCORE_GAMES=1000 plays that many at each count."""

import os

import jsonschema
import msgspec
import pytest

import boardcore as bc
from boardcore.testing import check_game, check_play, check_saves, check_secrecy, check_seeds

GAMES = int(os.environ.get("BOARDCORE_GAMES", "20"))
NAMES = ["isle_of_cats", "wild_serengeti"]


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("name", NAMES)
def test_games_end_with_every_component_accounted_for(name, players):
    game = bc.load(name, players)
    for seed in range(GAMES):
        result = check_play(game, seed).result
        assert result.scores == tuple(sum(lines.values()) for lines in result.breakdown)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_every_kind_of_isle_card_gets_played(players):
    game, rng = bc.load("isle_of_cats", players), bc.Rng(0)
    unplayed = {card.name for card in game.cards.values()}
    for seed in range(1000):
        match = game.start(seed)
        while not match.over:
            match.play(match.to_act[0], rng.choice(match.actions(match.to_act[0])))
        for event in match.events(0):
            if isinstance(event, bc.Moved) and event.target.endswith(
                ("played", "lessons", "committed")
            ):
                cards = [n for n in event.items or () if not event.target.startswith("sister")]
                unplayed -= {game.cards[number].name for number in cards}
        if not unplayed:
            break
    assert not unplayed


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_the_conformance_kit_passes(name, players):
    checked = check_game(name, players=players, games=1)
    assert len(checked.settings) > 1
    assert not checked.skipped


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_a_match_saved_and_restored_at_every_decision_ends_the_same(name):
    check_saves(bc.load(name, 2), seed=1)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_seeds_repeat_across_processes(name):
    check_seeds(bc.load(name, 3), [0, 2**100])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_secrets_stay_secret(name):
    check_secrecy(bc.load(name, 3), seed=2)


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize("name", NAMES)
def test_views_events_and_actions_follow_the_schema(name, players):
    game = bc.load(name, players)
    end = check_play(game, 0)
    valid = {k: jsonschema.Draft202012Validator(v).validate for k, v in game.schema().items()}

    def as_json(value):
        return msgspec.json.decode(msgspec.json.encode(value))

    for length in (1, 40, len(end.history) // 2, len(end.history)):
        valid["view"](as_json(end.rewound(length).view(0)))
    for event in {type(event): event for event in end.events(0)}.values():
        valid["event"](as_json(event))
    for action in {type(action): action for _, action in end.history}.values():
        valid["action"](as_json(action))
    with pytest.raises(jsonschema.ValidationError):
        valid["view"](as_json(end.view(0)) | {"state": {}})
