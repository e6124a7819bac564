"""Subsets and payments, against slow and obvious versions of each."""

import pickle
import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations
from typing import Annotated

import msgspec
import pytest

import boardcore as bc
from boardcore.adapters.encoding import Encoder
from boardcore.engine.inspection import table_of
from boardcore.testing import check_game, play

DICE = bc.Several(range(1, 7), most=5)
DECK = [rank + suit for suit in "cdhs" for rank in ["A", *map(str, range(2, 11)), *"JQK"]]
RUNS = [DECK[s + a : s + b] for s in (0, 13, 26, 39) for a in range(11) for b in range(a + 3, 14)]
SETS = [group for rank in range(13) for n in (3, 4) for group in combinations(DECK[rank::13], n)]
MELD = bc.Several(pool="cards", where=RUNS + SETS)
COLOURS = ("red", "blue", "green", "wild", "gold")


class Keep(bc.Action):
    dice: Annotated[tuple[int, ...], DICE]


class Meld(bc.Action):
    cards: Annotated[tuple[str, ...], MELD]


class State(msgspec.Struct):
    hand: Annotated[list[int], bc.Public("cards")]
    laid: Annotated[list[int], bc.Public("cards")] = []
    dice: list[int] = msgspec.field(default_factory=lambda: [6, 6, 2, 6, 1])


class Turn(bc.Decision):
    actions = (Keep, Meld)

    def options(self, t, seat):
        yield Keep.each(DICE.subsets(t, t.state.dice))
        yield Meld.each(MELD.subsets(t, t.state.hand))

    def apply(self, t, seat, action):
        if isinstance(action, Meld):
            t.move_all(t.state.hand, t.state.laid, MELD.find(t, t.state.hand, action.cards))
        else:
            t.state.dice = [*action.dice, *(t.rng.roll() for _ in range(5 - len(action.dice)))]


class Parlour(bc.Game):
    name = "parlour"
    player_counts = (1,)

    def label(self, pool, item):
        return DECK[item]

    def setup(self, rng):
        return State(rng.shuffled(range(52)))

    def flow(self):
        return bc.Repeat(4, "round", bc.EachPlayer(Turn))

    def score(self, state, seat):
        return {"cards": len(state.laid), "pips": sum(state.dice)}


OTHER_IDS = 462 + 329
"""Those of `keep` and `meld`, which every game of this module has."""


def game_of(*fields, text=None, hint=tuple[int | str, ...]):
    """A game whose only action, `say`, has these ranges, and that action's class."""
    named = [(name, Annotated[hint, field]) for name, field in zip("ab", fields, strict=False)]
    say = msgspec.defstruct("Say", named, bases=(bc.Action,), namespace={"text": text})

    class Ask(bc.Decision):
        actions = (say,)

    class Saying(Parlour):
        def flow(self):
            return bc.EachPlayer(Ask)

    return bc.load(Saying), say


@pytest.fixture(scope="module")
def t():
    return table_of(bc.load(Parlour).start(seed=0))


def test_a_game_with_subsets_passes_the_kit():
    class Short(Parlour):
        def setup(self, rng):
            return State(rng.shuffled(range(26, 32)), [*range(26), *range(32, 52)])

    assert check_game(Short, games=2).unreached == ()


def test_equal_outcomes_are_one_action_in_any_order_and_any_form():
    game = bc.load(Parlour)
    match = game.start(seed=1)
    keeps = [action for action in match.actions(0) if type(action) is Keep]
    assert len(keeps) == len(set(keeps)) == 16
    assert game.num_actions == 462 + 329
    assert [str(keeps[0]), str(Keep((6, 6)))] == ["keep nothing", "keep 6 6"]
    for text in "keep 6 1 6", "KEEP 1,6, 6", "keep \uff16 6 1":
        assert game.parse_action(text) == Keep((1, 6, 6))
    assert game.decode_action({"type": "keep", "dice": [6, 1, 6]}) == Keep((1, 6, 6))
    match.play(0, Keep([6.0, 1]))
    play(match, "meld qh 10h jh 9h")
    told = [str(event.action) for event in match.events(0) if type(event) is bc.Played]
    assert told == ["keep 1 6", "meld 9h 10h Jh Qh"]
    assert [DECK[card] for card in match.state.laid] == ["9h", "10h", "Jh", "Qh"]
    assert pickle.loads(pickle.dumps(match)).state == match.state
    assert game.schema()["action"]["$defs"]["Keep"]["properties"]["dice"]["type"] == "array"


@pytest.mark.parametrize(("least", "most", "copies"), [(0, 4, None), (2, 5, 2), (3, 3, 1)])
def test_ids_are_dense_and_in_order(least, most, copies):
    game, say = game_of(bc.Several("zyxwv", least=least, most=most, copies=copies))
    every = [
        say(group)
        for size in range(least, most + 1)
        for group in combinations_with_replacement("zyxwv", size)
        if max(Counter(group).values(), default=0) <= (copies or most)
    ]
    ids = range(OTHER_IDS, game.num_actions)
    assert list(map(game.action_from_id, ids)) == every
    assert [game.action_id(say(action.a[::-1])) for action in every] == list(ids)
    assert [game.parse_action(str(action)) for action in every] == every


def test_a_pool_bounds_the_copies_and_a_large_range_is_never_listed():
    game, say = game_of(bc.Several(pool="cards", least=3, most=5))
    assert game.num_actions == OTHER_IDS + 22_100 + 270_725 + 2_598_960
    assert game.action_from_id(game.num_actions - 1) == say(tuple(DECK[-5:]))
    with pytest.raises(bc.IllegalAction, match="at most 1 of 7h"):
        game.parse_action("say 7h 7h 8h")


