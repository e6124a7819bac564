"""Each anytime card, and the windows in which they are played."""

import pytest

import boardcore as bc
from boardcore.testing import play
from tests.plugins.isle_of_cats.tables import (
    RESCUING,
    aboard,
    arrange,
    asking,
    fields,
    hand,
    names,
    nearly_full,
    options,
    place_anywhere,
    run_until,
)


def holding(*cards, **options):
    position = arrange(fish=10, **options)
    fields(position)
    hand(position, 0, *cards)
    return position


def laden(*cards):
    """Seat 0 has three red cats (one an Oshax), a blue cat, a rare, three commons, two lessons."""
    position = holding(*cards)
    aboard(position, 0, "red-I", 5, 4)
    aboard(position, 0, "red-S", 1, 2)
    aboard(position, 0, "oshax-5", 11, 3, colour="red")
    aboard(position, 0, "blue-P", 16, 3)
    aboard(position, 0, "rare-O", 7, 0)
    for x in (8, 10, 12):
        aboard(position, 0, "common-1", x, 8)
    position.put(position.state.players[0].lessons, 120, 121)
    return position


@pytest.mark.parametrize(
    ("number", "actions", "gain"),
    [
        (67, ["play fish-for-oshax"], 2),
        (78, ["play fish-for-lessons"], 2),
        (90, ["play fish-for-colours"], 2),
        (92, ["play fish-for-rares"], 2),
        (94, ["play fish-for-commons"], 3),
        (96, ["play fish-for-cats", "name red"], 3),
        (97, ["play fish-for-cats", "name green"], 0),
    ],
)
def test_fish_cards(number, actions, gain):
    match = laden(number).start(RESCUING)
    play(match, *actions)
    assert match.state.players[0].fish == 10 + gain
    assert match.state.played == [number]
    assert asking(match) == ("rescue-cat", (0,)), "the turn is still to be taken"


def test_a_card_may_be_played_for_no_gain():
    match = holding(67).start(RESCUING)
    play(match, "play fish-for-oshax")
    assert match.state.players[0].fish == 10


def test_place_apart_frees_the_next_tile_only_and_does_not_stack():
    position = holding(69, 70, "rare-or-commons")
    aboard(position, 0, "common-1", 0, 4)
    match = position.start(RESCUING)
    play(match, "play place-apart")
    assert "play place-apart" not in options(match)
    play(match, "pass", "pass", "find rare-or-commons", "take common-1", "place 21,4 turn 0")
    play(match, "take common-1")
    with pytest.raises(bc.IllegalAction, match="share a side"):
        play(match, "place 10,4 turn 0")
    play(match, "place 20,4 turn 0")
    assert "play place-apart" in options(match)


@pytest.mark.parametrize(("card", "drawn"), [("draw-2", 2), ("draw-3", 3)])
def test_drawn_cards_are_paid_for_or_discarded(card, drawn):
    position = holding(card)
    position.put(position.state.deck, "half", "speed-4", "basket")
    match = position.start(RESCUING)
    play(match, f"play {card}")
    assert match.view(1).state.players[0].pack == bc.Unseen(drawn)
    play(match, "keep basket", "done")
    assert (match.state.players[0].fish, len(match.state.discards)) == (4, drawn - 1)
    assert "play basket" in options(match)


def test_drawing_from_an_empty_deck_does_nothing():
    position = holding("draw-2")
    position.put(position.state.discards, *list(position.state.deck))
    match = position.start(RESCUING)
    play(match, "play draw-2")
    assert asking(match) == ("rescue-cat", (0,))


@pytest.mark.parametrize(("day", "lessons"), [(4, [125]), (5, [])])
def test_a_lesson_drawn_late_waits_for_the_next_reading(day, lessons):
    position = holding("draw-2")
    position.put(position.state.deck, 125)
    match = position.start(RESCUING, day=day)
    play(match, "play draw-2", "keep rats", "done")
    assert match.state.players[0].hand == [125]
    run_until(match, lambda: match.over)
    assert match.state.players[0].lessons == lessons
    assert match.result.breakdown[0]["private_lessons"] == 38 * len(lessons)


