"""Between rounds, the end, specialists and the solo game."""

import gzip
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import play
from boardcore_wild_serengeti.rules.between_rounds import award_points
from tests.plugins.wild_serengeti.tables import (
    animal,
    arrange,
    gallery,
    holds,
    ids,
    options,
    serengeti,
    start,
    where,
)


def before(round, players=2, **settings):
    return arrange(players, round=round - 1, **settings)


def between(position):
    return start(position, "between rounds")


def keep_one_each(match):
    for seat in match.to_act:
        match.play(seat, match.actions(seat)[0])
        match.play(seat, bc.DONE)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("round", [2, 3, 4, 5, 6])
def test_brown_cells_migrate_before_rounds_four_to_six_and_blue_with_four(round, players):
    position = before(round, players)
    card = position.game.migrations[position.state.migrations[-1]]
    animal(position, "lion", card.brown[0])
    animal(position, "zebra", card.blue[0])
    animal(position, "rhino", (~card.brown - card.blue)[0])
    match = between(position)
    stayed = [bool(where(match, species)) for species in ("lion", "zebra", "rhino")]
    assert stayed == [round < 4, round < 4 or players < 4, True]


@pytest.mark.parametrize(
    ("counts", "points"),
    [
        ([3, 2, 1], [6, 2, 0]),
        ([3, 3, 2, 1], [6, 6, 2, 0]),
        ([1, 4, 1], [1, 8, 1]),
        ([2, 2], [4, 4]),
        ([0, 0], [0, 0]),
        ([5], [10]),
    ],
)
def test_award_ties(counts, points):
    assert award_points(counts) == points


@pytest.mark.parametrize(("round", "points"), [(3, [0, 0]), (4, [6, 2]), (5, [0, 0]), (6, [0, 4])])
def test_awards_count_slots_and_animal_icons_before_rounds_four_and_six(round, points):
    position = before(round)
    position.state.awards = ("lion", "zebra")
    gallery(position, 0, "pride")
    gallery(position, 1, "row")
    holds(position, 0, "ring")
    assert [player.award_points for player in between(position).state.players] == points


def test_the_market_is_replaced_and_all_choose_at_once_in_secret():
    position = before(2)
    old = list(position.state.market)
    match = between(position)
    assert (match.state.discards, len(match.state.market), match.to_act) == (old, 6, (0, 1))
    assert match.view(0).state.players[1].drawn == bc.Unseen(4)
    assert "done" not in options(match)


def test_one_scene_is_free_and_others_cost_a_coin_before_income():
    match = between(before(2, coins=1))
    play(match, *options(match, "keep")[:2])
    assert options(match) == ["done"]
    play(match, "done")
    keep_one_each(match)
    assert [(p.coins, len(p.scenes)) for p in match.state.players] == [(6, 2), (7, 1)]


def test_only_scenes_already_held_can_be_sold_to_pay():
    position = before(2, coins=0)
    holds(position, 0, "6", "7", "8")
    match = between(position)
    first, second, *_ = options(match, "keep")
    play(match, first)
    assert options(match) == ["done", "sell 6", "sell 7", "sell 8"]
    play(match, "sell 8")
    assert options(match) == ["sell 6", "sell 7"]
    assert len(match.view(1).state.players[0].scenes) == 3, "the sale is sealed too"
    play(match, "sell 6", second, "done")
    keep_one_each(match)
    player = match.state.players[0]
    assert (player.coins, len(player.scenes), ids(match, player.scenes)[0]) == (6, 3, "7")


def test_anyone_above_eight_then_discards_down():
    position = before(2)
    holds(position, 1, *map(str, range(6, 14)))
    match = between(position)
    keep_one_each(match)
    assert (match.to_act, match.state.players[1].coins) == ((1,), 6)
    play(match, "discard 6")
    assert (len(match.state.players[1].scenes), match.state.players[1].coins) == (8, 12)


@pytest.mark.parametrize(
    ("round", "settings", "coins"),
    [(2, {}, 6), (3, {}, 6), (4, {}, 7), (6, {}, 7), (4, {"income": "6,6,6,6,7,7"}, 6)],
)
def test_income_adds_to_what_is_carried_over_and_the_start_marker_passes(round, settings, coins):
    position = before(round, 3, coins=2, **settings)
    gallery(position, 0, "row", "ring")
    position.state.players[0].food = 2
    match = between(position)
    keep_one_each(match)
    player = match.state.players[0]
    assert (player.coins, player.food, player.sfx) == (2 + coins, 3, 1)
    assert (match.state.round, match.to_act) == (round, (1,))


