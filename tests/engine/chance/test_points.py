"""Every way to use the generator gives exact probabilities, in as few nodes as it can."""

import copy
from collections import Counter
from contextlib import suppress
from enum import Enum
from fractions import Fraction as F
from itertools import permutations
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.chance import points
from boardcore.engine.inspection import misremembered

Colour = Enum("Colour", "RED BLUE")


class State(Struct):
    deck: Annotated[list[int], bc.Hidden("cards")]
    burnt: Annotated[list[int], bc.Hidden("cards")] = []
    shown: Annotated[list[int], bc.Public("cards")] = []
    notes: list[str] = []
    number: int = 0


class Go(bc.Action):
    pass


class Told(bc.Event):
    card: int


def game_of(*rules, cards=(1, 2, 3, 4), setup=None):
    """Each rule is a move of its own, and what it returns is noted."""

    def step(number, rule):
        def apply(self, t, seat, action):
            t.state.notes.append(str(rule(t)))

        body = {"actions": (Go,), "options": lambda *_: [Go()], "apply": apply}
        return type(bc.Decision)(f"Step{number}", (bc.Decision,), body)

    steps = [step(*each) for each in enumerate(rules)]
    body = {
        "name": "toy",
        "player_counts": (1,),
        "events": (Told,),
        "setup": lambda self, rng: setup(rng) if setup else State(rng.shuffled(cards)),
        "flow": lambda self: bc.EachPlayer(*steps),
        "score": lambda self, state, seat: {},
    }
    return type("Toy", (bc.Game,), body)(1)


def leaves(game, point=None, chance=F(1)):
    point = point or points.opening(game)
    if point.draw:
        total = sum(outcome.weight for outcome in point.draw.outcomes.values())
        for number, outcome in point.draw.outcomes.items():
            after = points.after_outcome(game, point, number)
            yield from leaves(game, after, chance * outcome.weight / total)
    elif point.match.over:
        yield point.match, chance
    else:
        yield from leaves(game, points.after_action(point, 0, Go()), chance)


def odds(game, of=lambda match: match.state.notes[-1]):
    """The exact distribution, and how many leaves it took."""
    found, count = Counter(), 0
    for match, chance in leaves(game):
        found[of(match)] += chance
        count += 1
    return dict(found), count


def even(values):
    values = list(map(str, values))
    return {value: F(copies, len(values)) for value, copies in Counter(values).items()}


def shuffled_in_place(t):
    items = [1, 2, 3]
    t.rng.shuffle(items)
    return items


def catching(t):
    for _ in range(3):
        with suppress(Exception):
            return t.rng.roll(3)
    return "gave up"


def catching_all(t):
    while True:
        with suppress(BaseException):
            return t.rng.roll(2) + t.rng.roll(2)


def twice_compared(t):
    chance = t.rng.random()
    return "low" if chance < 0.25 else "high" if 0.75 <= chance else "middle"  # noqa: SIM300


def reshuffled(t):
    top = t.draw(t.state.deck, t.state.shown)
    t.move_all(t.state.shown, t.state.deck)
    t.shuffle(t.state.deck)
    return top == t.draw(t.state.deck, t.state.shown)


def bottom_shuffled(t):
    return t.rng.shuffled(t.state.deck[:2])[0]


CARDS = [1, 2, 3, 4]
RULES = {
    "roll": (lambda t: t.rng.roll(), even(range(1, 7)), 6),
    "randint": (lambda t: t.rng.randint(-1, 1), even([-1, 0, 1]), 3),
    "randrange": (lambda t: t.rng.randrange(5, 305), even(range(5, 305)), 300),
    "no choice": (lambda t: t.rng.roll(1) + t.rng.choice([4, 4]), {"5": 1}, 1),
    "dice": (lambda t: sum(t.roll(2, 3)), even([2, 3, 3, 4, 4, 4, 5, 5, 6]), 9),
    "faces": (lambda t: t.roll(1, ["x", "x", "o"])[0], even("xxo"), 2),
    "choice": (lambda t: t.rng.choice([1, True, 1.0]), even([1, True, 1.0]), 3),
    "sample": (lambda t: t.rng.sample("aab", 2), even(map(list, permutations("aab", 2))), 3),
    "shuffle": (shuffled_in_place, even(map(list, permutations([1, 2, 3]))), 6),
    "shuffled": (lambda t: t.rng.shuffled(range(9))[4], even(range(9)), 9),
    "many shuffled": (lambda t: t.rng.shuffled(range(260))[0] % 2, even([0, 1]), 260),
    "enums": (lambda t: t.rng.shuffled(Colour)[0] is Colour.RED, even([True, False]), 2),
    "random": (lambda t: t.rng.random() < 0.125, even([True] + [False] * 7), 2),
    "random twice": (twice_compared, even(["low", "middle", "middle", "high"]), 3),
    "random unused": (lambda t: [t.rng.random(), 1][1], {"1": 1}, 1),
    "certain": (lambda t: t.rng.random() < 1 and t.rng.random() >= 0, {"True": 1}, 1),
    "except Exception": (catching, even([1, 2, 3]), 3),
    "bare except": (catching_all, even([2, 3, 3, 4]), 4),
    "untouched": (lambda t: len(t.state.deck), {"4": 1}, 1),
    "draw": (lambda t: t.draw(t.state.deck, t.state.shown)[0], even(CARDS), 4),
    "burn": (lambda t: len(t.draw(t.state.deck, t.state.burnt, 2)), {"2": 1}, 1),
    "peek": (lambda t: t.state.deck[1] > 1, even([False, True, True, True]), 4),
    "index": (lambda t: "abcde"[t.state.deck[0]], even("bcde"), 4),
    "isinstance": (lambda t: isinstance(t.state.deck[0], int), {"True": 1}, 4),
    "type": (lambda t: type(t.state.deck[0]) is int, {"True": 1}, 24),
    "join": (lambda t: "".join(t.rng.shuffled("ab")), even(["ab", "ba"]), 2),
    "search": (lambda t: t.state.deck.index(3), even(range(4)), 16),
    "choice of a deck": (lambda t: t.rng.choice(t.state.deck), even(CARDS), 16),
    "reshuffle": (reshuffled, even([True, False, False, False]), 16),
    "part shuffled": (bottom_shuffled, even(CARDS), 24),
}