def test_subsets_are_the_distinct_combinations(t):
    rng = random.Random(1)
    for _ in range(150):
        dice = sorted(rng.choices(range(1, 7), k=rng.randrange(9)))
        least, most = rng.randrange(4), rng.randrange(7)
        sizes = range(least, min(most, 5) + 1)
        slow = [g for n in sizes for g in sorted(set(combinations(dice, n))) if sum(g) % 3]
        found = DICE.subsets(t, dice[::-1], least=least, most=most, where=lambda g: sum(g) % 3)
        assert found == slow
    melds = {tuple(group) for group in RUNS + SETS}
    for size in [5, 8, 11] * 10:
        hand = sorted(rng.sample([card for card in range(52) if card % 13 < 5], size))
        parts = (g for n in range(size + 1) for g in combinations([DECK[c] for c in hand], n))
        assert MELD.subsets(t, hand[::-1]) == [group for group in parts if group in melds]


def test_payments_are_the_subsets_that_cover_the_cost(t):
    paid, rng, wilds, seen = bc.Several(COLOURS, most=4), random.Random(2), COLOURS[3:], 0

    def covers(cards, due):
        return any(
            all(a == b or (a in wilds and b not in wilds) for a, b in zip(order, due, strict=True))
            for order in permutations(cards)
        )

    for _ in range(300):
        hand = sorted(rng.choices(COLOURS, k=rng.randrange(9)), key=COLOURS.index)
        cost, alike = rng.choices(COLOURS[:4], k=rng.randrange(3)), rng.randrange(3)
        slow = {
            cards
            for cards in set(combinations(hand, len(cost) + alike))
            if any(covers(cards, cost + [colour] * alike) for colour in COLOURS[:3])
        }
        found = paid.payments(t, hand, Counter(cost), alike=alike, wild=wilds)
        assert sorted(found) == sorted(slow)
        used = [sum(card in wilds for card in cards) for cards in found]
        assert used == sorted(used)
        seen += len(found)
    assert seen > 500
    assert paid.payments(t, ["red", "wild"], ["red", "red"]) == []
    assert paid.payments(t, ["wild"], "red", wild="wild") == [("wild",)]


def test_values_of_several_words_and_two_fields():
    goods = bc.Several(["red", "red dragon", "old map"], most=2)
    game, say = game_of(goods, goods, text="trade {a} for {b}")
    for action in map(game.action_from_id, range(game.num_actions)):
        assert game.parse_action(str(action)) == action
    assert game.parse_action("trade red dragon, red for nothing") == say(("red", "red dragon"), ())


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("keep 6 7", "there is no '7'"),
        ("keep 1 1 1 1 1 1", "it takes 0 to 5 values, not 6"),
        ("meld 7h 8h 10h", "no such group as 7h 8h 10h"),
        ("keep", "the form is keep {dice}"),
        ("keep nothing 6", "there is no 'nothing'"),
    ],
)
def test_bad_text_is_explained(t, text, why):
    with pytest.raises(bc.IllegalAction, match=why):
        t.game.parse_action(text)


@pytest.mark.parametrize("dice", [6, "66", None, ([6],), (7,)])
def test_bad_values_are_illegal(dice):
    with pytest.raises(bc.IllegalAction):
        bc.load(Parlour).start(seed=0).play(0, Keep(dice))


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        (lambda t: game_of(bc.Several(pool="cards", most=13)), r"Say\.a: .* limit is 10,000,000"),
        (lambda t: game_of(bc.Several(pool="cards", most=5, where=len)), "limit is 500,000"),
        (lambda t: game_of(bc.Several(range(6))), "needs most="),
        (lambda t: game_of(bc.Several(range(6), where=[(1, 9)])), "there is no 9"),
        (lambda t: game_of(bc.Several(["a", "b", "a b"], most=2)), "'a b' could be read in two"),
        (lambda t: game_of(DICE, DICE), "a word between"),
        (lambda t: game_of(DICE, hint=int), "must be like tuple"),
        (lambda t: bc.Several(range(6), least=3, most=2), "more than most"),
        (lambda t: bc.Several(range(6), most=10**9), "from 0 to 100"),
        (lambda t: DICE.subsets(t, [0]), "has no 0"),
        (lambda t: MELD.subsets(t, ["7h"]), "what is held is items"),
        (lambda t: MELD.find(t, [0], ["Ac", "Ac"]), "too few of 'Ac'"),
        (lambda t: DICE.payments(t, [1], alike=6), "holds 0 to 5"),
        (lambda t: DICE.payments(t, [1], {1: 1}, wild="joker"), "has no 'joker'"),
    ],
)
def test_an_authors_mistakes_are_named(t, mistake, why):
    with pytest.raises(bc.RulesError, match=why):
        mistake(t)


def test_the_encoder_counts_the_values_of_a_sealed_subset():
    pytest.importorskip("numpy")

    class Secretly(bc.Sealed):
        actions = (Keep, bc.Done)

        def options(self, t, seat):
            return [Keep.each(DICE.subsets(t, t.state.dice)), bc.DONE]

    class Hiding(Parlour):
        def flow(self):
            return bc.Together(Secretly)

    match = bc.load(Hiding).start(seed=0)
    play(match, "keep 6 1 6")
    encoder = Encoder(match.game)
    seen = dict(zip(encoder.feature_names, encoder.encode(match.view(0)), strict=True))
    answer = {name: count for name, count in seen.items() if name.startswith("answer.")}
    assert list(answer.values()) == [1, 1, 0, 0, 0, 0, 2]
    assert answer["answer.keep.dice=6"] == 2