def test_a_tile_from_the_bag_must_be_placed_and_earns_its_map_bonus():
    position = holding(75)
    position.put(position.state.bag, "blue-L")
    match = position.start(RESCUING)
    play(match, "play tile-from-bag")
    assert all(option.startswith("place") for option in options(match))
    play(match, "place 14,1 turn 0")
    assert asking(match) == ("map-bonus", (0,))
    assert (match.state.players[0].fish, match.state.players[0].baskets_used) == (10, 0)


def test_a_tile_from_the_bag_that_fits_nowhere_leaves_the_game():
    position = holding(75)
    position.put(position.state.bag, "rare-O")
    nearly_full(position, 0)
    match = position.start(RESCUING)
    play(match, "play tile-from-bag")
    assert names(match, match.state.gone) == ["rare-O"]


def test_selling_a_basket_gives_up_a_used_one_first():
    position = holding(76)
    position.state.players[0].baskets, position.state.players[0].baskets_used = 2, 1
    match = position.start(RESCUING)
    play(match, "play sell-basket")
    player = match.state.players[0]
    assert (player.baskets, player.baskets_used, player.fish) == (1, 0, 15)


def test_cards_that_need_a_price_or_a_target_wait_for_it():
    position = arrange()
    hand(position, 0, 76, 77, 86, 88)
    position.state.players[0].baskets = 0
    position.put(position.state.players[0].lessons, 120)
    aboard(position, 0, "common-1", 0, 4)
    aboard(position, 0, "red-I", 1, 4)
    match = position.start("rare finds")
    assert options(match) == ["pass"]
    with pytest.raises(bc.IllegalAction, match="cannot be carried out now"):
        play(match, "play sell-basket")


def test_up_to_three_different_cats_move_to_the_end_of_the_other_field():
    match = holding(77).start(RESCUING)
    play(match, "play move-cats")
    assert "done" not in options(match)
    play(match, "move-cat left blue-I")
    assert "move-cat right blue-I" not in options(match)
    stopped = match.clone()
    play(stopped, "done")
    play(match, "move-cat right green-I", "move-cat left red-P")
    assert asking(match) == asking(stopped) == ("rescue-cat", (0,))
    assert names(match, match.state.left) == ["green-I"]
    assert names(match, match.state.right) == ["orange-X", "blue-I", "red-P"]


def test_extra_rescues_add_up_at_the_usual_price():
    position = holding(80, 81)
    position.state.players[0].baskets, position.state.players[0].fish = 4, 20
    match = position.start(RESCUING)
    play(match, "play extra-rescue", "play extra-rescue")
    for y, cat in ((4, "left blue-I"), (5, "right green-I"), (6, "left red-P")):
        assert match.to_act == (0,)
        play(match, f"rescue {cat}", f"place 8,{y} turn 0")
        if asking(match)[0] == "map-bonus":
            play(match, "pass")
    player = match.state.players[0]
    assert (player.fish, player.baskets_used, player.extra_rescues) == (9, 3, 0)
    assert asking(match) == ("rescue-cat", (1,))


def test_an_extra_rescue_lasts_until_used_even_overnight():
    position = holding(80)
    position.state.players[0].baskets = 2
    match = position.start(RESCUING)
    play(match, "play extra-rescue", "rescue left blue-I", "place 5,4 turn 0", "pass", "pass")
    assert asking(match) == ("rescue-cat", (0,)), "declining it is not passing"
    play(match, "pass")
    assert (match.view(0).counts, match.state.players[0].extra_rescues) == ({"day": 2}, 1)


def test_four_tiles_are_drawn_one_at_a_time():
    position = holding(83)
    position.put(position.state.bag, "red-X", "red-T", "rare-O", "red-W", "red-V")
    match = position.start(RESCUING)
    play(match, "play add-tiles")
    assert (names(match, match.state.held), match.state.rares) == (["red-V"], [])
    play(match, "send right", "send left", "send right")
    assert names(match, match.state.left[2:]) == ["red-W"]
    assert names(match, match.state.right[2:]) == ["red-V", "red-T"]
    assert names(match, match.state.rares + match.state.bag[-1:]) == ["rare-O", "red-X"]
    assert asking(match) == ("rescue-cat", (0,))