@pytest.mark.parametrize(("rule", "expected", "size"), RULES.values(), ids=RULES)
def test_the_odds_are_exact(rule, expected, size):
    assert odds(game_of(rule)) == (expected, size)


def draw(t):
    return t.draw(t.state.deck, t.state.shown)[0]


def test_an_order_stays_open_from_move_to_move_and_equal_cards_are_one_outcome():
    game = game_of(
        draw, lambda t: len(t.draw(t.state.deck, t.state.burnt)), draw, cards=[7, 7, 8, 9]
    )
    assert points.opening(game).draw is None
    pairs = even(map(list, permutations([7, 7, 8, 9], 2)))
    assert odds(game, lambda match: str(match.state.shown)) == (pairs, 7)


def test_a_card_that_was_looked_at_stays_where_it_was_seen():
    game = game_of(lambda t: t.state.deck[-2], draw, draw)
    assert odds(game, lambda match: match.state.notes[0] == match.state.notes[2]) == ({True: 1}, 12)


def test_a_card_that_is_only_copied_is_settled_too():
    def copied(t):
        t.state.number = t.state.deck[-1]
        t.emit(Told(t.state.deck[-2]))

    def consistent(match):
        [told] = [event.card for event in match.events(0) if isinstance(event, Told)]
        return match.state.shown == [match.state.number, told]

    assert odds(game_of(copied, draw, draw), consistent) == ({True: 1}, 12)


def test_set_up_may_deal_by_itself():
    def setup(rng):
        cards = rng.shuffled(CARDS)
        return State(cards[2:], burnt=cards[1:2], shown=cards[:1], number=rng.roll(2))

    found, size = odds(game_of(draw, setup=setup), lambda m: str((m.state.number, m.state.shown)))
    assert (found, size) == (even((n, [*p]) for n in (1, 2) for p in permutations(CARDS, 2)), 24)


def first_leaf(game, pick=max):
    point, nodes = points.opening(game), 0
    while point.draw or not point.match.over:
        if point.draw:
            assert len(point.draw.outcomes) <= 256
            point, nodes = points.after_outcome(game, point, pick(point.draw.outcomes)), nodes + 1
        else:
            point = points.after_action(point, 0, Go())
    return point.match.state.notes, nodes


def test_a_wide_number_is_drawn_in_stages():
    game = game_of(lambda t: t.rng.random() * 1, lambda t: t.rng.randrange(2**64 - 1))
    assert first_leaf(game) == ([str(1 - 2**-53), str(2**64 - 2)], 15)
    assert first_leaf(game, min)[0] == ["0.0", "0"]


def test_a_rule_that_copies_the_generator_foresees_its_rolls():
    game = game_of(lambda t: copy.copy(t.rng).roll(10**6), lambda t: t.rng.roll(10**6))
    (foreseen, rolled), nodes = first_leaf(game)
    assert (foreseen, nodes) == (rolled, 32)
    assert first_leaf(game, min)[0][0] != foreseen


def test_a_rule_that_sets_the_state_leaves_nothing_to_chance():
    game = game_of(lambda t: t.rng.setstate(bc.Rng(5).getstate()), lambda t: t.rng.roll(1000))
    assert odds(game) == ({str(bc.Rng(5).roll(1000)): 1}, 1)


def test_a_fault_in_a_rule_is_reported_as_in_play():
    with pytest.raises(bc.RulesError, match=r"ZeroDivisionError.*test_points\.py"):
        odds(game_of(lambda t: t.rng.roll() / 0))


def test_which_of_two_equal_copies_leaves_a_hidden_zone_is_left_to_chance():
    def play_one(t):
        t.move(t.find(t.state.deck, "same"), t.state.deck, t.state.shown)
        return t.state.shown

    plain = type(game_of(play_one, setup=lambda rng: State([1, 2])))
    game = type("Alike", (plain,), {"label": lambda self, pool, item: "same"})(1)
    assert odds(game) == (even([[1], [2]]), 2)


def test_a_deck_that_a_rule_turns_over_by_hand_is_no_longer_remembered():
    def look(t):
        t.look(t.state.deck, 1, to=0)

    game = game_of(look, lambda t: t.state.deck.reverse(), draw, draw)
    assert odds(game, misremembered)[0] == {None: 1}


def test_a_seat_still_knows_the_top_card_once_the_rest_are_dealt():
    game = game_of(lambda t: t.look(t.state.deck, 1, to=0), draw, cards=range(9))
    point = points.after_outcome(game, points.after_action(points.opening(game), 0, Go()), 4)
    tops = {points.settled(point, seed).resample(0, seed).state.deck[-1] for seed in range(8)}
    assert tops == {4}
