from collections import Counter
from typing import Annotated

import msgspec
import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.testing import check_game, play
from tests.engine.toys import Speak, Toy, play_out, toy

WAIT = bc.EachPlayer(Speak)


def hand(t, seat):
    return t.state.players[seat].hand


def zones_of(match, viewer, card, samples=100):
    """Every zone that the card lies in, over many samples."""
    found = set()
    for seed in range(samples):
        state = match.resample(viewer, seed).state
        zones = {"deck": state.deck, "discards": state.discards}
        zones |= {seat: player.hand for seat, player in enumerate(state.players)}
        found |= {name for name, zone in zones.items() if card in zone}
    return found


def test_a_view_shows_counts_and_no_seed():
    match = Toy(2).start(123456789)
    view = match.view(0)
    assert (view.state.players[0].pack, len(view.state.deck)) == (match.state.players[0].pack, 14)
    assert msgspec.to_builtins(view.state.players[1].pack) == {"count": 3}
    assert b"123456789" not in msgspec.json.encode([view, match.events(0)])
    with pytest.raises(bc.BoardcoreError, match="cannot see"):
        list(view.state.deck)
    view.state.players[0].pack.clear()
    assert len(match.state.players[0].pack) == 3


def test_an_event_names_items_only_to_those_who_could_see_them():
    match = Toy(2).start(0)
    dealt = tuple(match.state.players[0].pack)
    assert [match.events(v)[0].items for v in (0, 1, None)] == [dealt, None, None]
    assert match.events(0, since=1) == match.events(0)[1:]
    assert match.events(0, since=99) == []


def test_what_a_seat_saw_go_somewhere_is_followed():
    def moves(t):
        t.move(5, t.state.deck, hand(t, 0))
        t.draw(t.state.deck, hand(t, 1), 2)
        t.draw(t.state.deck, hand(t, 2), 2)
        t.move(5, hand(t, 0), hand(t, 1))
        t.move(hand(t, 1)[0], hand(t, 1), t.state.discards)

    match = toy(moves, WAIT).start(0)
    assert zones_of(match, 0, 5) == {1, "discards"}
    assert zones_of(match, 1, 5) == {1}
    assert zones_of(match, None, 5) == {"deck", "discards", 1, 2}


def test_a_discard_stays_until_a_reshuffle():
    def discard(t):
        t.move(5, t.state.deck, hand(t, 0))
        t.move_all(hand(t, 0), t.state.discards)
        t.draw(t.state.deck, t.state.discards, 9)

    def draw_through(t):
        t.draw(t.state.deck, hand(t, 1), 15, discards=t.state.discards)

    assert zones_of(toy(discard, WAIT).start(0), 0, 5) == {"discards"}
    assert zones_of(toy(discard, draw_through, WAIT).start(0), 0, 5) == {"deck", 1}


def test_a_peek_is_remembered_by_the_seat_that_made_it():
    def peek(t):
        t.move(5, t.state.deck, hand(t, 1))
        t.reveal(hand(t, 1), to=0)
        t.conceal(hand(t, 1))

    match = toy(peek, WAIT).start(0)
    assert match.view(0).state.players[1].hand == bc.Unseen(1)
    assert bc.Revealed("players[1].hand", (5,)) in match.events(0)
    assert len(match.events(2)) == 1
    assert (zones_of(match, 0, 5), "deck" in zones_of(match, 2, 5)) == ({1}, True)


def test_samples_respect_what_is_ruled_out():
    def void(t):
        t.move_all(t.state.deck, hand(t, 1), range(10))
        t.rule_out(hand(t, 1), range(12, 20))

    match = toy(void, WAIT).start(0)
    assert (zones_of(match, 0, 12), zones_of(match, 0, 11)) == ({"deck"}, {"deck", 1})


