"""Samples are even over the deals that fit what their seat knows."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise, permutations
from math import comb, sqrt
from statistics import fmean, stdev
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from tests.engine.toys import Speak, play_out


class Pile(Struct):
    cards: Annotated[list[int], bc.Hidden("cards")]


class Piles(Struct):
    piles: list[Pile]
    notes: list[str] = []


def dealt(contents, allowed):
    """A match in which everyone knows of each pile just that its cards are among some."""
    cards = {card for pile in contents for card in pile}

    def tell(t):
        for pile, may in zip(t.state.piles, allowed, strict=True):
            t.rule_out(pile.cards, cards - set(may))

    class Known(bc.Game):
        name, player_counts = "known", (2,)

        def setup(self, rng):
            return Piles([Pile(list(pile)) for pile in contents])

        def flow(self):
            return [tell, bc.EachPlayer(Speak)]

    return Known().start(0)


def samples(match, count):
    return [[pile.cards for pile in match.resample(0, seed).state.piles] for seed in range(count)]


def every_deal(cards, sizes, allowed):
    if not sizes:
        yield ()
        return
    for first in combinations([card for card in cards if card in allowed[0]], sizes[0]):
        rest = [card for card in cards if card not in first]
        yield from ((first, *deal) for deal in every_deal(rest, sizes[1:], allowed[1:]))


def assert_follows(found, chances):
    """A chi-squared test, at five standard deviations."""
    assert found.keys() <= chances.keys()
    each = found.total() / sum(chances.values())
    spread = sum(
        (found[key] - each * share) ** 2 / (each * share) for key, share in chances.items()
    )
    freedom = len(chances) - 1
    assert spread <= freedom + 5 * sqrt(2 * freedom) + 5


def assert_even(contents, allowed):
    cards = sorted(card for pile in contents for card in pile)
    deals = list(every_deal(cards, list(map(len, contents)), allowed))
    drawn = samples(dealt(contents, allowed), max(3000, 15 * len(deals)))
    found = Counter(tuple(tuple(sorted(pile)) for pile in deal) for deal in drawn)
    assert_follows(found, dict.fromkeys(deals, 1))


CASES = {
    "a void": ([[0, 1], [2, 3], [4, 5]], [range(6), range(6), range(3, 6)]),
    "nested": ([[0], [1, 2], [3, 4, 5]], [range(2), range(4), range(6)]),
    "overlapping": ([[0, 1], [2, 3], [4, 5]], [range(4), range(1, 5), range(2, 6)]),
    "a ring that no swap turns": ([[n] for n in range(3)], [[n, (n + 1) % 3] for n in range(3)]),
    "a long ring": ([[n] for n in range(30)], [[n, (n + 1) % 30] for n in range(30)]),
    "a band": ([[n] for n in range(8)], [range(n - 1, n + 2) for n in range(8)]),
    "none at home": ([[(n + 1) % 5] for n in range(5)], [set(range(5)) - {n} for n in range(5)]),
    "dead ends": ([[0], [1], [2], [3]], [[0, 1], [0, 1], [1, 2, 3], [0, 2, 3]]),
}


@pytest.mark.parametrize("case", CASES)
def test_against_full_enumeration(case):
    assert_even(*CASES[case])


@pytest.mark.parametrize("seed", range(25))
def test_random_constraints_against_full_enumeration(seed):
    rng = bc.Rng(seed)
    cuts = [0, *sorted(rng.sample(range(1, 8), rng.randint(2, 4))), 8]
    contents = [range(a, b) for a, b in pairwise(cuts)]
    assert_even(contents, [{*pile, *rng.sample(range(8), 4)} for pile in contents])


@pytest.mark.parametrize("size", [13, 100])
def test_large_piles_in_a_ring_across_word_boundaries(size):
    """Each pile keeps equally many of its own, k, in comb(size, k) ** 3 ways."""
    groups = [range(n * size, (n + 1) * size) for n in range(3)]
    match = dealt(groups, [[*groups[n], *groups[n - 1]] for n in range(3)])
    low, high = size // 2 - 3, size // 2 + 4

    def clipped(kept):
        return min(max(kept, low + 1), high - 1)

    chances = Counter()
    for kept in range(size + 1):
        chances[clipped(kept)] += comb(size, kept) ** 3
    found = Counter(clipped(sum(c < size for c in deal[0])) for deal in samples(match, 3000))
    assert_follows(found, chances)


def test_the_order_within_a_zone_is_even_too():
    contents, allowed = [[0, 1, 2], [3], [4]], [range(4), [2, 3, 4], [0, 4]]
    orders = [o for o in permutations(range(5)) if 4 not in o[:3] and o[3] > 1 and o[4] in (0, 4)]
    found = Counter((*a, *b, *c) for a, b, c in samples(dealt(contents, allowed), 4000))
    assert_follows(found, dict.fromkeys(orders, 1))


def test_equal_copies_count_one_by_one():
    found = Counter(deal[0][0] for deal in samples(dealt([[7], [7, 7, 8]], [[7, 8]] * 2), 2000))
    assert_follows(found, {7: 3, 8: 1})


def test_items_that_fit_nowhere_are_blamed_on_the_rules():
    match = dealt(*CASES["overlapping"])
    match.state.piles[0].cards.append(match.state.piles[2].cards.pop())
    match.state.piles[0].cards += match.state.piles[1].cards
    match.state.piles[1].cards.clear()
    with pytest.raises(bc.RulesError, match="moved without the Table"):
        match.resample(0, 0)


@pytest.mark.parametrize(
    ("name", "count", "marked"),
    [
        ("isle_of_cats", "day", lambda game, card: game.cards[card].type == "lesson"),
        ("wild_serengeti", "round", lambda game, scene: game.scenes[scene].type == "line"),
    ],
)
def test_zones_that_a_seat_cannot_tell_apart_are_dealt_alike(name, count, marked):
    game = bc.load(name, 4)
    end = play_out(game.start(3))
    stages = map(end.rewound, range(len(end.history)))
    match = next(m for m in stages if m.view(0).counts.get(count) == 3 and len(m.to_act) == 4)
    shares = defaultdict(list)
    for seed in range(2000):
        state = match.resample(0, seed).state
        packs = [p.pack if name == "isle_of_cats" else p.drawn for p in state.players[1:]]
        for number, zone in enumerate([*packs, state.deck]):
            shares[number].append(fmean(marked(game, item) for item in zone))
    for one, other in combinations(shares.values(), 2):
        gaps = [a - b for a, b in zip(one, other, strict=True)]
        assert abs(fmean(gaps)) < 4 * stdev(gaps) / sqrt(len(gaps))
