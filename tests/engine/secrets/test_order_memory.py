"""What a seat has seen of the order within hidden zones stays true in its samples."""

import json
from collections import Counter
from itertools import permutations
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.engine.inspection import misremembered
from boardcore.engine.saves import snapshot
from boardcore.testing import check_game, play
from tests.engine.secrets.test_fair_samples import assert_follows
from tests.engine.secrets.test_secrets import Wolves
from tests.engine.toys import Player, Speak, State, toy

WAIT = bc.EachPlayer(Speak)


def hand(t, seat):
    return t.state.players[seat].hand


def after(*rules, cards=range(20), seed=0):
    """A match in which the first three cards lie face up, and these rules have run."""

    def setup(self, rng):
        return State([Player() for _ in range(3)], rng.shuffled(cards[3:]), list(cards[:3]))

    return toy(*rules, WAIT, setup=setup).start(seed)


def places(match, viewer, card, samples=200):
    """Where the card lies over many samples: a place in the deck, or whose hand."""
    found = set()
    for seed in range(samples):
        state = match.resample(viewer, seed).state
        found |= {at for at, each in enumerate(state.deck) if each == card}
        found |= {f"hand {n}" for n, player in enumerate(state.players) if card in player.hand}
    return found


def put(card, **where):
    return lambda t: t.move(card, t.state.row, t.state.deck, **where)


def draw(seat, count=1):
    return lambda t: t.draw(t.state.deck, hand(t, seat), count)


def test_the_top_the_bottom_and_the_middle_are_kept():
    match = after(put(0), put(1, at=0), put(2, at=-3), draw(1, 0))
    for viewer in (0, 2, None):
        assert [places(match, viewer, card, 20) for card in range(3)] == [{19}, {0}, {16}]


def test_a_known_card_is_followed_when_another_seat_draws():
    match = after(put(0), put(1, at=0), draw(1, 3))
    assert (places(match, 0, 0), places(match, 0, 1)) == ({"hand 1"}, {0})


def test_a_shuffle_loses_the_place_but_not_the_zone():
    def shuffle(t):
        t.shuffle(t.state.deck)

    assert places(after(put(0, at=0), draw(1, 12), shuffle), 0, 0) == set(range(6))


def test_a_private_look_is_that_seats_alone():
    top = []
    match = after(lambda t: top.extend(t.look(t.state.deck, 2, to=1)))
    assert top == match.state.deck[:-3:-1]
    assert match.events(1) == [bc.Shown("deck", tuple(top), (16, 15))] and not match.events(0)
    assert [places(match, 1, card, 20) for card in top] == [{16}, {15}]
    assert len(places(match, 0, top[0])) == 17
    assert len(places(match.resample(0, 0), 1, top[0])) == 17


def test_a_peek_at_a_whole_deck_keeps_its_order():
    def peek(t):
        t.reveal(t.state.deck, to=0)
        t.conceal(t.state.deck)

    match = after(peek, draw(1, 2))
    sample = match.resample(0, 1).state
    assert sample.deck == match.state.deck
    assert set(sample.players[1].hand) == set(match.state.players[1].hand)


def test_a_shown_card_stays_in_the_hand_at_no_fixed_place():
    match = after(draw(1, 4), lambda t: t.show(hand(t, 1)[0], hand(t, 1), to=[0]))
    card = match.state.players[1].hand[0]
    assert match.events(0)[-1] == bc.Shown("players[1].hand", (card,))
    assert {match.resample(0, s).state.players[1].hand.index(card) for s in range(50)} == {
        *range(4)
    }
    assert len(places(match, 2, card)) > 1
    with pytest.raises(bc.RulesError, match="to be shown is not in deck"):
        after(lambda t: t.show(0, t.state.deck))


def test_a_search_keeps_the_known_ends_and_tells_no_place():
    def search(t):
        t.move(9, t.state.deck, hand(t, 0))

    for seed in range(3):
        match = after(put(0), put(1, at=0), put(2, at=8), search, seed=seed)
        assert [places(match, 0, card, 20) for card in (0, 1)] == [{18}, {0}]
        assert places(match, 0, 2) > {7, 8}
        assert "hand 0" in places(match, 1, 0)


