"""The rules of the gallery's trading game."""

import sys
from pathlib import Path

import pytest

import boardcore as bc
from boardcore.testing import Position, play

GAME = bc.load(Path(__file__).parents[2] / "docs/examples/settlers.py", 3)
rules = sys.modules[type(GAME).__module__]
MAP = rules.MAP


def walked(state, seat):
    """The longest road, by trying every walk from every corner."""
    rivals = [player for other, player in enumerate(state.players) if other != seat]
    walls = {corner for player in rivals for corner in (*player.farms, *player.halls)}
    ends = {side: set(MAP.ends(side)) for side in state.players[seat].roads}

    def longest(corner, used):
        if used and corner in walls:
            return 0
        onward = [side for side in ends if side not in used and corner in ends[side]]
        walks = (1 + longest((ends[side] - {corner}).pop(), used | {side}) for side in onward)
        return max(walks, default=0)

    return max((longest(corner, set()) for corner in set().union(*ends.values())), default=0)


def test_road_lengths_agree_with_brute_force():
    """Roads are grown at random, with loops and forks, and rivals' farms are strewn on them."""
    rng, lengths, cut = bc.Rng(0), set(), 0
    for _ in range(150):
        state = GAME.setup(rng)
        me, rival, _ = state.players
        me.farms |= rng.choice(MAP.all_places)
        for _ in range(rng.randint(1, 15)):
            me.roads |= rng.choice(rules.open_sides(state, 0))
        whole = rules.road_length(state, 0)
        assert whole == walked(state, 0)
        rival.farms |= rng.choice(MAP.ends(me.roads) - me.farms)
        assert rules.road_length(state, 0) == walked(state, 0)
        cut += walked(state, 0) < whole
        lengths.add(whole)
    assert cut > 30 and len(lengths) >= 10


@pytest.mark.slow
def test_random_games_end_and_the_best_road_is_the_longest():
    won = 0
    for seed in range(10):
        match = GAME.start(seed)
        while not match.over:
            match.playout(seed + len(match.history), max_steps=300)
            lengths = [walked(match.state, seat) for seat in range(3)]
            best = match.state.best_road
            if best is None:
                assert max(lengths) < 5 or lengths.count(max(lengths)) > 1
            else:
                assert lengths[best] == max(lengths) >= 5
        won += match.state.winner is not None and match.result.scores[match.state.winner] >= 10
    assert won >= 8


def test_the_last_round_ends_a_game_that_nobody_wins():
    match = bc.load(type(GAME), rounds=2).start(0)
    result = match.playout(0)
    assert match.state.winner is None
    assert {result.scores[seat] for seat in result.winners} == {max(result.scores)}


def test_the_island_is_fair():
    moors = set()
    for seed in range(150):
        state = GAME.setup(bc.Rng(seed))
        hot = state.numbers.where(lambda number: number in (6, 8))
        assert all(len(MAP.cells_beside(side) & hot) < 2 for side in MAP.sides(hot))
        assert state.wolf not in state.lands.cells
        assert len(MAP.places().union(*state.wharves.values())) == 18
        moors.add(state.wolf)
    assert len(moors) == 19


@pytest.mark.parametrize(
    ("before", "counts", "after"),
    [(None, [4, 4, 2], None), (None, [5, 4, 2], 0), (1, [6, 6, 2], 1), (2, [6, 6, 5], None)],
)
def test_who_holds_a_prize(before, counts, after):
    assert rules.holder(before, counts, least=5) == after


def arranged(*hands, card=None, seed=0):
    position = Position(GAME, seed)
    state = position.state
    for player, hand in zip(state.players, hands, strict=False):
        player.goods = dict(hand)
        for good, count in hand.items():
            state.bank[good] -= count
    if card:
        position.put(state.players[0].cards, card)
    return position


def rolled(number, arrange):
    """A match in which seat 0 has just rolled this number."""
    for seed in range(1000):
        match = arrange(seed).start("round")
        play(match, "roll")
        if sum(match.state.dice) == number:
            return match
    raise AssertionError(f"no seed rolls {number}")


def goods(match, seat):
    return {good: count for good, count in match.state.players[seat].goods.items() if count}