def ended(position):
    match = start(position)
    play(match, *["pass"] * position.game.players)
    return match.result


@pytest.mark.parametrize(
    ("likes", "points"), [(0, 0), (1, 1), (4, 10), (9, 45), (10, 50), (12, 50)]
)
def test_the_final_score(likes, points):
    position = arrange(round=6, coins=0)
    gallery(position, 0, *[f"fan{n}" for n in range(likes)])
    position.state.players[0].scene_points, position.state.players[0].award_points = 20, 4
    lines = {"scenes": 20, "awards": 4, "likes": points, "specialist": 0}
    assert ended(position).breakdown[0] == lines


def test_ties_go_to_the_larger_gallery_and_are_then_shared():
    position = arrange(3, round=6, coins=0)
    assert ended(position).winners == (0, 1, 2)
    gallery(position, 1, "6")
    assert ended(position).winners == (1,)


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_the_solo_target_must_be_beaten(difficulty):
    position = arrange(1, round=6, coins=0, difficulty=difficulty)
    position.state.players[0].scene_points = position.game.target
    assert ended(position).winners == ()
    position.state.players[0].scene_points += 1
    assert ended(position).winners == (0,)


def test_two_specialists_are_dealt_and_one_kept_face_up():
    assert serengeti().start(0).state.specialists == []
    match = serengeti(specialists=True).start(0)
    while not options(match, "hire"):
        match.play(match.to_act[0], match.actions(match.to_act[0])[0])
    assert match.view(1).state.players[0].candidates == bc.Unseen(2)
    play(match, options(match)[0])
    play(match, options(match)[1])
    assert [len(list(p.specialist)) for p in match.view(None).state.players] == [1, 1]
    assert len(match.state.specialists) == 10


def hired(name, **settings):
    position = arrange(specialists=True, **settings)
    position.put(position.state.players[0].specialist, name)
    animal(position, "lion", (0, 1))
    animal(position, "zebra", (1, 1))
    return position


@pytest.mark.parametrize(
    ("name", "income"), [("producer", (13, 0, 0)), ("cook", (12, 1, 0)), ("editor", (12, 0, 1))]
)
def test_income_perks(name, income):
    match = between(hired(name))
    keep_one_each(match)
    player = match.state.players[0]
    assert (player.coins, player.food, player.sfx) == income


def test_the_hand_perk():
    position = hired("writer")
    holds(position, 0, *map(str, range(6, 15)))
    match = start(position)
    play(match, "use take closed-1", "take 0", "done", "done")
    assert (match.to_act, len(match.state.players[0].scenes)) == ((1,), 10)


def test_the_reach_perk():
    match = start(hired("driver"))
    play(match, "use move closed-1", "lift 0,1", "put 4,1")
    assert where(match, "lion") == {(4, 1)}


def test_the_waiver_perk():
    position = hired("lighting-artist")
    holds(position, 0, "pair")
    position.state.players[0].sfx = 1
    match = start(position)
    play(match, "complete pair")
    assert match.state.players[0].sfx == 1


def test_a_discovery_perk_and_a_group_goal():
    position = hired("tracker")
    gallery(position, 0, "pride", "pair")
    match = start(position)
    play(match, "use predators closed-1", "discover leopard at 5,5")
    assert match.state.players[0].food == 1
    assert match.game.score(match.state, 0)["specialist"] == 4


def test_a_scene_perk_and_a_type_goal():
    position = hired("drone-pilot")
    animal(position, "rhino", (6, 1))
    holds(position, 0, "row")
    match = start(position)
    play(match, "complete row")
    score = match.game.score(match.state, 0)
    assert (score["scenes"], score["specialist"]) == (6, 1)


def test_a_solo_save_keeps_the_target_that_it_was_played_for():
    path = Path(__file__).parents[2] / "saves/format1-rules1-serengeti-solo-finished.json.gz"
    game = bc.from_json(gzip.decompress(path.read_bytes())).game
    difficulty = game.options.difficulty
    assert game.target == {"easy": 130, "medium": 150, "hard": 170}[difficulty]
    assert bc.load("wild_serengeti", 1, difficulty=difficulty).target > game.target