def test_a_swap_puts_a_seen_card_in_a_remembered_place():
    def swap(t):
        t.swap(1, t.state.row, 0, t.state.deck)

    def swap_with_any(t):
        t.swap(2, t.state.row, 9, t.state.deck)

    match = after(put(0, at=4), swap, swap_with_any)
    assert (places(match, 0, 1, 20), places(match, 0, 2)) == ({4}, set(range(18)) - {4})


def test_a_place_that_came_by_chance_or_in_secret_is_not_known():
    def bury(t):
        t.move(0, t.state.row, t.state.deck, at=t.rng.randrange(2))

    assert places(after(bury), 0, 0) == set(range(18))

    class Bury(bc.Sealed):
        actions = Speak.actions

        def options(self, t, seat):
            return Speak().options(t, seat)

        def apply(self, t, seat, action):
            if t.state.row:
                t.move(t.state.row[0], t.state.row, t.state.deck, at="ab".index(action.word))

    match = after(bc.EachPlayer(Bury))
    play(match, "say b")
    assert (places(match, 0, 0), len(places(match, 1, 0))) == ({1}, 18)


def shuffle_by_another_name(t):
    for pile in [t.state.deck]:
        t.rng.shuffle(pile)


def reverse(t):
    t.state.deck.reverse()


def sort_by_alias(t):
    pile = t.zone("deck")
    pile.sort()


def cut(t):
    t.state.deck[:] = t.state.deck[1:] + t.state.deck[:1]


def exchange(t):
    deck = t.state.deck
    deck[0], deck[-1] = deck[-1], deck[0]


def replace(t):
    t.state.deck = t.rng.shuffled(t.state.deck)


@pytest.mark.parametrize(
    "rule", [shuffle_by_another_name, reverse, sort_by_alias, cut, exchange, replace]
)
def test_a_direct_reordering_loses_places_whatever_came_of_it(rule):
    matches = [after(put(2), rule, cards=range(5), seed=seed) for seed in range(8)]
    assert places(matches[0], 0, 2, 30) == {0, 1, 2}
    assert len({match.resample(0, 1).to_json() for match in matches}) == 1


def test_reading_a_deck_is_not_taken_for_reordering_it():
    def read(t):
        t.state.notes[len(t.state.deck) :] = [str(len(t.state.deck[-1:]))]
        hand(t, 0).sort()
        t.state.row.sort(key=t.state.deck.count)

    class Score:
        def __init__(self):
            self.deck = 0

    def count(t):
        Score().deck += 1

    assert places(after(put(0), read, count), 0, 0, 20) == {17}


def test_a_reordering_through_another_name_is_noticed_and_pointed_out():
    def turn(t):
        for pile in [t.state.deck]:
            pile.insert(0, pile.pop())

    match = after(put(0), turn, WAIT, draw(0))
    assert len(places(match, 0, 0)) == 18
    play(match, "pass", "pass", "pass")
    assert len(places(match, 0, 0)) >= 17
    assert "a rule changes deck itself" in check_game(match.game, games=1).advice[0]


def test_places_survive_clones_undo_and_snapshots():
    match = after(put(0), put(1, at=0), WAIT, draw(1), lambda t: t.shuffle(t.state.deck))
    play(match, "pass", "pass")
    before, clone = match.resample(2, 5).to_json(), match.clone()
    play(match, "pass")
    assert places(match, 2, 0) == {"hand 1"} and len(places(match, 2, 1)) == 18
    for kept in match, match.resample(2, 3):
        again = bc.from_json(kept.to_json(), game=match.game)
        assert again.resample(2, 5).to_json() == match.resample(2, 5).to_json()
    match.undo()
    assert match.resample(2, 5).to_json() == clone.resample(2, 5).to_json() == before


@pytest.mark.parametrize(
    "damage", [[{}], [{"deck": [[0, 20]]}] * 4, [{"row": [[0, 0]]}] * 4, [{"deck": [[-2, 0]]}] * 4]
)
def test_damaged_places_are_refused(damage):
    match = after(put(0))
    data = json.loads(match.to_json())["snapshot"] | {"places": damage}
    with pytest.raises(bc.SaveError, match="damaged"):
        snapshot.load(match.game, data)