@pytest.mark.parametrize(
    ("in_bank", "rival_too", "wolf", "gains"),
    [
        (19, True, False, [2, 1]),
        (19, True, True, [0, 0]),
        (2, True, False, [0, 0]),
        (1, False, False, [1, 0]),
    ],
)
def test_a_harvest(in_bank, rival_too, wolf, gains):
    def arrange(seed):
        position = arranged({}, {}, dict.fromkeys(rules.GOODS, 19 - in_bank), seed=seed)
        state, land = position.state, position.state.numbers.where(2)[0]
        state.players[0].halls |= MAP.corners(land)[0]
        if rival_too:
            state.players[1].farms |= MAP.corners(land)[-1]
        if wolf:
            state.wolf = land
        return position

    match = rolled(2, arrange)
    assert [sum(goods(match, seat).values()) for seat in (0, 1)] == gains


def test_a_seven_costs_large_hands_half_and_the_wolf_steals():
    def arrange(seed):
        position = arranged({"clay": 7}, {"iron": 9}, {"oats": 8}, seed=seed)
        position.state.players[1].farms |= MAP.corners((0, 0))[0]
        position.state.wolf = (2, 0)
        return position

    match = rolled(7, arrange)
    assert match.to_act == (1, 2)
    play(match, *["discard iron"] * 4, *["discard oats"] * 4, "send the wolf to 0,0")
    hands = [goods(match, seat) for seat in range(3)]
    assert hands == [{"clay": 7, "iron": 1}, {"iron": 4}, {"oats": 4}]


@pytest.mark.parametrize(("wharf", "count"), [("iron", 4), ("any", 3), ("clay", 2)])
def test_a_wharf_lowers_the_banks_price(wharf, count):
    def arrange(seed):
        position = arranged({"clay": 4}, seed=seed)
        position.state.players[0].farms |= position.state.wharves[wharf][0]
        position.state.numbers = type(position.state.numbers)(rules.ISLAND)
        return position

    match = rolled(8, arrange)
    assert {a.count for a in match.actions(0) if isinstance(a, rules.Sell)} == {count}
    play(match, f"sell {count} clay for oats")
    held = match.state.players[0].goods
    assert (held["clay"], held["oats"]) == (4 - count, 1)


def test_players_trade_and_have_two_offers_a_turn():
    match = rolled(8, lambda seed: arranged({"clay": 3}, {"iron": 1}, {"iron": 2}, seed=seed))
    play(match, "make an offer", "offer clay", "offer clay", "ask for iron", "done")
    play(match, "accept", "accept", "trade with 2", "make an offer", "pass")
    hands = [goods(match, seat) for seat in range(3)]
    assert hands == [{"clay": 1, "iron": 1}, {"iron": 1}, {"clay": 2, "iron": 1}]
    assert list(map(str, match.actions(0))) == ["done"]


def test_a_levy_takes_all_and_no_sample_leaves_a_rival_any():
    hands = {}, {"iron": 2, "oats": 1}, {"iron": 1, "flax": 3}
    match = arranged(*hands, card="levy").start("round")
    play(match, "play levy", "demand iron")
    assert goods(match, 0) == {"iron": 3}
    for seed in range(20):
        assert [p.goods["iron"] for p in match.resample(1, seed).state.players] == [3, 0, 0]


def test_one_card_a_turn_and_none_that_is_new():
    def arrange(seed):
        position = arranged(rules.CARD, card="windfall", seed=seed)
        position.put(position.state.players[0].cards, "levy")
        position.put(position.state.deck, "surveyor")
        return position

    def plays():
        return {action.card for action in match.actions(0) if isinstance(action, rules.Play)}

    match = rolled(8, arrange)
    play(match, "buy a card")
    assert plays() == {"windfall", "levy"}
    play(match, "play windfall", "take clay", "take clay")
    assert goods(match, 0) == {"clay": 2} and not plays()
    play(match, "done")
    while match.to_act != (0,):
        match.playout(len(match.history), max_steps=1)
    assert plays() == {"levy", "surveyor"}


def test_a_third_hunter_can_win_the_game_before_the_roll():
    position = arranged(card="hunter")
    me = position.state.players[0]
    position.put(me.played, "hunter", "hunter")
    me.halls |= MAP.all_places[0]
    me.farms |= MAP.places(list(MAP.all_places)[10:20:2])
    position.put(me.cards, "relic")
    position.state.wolf = (2, 0)
    match = position.start("round")
    play(match, "play hunter", "send the wolf to 0,0")
    assert match.result.winners == (0,) and match.result.scores[0] == 10 and not match.state.dice