@pytest.mark.parametrize("seed", range(40))
def test_samples_stay_within_what_a_plain_tracker_allows(seed):
    """Random moves, followed by the obvious method: a set of zones for each card."""
    may = {card: {"deck"} for card in range(20)}

    def named(t):
        hands = {seat: hand(t, seat) for seat in t.seats}
        return {"deck": t.state.deck, "discards": t.state.discards, "row": t.state.row, **hands}

    def stir(t):
        zones = named(t)
        for _ in range(t.rng.randint(5, 60)):
            source = t.rng.choice([name for name, zone in zones.items() if zone])
            target = t.rng.choice([name for name in zones if name != source])
            card = t.rng.choice(zones[source])
            t.move(card, zones[source], zones[target])
            if {source, target} & {0, "row"}:
                may[card] = {target}
            else:
                for places in may.values():
                    places |= {target} if source in places else set()
            if not zones[source]:
                for places in may.values():
                    places.discard(source)

    match = toy(stir, WAIT).start(seed)
    for number in range(20):
        sample = match.resample(0, number)
        assert sample.view(0) == match.view(0)
        state = sample.state
        zones = {"deck": state.deck, "discards": state.discards, "row": state.row}
        zones |= {seat: player.hand for seat, player in enumerate(state.players)}
        placed = [(card, name) for name, zone in zones.items() for card in zone]
        assert sorted(card for card, _ in placed) == list(range(20))
        assert all(name in may[card] for card, name in placed)


def test_with_nothing_known_a_sample_is_even():
    match = toy(bc.Deal(4, "deck", "hand"), WAIT).start(0)
    held = Counter(c for s in range(2000) for c in match.resample(0, s).state.players[1].hand)
    assert len(held) == 16
    assert all(420 < count < 580 for count in held.values())


def test_a_sample_holds_nothing_of_the_truth():
    match = play_out(Toy(3).start(987654321), limit=4)
    sample = match.resample(2, 1)
    assert sample.to_act == match.to_act
    assert sample.events(2) == match.events(2)
    assert sample.events(0) == sample.events(None) == match.events(None) != match.events(0)
    assert (sample.history, sample.view(0).step) == ((), 0)
    assert b"987654321" not in sample.to_json()
    assert sample.to_json() == match.resample(2, 9).resample(2, 1).to_json()
    assert sample.resample(0, 1).events(2) == match.events(None)
    with pytest.raises(bc.BoardcoreError, match="no action to undo"):
        sample.undo()
    assert play_out(sample).over


def test_others_sealed_answers_are_replaced():
    match = Toy(2).start(0)
    twin = match.clone()
    match.play(0, match.actions(0)[0])
    twin.play(0, twin.actions(0)[1])
    assert match.resample(1, 3).to_json() == twin.resample(1, 3).to_json()
    assert match.resample(0, 3).view(0).answer == match.view(0).answer != ()


Role = Annotated[str | None, bc.Hidden("roles", seen_by=bc.OWNER)]


class Villager(Struct):
    role: Role
    dice: Annotated[list[int], bc.Hidden(among=range(1, 7), seen_by=bc.OWNER)]


class Village(Struct):
    players: list[Villager]
    spare: Annotated[str | None, bc.Hidden("roles")]
    graveyard: Annotated[list[str], bc.Public("roles")] = []
    notes: list[str] = []


class Wolves(bc.Game):
    name = "wolves"
    player_counts = (3,)

    def setup(self, rng):
        spare, *roles = rng.shuffled(["wolf", "sheep", "sheep", "seer"])
        return Village([Villager(role, [rng.roll(), rng.roll()]) for role in roles], spare)

    def flow(self):
        def bury(t):
            t.move_all(t.zone("role", 2), t.state.graveyard)
            t.draw(t.zone("spare"), t.zone("role", 2))
            t.pass_around(t.zones("role"))
            t.reveal(t.state.players[1].dice)

        return [WAIT, bury, WAIT]

    def score(self, state, seat):
        return {"wolf": state.players[seat].role == "wolf"}


@pytest.mark.slow
def test_single_values_and_dice_are_secrets_too():
    match = Wolves().start(0)
    me = match.state.players[0]
    assert match.view(0).state.players[:2] == [me, Villager(bc.Unseen(1), bc.Unseen(2))]
    samples = [match.resample(0, seed).state for seed in range(60)]
    assert all(state.players[0] == me for state in samples)
    assert {state.players[1].dice[0] for state in samples} == {1, 2, 3, 4, 5, 6}
    assert {state.spare for state in samples} == set(
        Counter(["wolf", "sheep", "sheep", "seer"]) - Counter([me.role])
    )
    play(match, "pass", "pass", "pass")
    assert match.view(None).state.players[1].dice == match.state.players[1].dice
    assert match.view(0).state.spare == bc.Unseen(0)
    check_game(Wolves)