def test_a_new_basket_is_usable_at_once():
    position = holding(84)
    position.state.players[0].baskets_used = 1
    match = position.start(RESCUING)
    play(match, "play basket", "rescue left blue-I")
    assert match.state.players[0].baskets == 2


def test_two_lessons_are_traded_in_secret_for_a_basket():
    position = laden(86)
    position.put(position.state.players[0].lessons, 122)
    match = position.start(RESCUING)
    play(match, "play basket-for-lessons", "discard-lesson rare-treasures")
    play(match, "discard-lesson lonely-cats")
    assert (match.state.players[0].lessons, match.state.players[0].baskets) == ([121], 2)
    assert match.events(1)[-1] == bc.Moved("players[0].lessons", "discards", 2, None)


def test_two_treasures_are_traded_for_a_basket_and_leave_the_game():
    match = laden(88).start(RESCUING)
    before = match.state.players[0].covered
    play(match, "play basket-for-treasures")
    assert len(options(match)) == 4
    play(match, "discard-treasure 7,0", "discard-treasure 10,8")
    player = match.state.players[0]
    assert set(before - player.covered) == {(7, 0), (8, 0), (7, 1), (8, 1), (10, 8)}
    assert (player.baskets, names(match, match.state.gone)) == (2, ["rare-O", "common-1"])


def test_a_window_goes_round_in_island_order_until_a_lap_plays_nothing():
    position = arrange(3)
    position.state.order = bc.TurnOrder((2, 1, 0))
    hand(position, 2, "half")
    hand(position, 0, 84, 85)
    match = position.start("scoring")
    play(match, "pass", "play basket", "pass", "pass")
    assert [seat for seat, _ in match.history] == [2, 0, 2, 0], "seat 1 holds no card"
    assert match.over


def windows_of_a_day(**options):
    position = arrange(**options)
    hand(position, 0, "half")
    match = position.start("fill the fields", day=5)
    asked = []

    def note():
        if not match.over and asking(match) == ("play-anytime-or-pass", (0,)):
            asked.append(match.view(0).phase[-1])
        return match.over

    run_until(match, note)
    return asked


def test_windows_open_at_four_moments():
    assert windows_of_a_day() == ["explore", "read lessons", "rescue cats", "scoring"]


def test_the_option_adds_a_window_before_every_turn():
    assert windows_of_a_day(anytime_windows="turns") == [
        "explore",
        "read lessons",
        *["rescue cats"] * 3,
        *["rare finds"] * 2,
        "scoring",
    ]


def test_a_card_cannot_be_played_in_the_middle_of_placing_or_out_of_turn():
    position = holding(84)
    hand(position, 1, 85)
    match = position.start(RESCUING)
    with pytest.raises(bc.IllegalAction, match="not seat 1's turn"):
        play(match, "play basket", seat=1)
    play(match, "rescue left blue-I")
    with pytest.raises(bc.IllegalAction, match="the question is"):
        play(match, "play basket")
    place_anywhere(match)


def test_spending_card_baskets_first_costs_nothing_when_a_basket_is_then_sold():
    position = arrange(fish=3)
    fields(position)
    hand(position, 0, "basket-speed-1", "sell-basket")
    match = position.start("rescue cats")
    play(match, "commit basket-speed-1", "done", "pass", "rescue left blue-I")
    place_anywhere(match)
    play(match, "pass", "play sell-basket", "rescue left red-P")
    player = match.state.players[0]
    assert (player.baskets, player.half_baskets, player.fish) == (0, 0, 2)


def test_rescue_cards_are_revealed_in_the_order_of_their_numbers():
    position = arrange()
    hand(position, 0, 55, 7)
    match = position.start("rescue cats")
    play(match, "commit basket-speed-3", "commit speed-4")
    assert bc.Revealed("players[0].committed", (7, 55)) in match.events(1)
