import msgspec

import boardcore as bc
from boardcore.testing import play
from tests.plugins.isle_of_cats.tables import arrange, asking, hand, isle, run_until


def test_matches_that_differ_only_in_what_a_seat_never_saw_are_the_same_to_it():
    matches = []
    for secret, seed in (("basket", 0), ("oshax", 1)):
        position = arrange(3, seed=seed)
        hand(position, 0, 7, 84)
        hand(position, 1, secret, "half")
        match = position.start("read lessons")
        play(match, "pass", "pass")
        matches.append(match)
    one, other = matches
    assert one.state != other.state
    assert msgspec.json.encode(one.view(0)) == msgspec.json.encode(other.view(0))
    assert (one.events(0), one.actions(0)) == (other.events(0), other.actions(0))
    assert one.resample(0, 5).to_json() == other.resample(0, 5).to_json()
    assert one.resample(0, 5).state != one.resample(0, 6).state


def test_samples_respect_what_a_seat_saw_in_the_draft():
    match = isle(3).start(4)
    pack = set(match.state.players[0].pack)
    run_until(match, lambda: len(match.history) == 12)  # two picks each: the pack is two seats on
    passed = pack - set(match.state.players[0].drafted)
    taken = set()
    for seed in range(50):
        _, second, third = match.resample(0, seed).state.players
        assert passed <= {*second.drafted, *third.pack}
        taken.add(frozenset(passed & set(second.drafted)))
    assert len(taken) > 3, "which of them the neighbour took is still open"


def test_own_discards_stay_discarded_and_face_down_cards_keep_their_type():
    match = isle(2).start(4)
    run_until(match, lambda: asking(match)[0] == "keep-cards")
    mine = set(match.state.players[0].drafted)
    play(match, "done", seat=0)
    rng = bc.Rng(2)
    while not (match.state.players[1].lessons and match.state.players[1].committed):
        seat = match.to_act[-1]
        match.play(seat, match.actions(seat)[0] if seat else rng.choice(match.actions(seat)))
    for seed in range(50):
        state, cards = match.resample(0, seed).state, match.game.cards
        assert mine <= set(state.discards)
        assert {cards[card].type for card in state.players[1].lessons} == {"lesson"}
        assert {cards[card].type for card in state.players[1].committed} == {"rescue"}


def test_a_hand_is_known_to_hold_no_lesson_once_lessons_are_read():
    position = arrange()
    hand(position, 1, "rats", "oshax", "half", "basket")
    match = position.start("read lessons")
    play(match, "pass")
    for seed in range(30):
        sample = match.resample(0, seed).state.players[1]
        assert not any("lesson" in match.game.cards[card].type for card in sample.hand)


def test_a_seat_with_any_card_is_asked_even_if_it_can_only_pass():
    position = arrange()
    hand(position, 1, "oshax")
    match = position.start("rescue cats")
    assert (asking(match), list(match.actions(1))) == (("commit-cards", (1,)), [bc.DONE])