@pytest.mark.parametrize("notes", [[[3, 0]], [[17, 0], [17, 0]], [[99, 0]]])
def test_a_false_place_is_forgotten(notes):
    match = after(put(0))
    data = json.loads(match.to_json())["snapshot"] | {"places": [{"deck": notes}] * 4}
    assert snapshot.without_events(snapshot.load(match.game, data))["places"] == [{}] * 4


def look(seat, count):
    return lambda t: t.look(t.state.deck, count, to=seat)


def shuffle_in(t):
    t.move(0, t.state.row, t.state.deck)
    t.shuffle(t.state.deck)


def discard_at_random(t):
    t.move(t.rng.choice(hand(t, 1)), hand(t, 1), t.state.discards)


STORIES = {
    "top and bottom": ([put(0), put(1, at=0), draw(1, 2)], lambda d, h, x: d[0] == 1 and 0 in h),
    "only a known card is drawn": (
        [draw(1), shuffle_in, put(1), draw(1)],
        lambda d, h, x: 0 in d and 1 in h,
    ),
    "a known card may have been discarded": (
        [put(0), draw(1, 3), discard_at_random],
        lambda d, h, x: 0 not in d,
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_samples_are_even_over_the_deals_that_fit(story):
    rules, fits = STORIES[story]
    match = after(*rules, cards=range(6))

    def deal(state):
        return tuple(state.deck), tuple(state.players[1].hand), tuple(state.discards)

    deck, held, rest = deal(match.state)
    a, b = len(deck), len(deck) + len(held)
    deals = [(o[:a], o[a:b], o[b:]) for o in permutations(deck + held + rest)]
    found = Counter(deal(match.resample(0, seed).state) for seed in range(1500))
    assert_follows(found, {each: 1 for each in deals if fits(*each)})


def stir(t):
    """Any call of the table's, chosen from public facts alone."""
    rng = bc.Rng(int(t.state.notes[0]), str(len(t.state.notes)))
    t.state.notes.append("")
    lists = [t.state.deck, t.state.deck, t.state.discards, t.state.row, hand(t, 0), hand(t, 1)]
    source = rng.choice([zone for zone in lists if zone])
    target = rng.choice([zone for zone in lists if zone is not source])
    item, to = rng.choice(source), rng.choice([None, 0, 1, 2])
    match rng.randrange(12):
        case 0 | 1:
            t.draw(source, target, rng.randint(1, 3))
        case 2 | 3:
            t.move(item, source, target, at=rng.choice([None, 0, 1, -1]), shown=rng.roll() == 1)
        case 4:
            t.move_all(source, target, rng.choice([None, source[::2]]))
        case 5:
            t.shuffle(source)
        case 6 | 7:
            t.look(source, rng.randint(1, 3), to=to)
        case 8:
            t.show(item, source, to=to)
        case 9:
            t.reveal(source, to=to)
            t.conceal(source)
        case 10:
            t.pass_around([source, target])
        case 11 if target:
            other_zone = rng.choice([source, target, target])
            t.swap(item, source, rng.choice(other_zone), other_zone)


@pytest.mark.parametrize("cards", [range(9), [0, 0, 0, 1, 1, 1, 2, 2, 3]], ids=["ids", "copies"])
def test_what_is_remembered_is_true_and_rests_on_what_was_seen(cards):
    def setup(self, rng):
        return State([Player() for _ in range(3)], rng.shuffled(cards), notes=[str(rng.roll(999))])

    game = toy(bc.Repeat(9, "round", bc.EachPlayer(Speak, stir)), setup=setup)
    items, compared = sorted(set(cards)), 0
    for seed in range(20):
        match = game.start(seed)
        while not match.over:
            viewer, seat = len(match.history) % 3, match.to_act[0]
            twin = match.resample(viewer, seed)
            for each in match, twin:
                each.play(seat, bc.PASS)
                assert misremembered(each) is None
                for zone_of, held in loose_notes(each, items):
                    assert zone_of <= held
            if twin.events(viewer) == match.events(viewer) and twin.view(viewer) == match.view(
                viewer
            ):
                compared += 1
                assert twin.resample(viewer, 1).state == match.resample(viewer, 1).state
    assert compared > 200


def loose_notes(match, items):
    """Pairs of what some viewer believes to be in some zones, and what is in them."""
    layout = match.game._engine.layout
    copies = Counter(item for zone in layout.zones for item in zone.contents(match.state))
    for viewer in range(4):
        notes = match._table._known.dump_places(viewer)
        held = {name: Counter(layout.named(name, None).contents(match.state)) for name in notes}
        unseen = Counter()
        for zone in layout.zones:
            if not match._table._known.sees(zone) >> viewer & 1:
                unseen.update(zone.contents(match.state))
        for name, found in notes.items():
            yield Counter(items[n] for _, n in found if copies[items[n]] > 1), held[name]
        for n, item in enumerate(items):
            homes = [name for name, found in notes.items() if (-1, n) in found]
            if homes and copies[item] == 1 and unseen[item]:
                yield Counter([item]), sum((held[name] for name in homes), Counter())


def test_a_peek_at_a_role_or_at_dice_is_remembered():
    def peek(t):
        for zone in t.zone("role", 1), t.zone("dice", 1):
            t.reveal(zone, to=0)
            t.conceal(zone)
        t.show(t.state.players[2].dice[1], t.zone("dice", 2))

    game = type("Peek", (Wolves,), {"flow": lambda self: [peek, WAIT]})()
    for seed in range(6):
        match = game.start(seed)
        own, others = ([match.resample(v, n).state.players for n in range(30)] for v in (0, 2))
        assert all(players[1] == match.state.players[1] for players in own)
        assert all(match.state.players[2].dice[1] in players[2].dice for players in own)
        assert len({players[1].dice[0] for players in others}) > 3


class Cup(Struct):
    die: Annotated[int, bc.Hidden(among=range(1, 7))]
    notes: list[str] = []


def roll(t):
    t.state.die = t.rng.roll()


def choose(t):
    t.state.die = 1 + len(t.state.notes)


@pytest.mark.parametrize(("to", "again"), [(0, roll), (None, roll), (None, choose)])
def test_a_value_that_is_set_again_is_forgotten(to, again):
    def peek(t):
        t.reveal(t.zone("die"), to=to)
        t.conceal(t.zone("die"))

    game = toy(roll, peek, WAIT, again, WAIT, setup=lambda self, rng: Cup(1))
    match = game.start(0)
    assert to is None or {match.resample(0, n).state.die for n in range(20)} == {match.state.die}
    play(match, "pass", "pass", "pass")
    assert len({match.resample(0, n).state.die for n in range(60)}) == 6


@pytest.mark.parametrize(("to", "values"), [(None, 1), (1, 6)])
def test_a_roll_in_the_open_makes_nobody_forget_a_peek(to, values):
    def peek(t):
        t.look(t.zone("die"), to=0)
        t.roll(to=to)

    match = toy(roll, peek, WAIT, setup=lambda self, rng: Cup(1)).start(0)
    assert len({match.resample(0, n).state.die for n in range(60)}) == values


class Casket(Struct):
    die: Annotated[int, bc.Hidden(among=range(1, 7), fixed=True)]
    notes: list[str] = []


def test_a_peek_at_a_fixed_value_outlasts_secret_rolls():
    def peek(t):
        t.look(t.zone("die"), to=0)
        t.roll(to=1)

    match = toy(peek, WAIT, setup=lambda self, rng: Casket(rng.roll())).start(0)
    assert {match.resample(0, n).state.die for n in range(30)} == {match.state.die}


def test_reorder_loses_places_even_if_the_order_stays():
    match = after(put(0), lambda t: t.reorder(t.state.deck, t.state.deck))
    assert match.state.deck[-1] == 0 and len(places(match, 0, 0)) == 18
    assert after(lambda t: t.reorder(t.state.row, [2, 0, 1])).state.row == [2, 0, 1]
    with pytest.raises(bc.RulesError, match="just the items that row holds"):
        after(lambda t: t.reorder(t.state.row, [0, 1]))


def test_a_reordering_by_hand_is_noticed_before_a_draw_and_in_a_save():
    assert len(places(after(put(0), reverse, draw(1)), 0, 0)) == 17 + 1
    match = after(put(0), reverse)
    table = snapshot.load(match.game, json.loads(match.to_json())["snapshot"])
    assert table._known.dump_places(0) == {}
