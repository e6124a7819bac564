"""Samples against a full enumeration, over seeded random histories on small pools."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import sqrt
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc

POOLS = {"distinct": "abcdef", "equal": "aaabbc", "alike": "aaabbc"}
ZONES = ("deck", "one", "two", "own", "table")
SEEN = ("own", "table")
SAMPLES = 1500


class State(Struct):
    deck: Annotated[list[int | str], bc.Hidden("cards")]
    one: Annotated[list[int | str], bc.Hidden("cards", seen_by=1)] = []
    two: Annotated[list[int | str], bc.Hidden("cards", seen_by=2)] = []
    own: Annotated[list[int | str], bc.Hidden("cards", seen_by=0)] = []
    table: Annotated[list[int | str], bc.Public("cards")] = []


class Enumeration:
    """Every way that the labels could lie, with its chance, as seat 0 learns more."""

    def __init__(self, labels):
        self.worlds = Counter(("".join(deck), "", "", "", "") for deck in permutations(labels))

    def keep(self, zone, test):
        index = ZONES.index(zone)
        self.worlds = Counter({w: chance for w, chance in self.worlds.items() if test(w[index])})

    def move(self, source, target, places, at=None):
        """`places` gives those in the source that the item may have come from."""
        worlds, start, end = Counter(), ZONES.index(source), ZONES.index(target)
        for world, chance in self.worlds.items():
            for place in places(world[start]):
                zones, label = list(world), world[start][place]
                zones[start] = world[start][:place] + world[start][place + 1 :]
                zones[end] = label + world[end] if at == 0 else world[end] + label
                worlds[in_hand_order(zones)] += chance
        self.worlds = worlds

    def shuffle(self):
        worlds = Counter()
        for (deck, *others), chance in self.worlds.items():
            for order in permutations(deck):
                worlds["".join(order), *others] += chance
        self.worlds = worlds


def in_hand_order(zones):
    return zones[0], *["".join(sorted(zone)) for zone in zones[1:]]


def first_place(name, zone):
    return [zone.index(name)] if name in zone else []


def one_step(t, rng, truth, label):
    """Do something that the table allows now, and tell the enumeration what seat 0 saw of it."""
    kind = rng.choice(["draw"] * 3 + ["steal"] * 4 + ["play", "show", "ask", "ask", "look", "mix"])
    source = "deck" if kind in ("draw", "look", "mix") else rng.choice(ZONES[1:])
    target = rng.choice([zone for zone in (*ZONES, "one", "two") if zone != source])
    start, end = t.zone(source), t.zone(target)
    if not start:
        return
    seen, at = source in SEEN or target in SEEN, rng.choice([None, 0])
    if kind == "draw":
        name = label(t.draw(start, end)[0])
        truth.move(source, target, lambda z: [len(z) - 1] if not seen or z[-1] == name else [])
    elif kind == "steal" and target != "deck":
        t.move(item := t.rng.choice(start), start, end)
        name = label(item)
        truth.move(source, target, lambda z: [n for n, c in enumerate(z) if not seen or c == name])
    elif kind in ("steal", "play"):
        name = label(rng.choice(start))
        shown = kind == "play" or seen
        t.move(t.find(start, name) if shown else rng.choice(start), start, end, at=at, shown=shown)
        truth.move(source, target, lambda z: first_place(name, z) if shown else range(len(z)), at)
    elif kind == "show":
        t.show(items := rng.sample(start, min(len(start), rng.randint(1, 2))), start, to=0)
        truth.keep(source, lambda zone: Counter(map(label, items)) <= Counter(zone))
    elif kind == "ask":
        names = set(rng.sample("abc", rng.randint(1, 2)))
        has = t.disclose(start, [item for item in t.game.items if label(item) in names])
        truth.keep(source, lambda zone: has != names.isdisjoint(zone))
    elif kind == "look":
        top = "".join(map(label, t.look(start, rng.randint(1, 2), to=0)))
        truth.keep(source, lambda zone: zone[::-1].startswith(top))
    else:
        t.shuffle(start)
        truth.shuffle()


class Next(bc.Decision):
    actions = (bc.Done,)

    def options(self, t, seat):
        return [bc.DONE]

    def apply(self, t, seat, action):
        t.game.script(t)


def history(pool, seed):
    labels, rng = POOLS[pool], random.Random(seed)
    truth = Enumeration(labels)

    class Small(bc.Game):
        name, player_counts = "small", (3,)
        items = list(range(6)) if pool == "alike" else list(labels)

        def label(self, pool, item):
            return item if isinstance(item, str) else labels[item]

        def script(self, t):
            one_step(t, rng, truth, lambda item: self.label("cards", item))

        def setup(self, rng):
            return State(rng.shuffled(self.items))

        def flow(self):
            return bc.Turns(Next)

        def score(self, state, seat):
            return {}

    match = bc.load(Small).start(seed)
    for _ in range(rng.randint(8, 24)):
        match.play(match.to_act[0], bc.DONE)
        if rng.random() < 0.3:
            match.resample(0, 0)  # so that later ones go on from what this has worked out
    return match, truth


def world_of(match):
    name, state = match.game.label, match.state
    return in_hand_order(["".join(name("cards", i) for i in getattr(state, z)) for z in ZONES])


def check(pool, seed):
    """Gives how many worlds there were."""
    match, truth = history(pool, seed)
    total = sum(truth.worlds.values())
    chances = {world: Fraction(chance, total) for world, chance in truth.worlds.items()}
    assert world_of(match) in chances
    drawn = Counter(world_of(match.resample(0, n)) for n in range(SAMPLES))
    assert drawn.keys() <= chances.keys(), seed
    spread = sum((drawn[w] - SAMPLES * p) ** 2 / (SAMPLES * p) for w, p in chances.items())
    free = len(chances) - 1
    assert spread <= free + 6 * sqrt(2 * free) + 6, seed
    return len(chances)


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.slow
def test_samples_have_the_chances_of_a_full_enumeration(pool):
    assert sum(check(pool, seed) > 5 for seed in range(12)) >= 4


@pytest.mark.slow
@pytest.mark.parametrize("pool", POOLS)
def test_so_do_those_of_many_more_histories(pool):
    assert sum(check(pool, seed) > 5 for seed in range(12, 150)) >= 40


@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_a_sample_is_the_same_whenever_earlier_ones_were_taken(name):
    game, rng = bc.load(name, 3), bc.Rng(1)
    match = game.start(5)
    while not match.over:
        seat = match.to_act[0]
        sample = match.resample(0, 7)
        if rng.randrange(40) == 0:
            assert match.rewound(len(match.history)).resample(0, 7).state == sample.state
            assert bc.from_json(match.to_json()).resample(0, 7).state == sample.state
        match.play(seat, rng.choice(match.actions(seat)))


class Market(Struct):
    hands: bc.PerSeat[Annotated[dict[str, int], bc.Hidden("goods", seen_by=bc.OWNER)]]
    bank: Annotated[dict[str, int], bc.Public("goods")]


def test_too_many_worlds_are_loosened_and_keep_the_least_counts():
    goods = [f"good{n}" for n in range(60)]

    def steal_and_steal(t):
        _, one, two, three = t.state.hands
        t.give(dict.fromkeys(goods[:20], 1) | {"ore": 9}, t.state.bank, one)
        t.give(dict.fromkeys(goods[20:], 2), t.state.bank, two)
        for _ in range(3):
            t.draw(two, three, 2)
            t.draw(one, two, 1)
            t.draw(one, three, 1)

    class Thieves(bc.Game):
        name, player_counts = "thieves", (4,)

        def setup(self, rng):
            return Market([{} for _ in range(4)], dict.fromkeys(goods, 2) | {"ore": 9})

        def flow(self):
            return steal_and_steal

        def score(self, state, seat):
            return {}

    match = bc.load(Thieves).start(1)
    hands = [match.resample(0, seed).state.hands[1] for seed in range(300)]
    assert min(hand["ore"] for hand in hands) >= 3
    assert len({hand["ore"] for hand in hands}) > 3
    assert not any(hand[good] for hand in hands for good in goods[20:])
