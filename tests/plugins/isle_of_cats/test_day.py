"""The standard game's phases, in their order."""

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
    isle,
    names,
    nearly_full,
    options,
    place_anywhere,
    run_until,
)


def test_set_up():
    state = isle(4).start(3).state
    assert len({player.boat for player in state.players}) == 4
    assert [(p.baskets, p.fish, len(p.pack)) for p in state.players] == [(1, 20, 7)] * 4
    assert state.order.seats == (0, 1, 2, 3)
    assert (len(state.oshax), len(state.commons)) == (6, 44)
    assert len({isle().start(seed).state.players[0].boat for seed in range(30)}) == 4


@pytest.mark.parametrize(("players", "per_player"), [(2, 2), (3, 2), (4, 2), (3, 1)])
def test_each_field_gets_its_cats(players, per_player):
    state = isle(players, cats_per_player=per_player).start(0).state
    assert len(state.left) == len(state.right) == players * per_player


def test_a_rare_treasure_drawn_goes_to_the_supply_and_does_not_count():
    position = arrange(cats_per_player=1)
    drawn = ["blue-I", "rare-O", "red-I", "green-I", "rare-I", "purple-I"]
    position.put(position.state.bag, "rare-L", *reversed(drawn))
    match = position.start()
    assert names(match, match.state.left) == ["blue-I", "red-I"]
    assert names(match, match.state.right) == ["green-I", "purple-I"]
    assert names(match, match.state.rares) == ["rare-O", "rare-I"]


def test_fish_and_cards_last_from_day_to_day():
    position = arrange(fish=7)
    hand(position, 0, "half")
    state = position.start("fishing", day=2).state
    assert (state.players[0].fish, len(state.players[0].hand)) == (27, 1)


@pytest.mark.parametrize(("day", "receiver"), [(1, 1), (2, 2), (3, 1), (4, 2), (5, 1)])
def test_packs_pass_left_on_odd_days_and_right_on_even(day, receiver):
    match = arrange(3).start("explore", day=day)
    pack = set(match.state.players[0].pack)
    for seat in (2, 0, 1):
        for _ in range(2):
            match.play(seat, match.actions(seat)[0])
    assert set(match.state.players[receiver].pack) == pack - set(match.state.players[0].drafted)
    assert len(match.state.players[receiver].pack) == 5


def test_after_three_picks_the_last_card_is_passed_on_and_taken():
    match = arrange(4).start("explore")
    pack = set(match.state.players[0].pack)
    run_until(match, lambda: asking(match)[0] == "keep-cards")
    assert len(match.history) == 4 * 6
    assert [len(pack & set(player.drafted)) for player in match.state.players] == [2, 2, 2, 1]
    assert [len(player.drafted) for player in match.state.players] == [7] * 4


def keeping(fish, *cards):
    position = arrange(fish=fish)
    position.put(position.state.players[0].drafted, *cards)
    position.put(position.state.players[1].drafted, "half")
    return position.start("keep-cards")


def test_kept_cards_are_paid_for_and_the_rest_discarded_face_down():
    match = keeping(9, "oshax", "speed-4", "speed-4", "basket", "half")
    assert options(match) == ["keep oshax", "keep speed-4", "keep basket", "keep half", "done"]
    play(match, "keep oshax", "keep speed-4")
    with pytest.raises(bc.IllegalAction, match="costs too much"):
        play(match, "keep basket")
    play(match, "done")
    assert match.state.players[0].fish == 9, "nothing happens until all have answered"
    play(match, "done")
    assert (match.state.players[0].fish, len(match.state.players[0].hand)) == (3, 2)
    assert match.view(0).state.discards == bc.Unseen(4)


def test_a_card_cannot_be_played_before_its_keep_step_is_over():
    position = arrange()
    position.put(position.state.players[0].drafted, "basket")
    hand(position, 0, "half")
    match = position.start("explore/anytime")
    assert options(match) == ["pass"]
    play(match, "pass", "keep basket")
    assert (match.view(0).phase[-1], options(match)) == ("read lessons", ["play basket", "pass"])


def test_lessons_must_be_read_public_ones_in_island_order():
    position = arrange()
    position.state.order = bc.TurnOrder((1, 0))
    hand(position, 0, 144, 120, 121, "half")
    hand(position, 1, 147, 145)
    match = position.start("read lessons/each-player")
    assert asking(match) == ("name-lesson-colour", (1,))
    play(match, "name red", "name blue")
    assert match.state.public_lessons == [147, 145, 144]
    assert match.state.named_colours == {145: "red", 144: "blue"}
    assert match.view(0).state.players[0].lessons == [120, 121]
    assert match.view(1).state.players[0].lessons == bc.Unseen(2)
    assert len(match.state.players[0].hand) == 1


def test_rescue_cards_are_committed_in_order_face_down_then_revealed():
    position = arrange(3)
    fields(position)
    position.state.order = bc.TurnOrder((2, 0, 1))
    hand(position, 0, "speed-4", "oshax")
    hand(position, 1, "half-speed-3", "half-speed-1", "half")
    hand(position, 2, "basket-speed-1", "half")
    match = position.start("rescue cats")
    assert asking(match) == ("commit-cards", (2,))
    play(match, "commit basket-speed-1", "done")
    assert match.view(0).state.players[2].committed == bc.Unseen(1)
    assert options(match) == ["commit speed-4", "done"]
    play(match, "commit speed-4", "done", "commit half-speed-3", "commit half-speed-1", "done")
    assert len(match.view(None).state.players[1].committed) == 2
    assert isinstance(match.view(None).state.players[1].committed, list)
    assert match.state.order.seats == (0, 1, 2), "4, 4, 1: the tie keeps its order"
    assert [player.half_baskets for player in match.state.players] == [0, 2, 2]


def rescuing(fish=20, **player):
    position = arrange(fish=fish)
    fields(position)
    for name, value in player.items():
        setattr(position.state.players[0], name, value)
    return position


@pytest.mark.parametrize(("action", "fish"), [("left blue-I", 17), ("right green-I", 15)])
def test_a_rescue_costs_a_basket_and_its_fields_fish(action, fish):
    match = rescuing().start(RESCUING)
    play(match, f"rescue {action}", "place 5,4 turn 0")
    player = match.state.players[0]
    assert (player.fish, player.baskets_used, len(player.covered)) == (fish, 1, 5)
    assert asking(match) == ("rescue-cat", (1,))


def test_a_rescue_needs_the_fish():
    match = rescuing(fish=4).start(RESCUING)
    assert options(match) == ["rescue left blue-I", "rescue left red-P", "pass"]
    with pytest.raises(bc.IllegalAction, match="takes 5 fish"):
        play(match, "rescue right green-I")


def test_half_a_basket_carries_nothing():
    position = rescuing(baskets=0, half_baskets=1)
    hand(position, 0, "half")
    match = position.start(RESCUING)
    with pytest.raises(bc.IllegalAction, match="no basket"):
        play(match, "rescue left blue-I")


def test_card_baskets_are_spent_before_permanent_ones():
    match = rescuing(half_baskets=3).start(RESCUING)
    play(match, "rescue left blue-I")
    assert (match.state.players[0].half_baskets, match.state.players[0].baskets_used) == (1, 0)


def test_a_pass_lasts_for_the_phase():
    position = rescuing()
    position.state.players[1].baskets = 2
    match = position.start(RESCUING)
    play(match, "pass", "rescue left blue-I", "place 5,4 turn 0")
    assert asking(match) == ("rescue-cat", (1,))
    assert match.view(None).passed == (0,)


def test_rescuing_ends_when_the_fields_are_empty_and_committed_cards_go():
    position = arrange()
    fields(position, ["blue-I"], [])
    hand(position, 0, "basket-speed-1", "half", "oshax")
    match = position.start("rescue cats")
    play(match, "commit basket-speed-1", "commit half", "done", "pass")
    play(match, "rescue left blue-I", "place 5,4 turn 0")
    player = match.state.players[0]
    assert asking(match) == ("play-rare-find", (0,))
    assert (player.committed, player.half_baskets, len(match.state.discards)) == ([], 0, 2)
    assert match.view(1).state.players[0].committed == bc.Unseen(0)


def test_at_night_cats_leave_treasures_stay_and_baskets_refresh():
    position = rescuing(baskets_used=1)
    [rare] = position.put(position.state.rares, "rare-O")
    cats = position.state.left + position.state.right
    state = position.start("night/night").state
    assert (state.gone, state.rares[0], state.players[0].baskets_used) == (cats, rare, 0)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("place 0,0 turn 0", "wholly on the boat"),
        ("place 18,4 turn 0", "wholly on the boat"),
        ("place 3,4 turn 0", "overlap"),
        ("place 10,3 turn 0", "share a side"),
        ("place 5,3 turn 2", "turns run from 0 to 1"),
    ],
)
def test_placing_refuses_with_the_reason(action, reason):
    position = rescuing()
    aboard(position, 0, "red-I", 5, 4)
    match = position.start(RESCUING)
    play(match, "rescue left blue-I")
    with pytest.raises(bc.IllegalAction, match=reason):
        play(match, action)
    play(match, "place 9,3 turn 0")  # across a wall


def test_a_cat_with_no_legal_place_cannot_be_taken():
    position = rescuing()
    nearly_full(position, 0)
    match = position.start(RESCUING)
    assert options(match) == ["pass"]
    with pytest.raises(bc.IllegalAction, match="fits nowhere"):
        play(match, "rescue left blue-I")


ON_THE_BLUE_MAP = "place 11,1 turn 0"


def test_a_cat_on_the_map_of_its_colour_earns_a_common_treasure():
    position = rescuing()
    position.put(position.state.rares, "rare-O")
    position.put(position.state.gone, *["common-I"] * 5)
    match = position.start(RESCUING)
    play(match, "rescue left blue-I", ON_THE_BLUE_MAP)
    assert options(match) == ["take common-1", "take common-2", "take common-L", "pass"]
    declined = match.clone()
    play(match, "take common-1", "place 10,1 turn 0")
    assert names(match, match.state.players[0].tiles) == ["blue-I", "common-1"]
    play(declined, "pass")
    assert (asking(declined), declined.view(0).passed) == (("rescue-cat", (1,)), ())


def test_a_map_of_another_colour_earns_nothing():
    match = rescuing().start(RESCUING)
    play(match, "rescue right green-I", ON_THE_BLUE_MAP)
    assert asking(match) == ("rescue-cat", (1,))


def test_the_bonus_is_skipped_when_no_treasure_is_left():
    position = rescuing()
    position.put(position.state.gone, *list(position.state.commons))
    match = position.start(RESCUING)
    play(match, "rescue left blue-I", ON_THE_BLUE_MAP)
    assert asking(match) == ("rescue-cat", (1,))


def finding(card, fish=20):
    position = arrange(fish=fish)
    position.put(position.state.rares, "rare-O")
    hand(position, 0, card)
    hand(position, 1, "half")
    return position


def test_an_oshax_takes_a_colour_and_is_a_cat_of_it():
    match = finding("oshax").start("rare finds")
    play(match, "find oshax")
    assert len(options(match)) == 6 * 5
    play(match, "take oshax-5 as blue", "place 12,0 turn 0")
    assert match.state.players[0].placed[0].colour == "blue"
    assert asking(match) == ("map-bonus", (0,))


def test_a_treasure_card_gives_one_rare():
    match = finding("rare-or-commons").start("rare finds")
    play(match, "find rare-or-commons")
    assert "pass" not in options(match), "it must place at least one tile"
    play(match, "take rare-O")
    place_anywhere(match)
    assert asking(match) == ("play-rare-find", (1,))


@pytest.mark.parametrize("second", ["take common-I", "pass"])
def test_a_treasure_card_gives_two_commons_the_second_optional(second):
    match = finding("rare-or-commons").start("rare finds")
    play(match, "find rare-or-commons", "take common-L")
    place_anywhere(match)
    assert "take rare-O" not in options(match)
    play(match, second)
    if second != "pass":
        place_anywhere(match)
    assert len(match.state.players[0].tiles) == 1 + (second != "pass")
    assert asking(match) == ("play-rare-find", (1,))


def test_two_small_treasures_are_free():
    match = finding("small-treasures", fish=0).start("rare finds")
    play(match, "find small-treasures")
    assert options(match) == ["take common-1", "take common-2"]
    play(match, "take common-2")
    place_anywhere(match)
    assert options(match) == ["take common-1", "take common-2", "pass"]


def test_a_fish_buys_any_two_commons():
    match = finding("small-treasures", fish=1).start("rare finds")
    play(match, "find small-treasures", "pay-fish")
    assert "take rare-O" not in options(match)
    play(match, "take common-I")
    place_anywhere(match)
    play(match, "take common-L")
    assert match.state.players[0].fish == 0


def test_a_find_that_could_place_nothing_cannot_be_played():
    position = finding("oshax")
    hand(position, 0, "rare-or-commons")
    nearly_full(position, 0)
    match = position.start("rare finds")
    assert options(match) == ["find rare-or-commons", "pass"]
    play(match, "find rare-or-commons")
    assert options(match) == ["take common-1", "take common-2"]


@pytest.mark.parametrize(("fish", "winners"), [((3, 5), (1,)), ((4, 4), (0, 1))])
def test_ties_go_to_more_fish_and_are_then_shared(fish, winners):
    position = arrange()
    position.state.players[0].fish, position.state.players[1].fish = fish
    result = position.start("scoring").result
    assert (result.scores, result.winners) == ((-19 - 35, -19 - 35), winners)


def test_private_lessons_are_revealed_for_scoring():
    position = arrange()
    position.put(position.state.players[0].lessons, 125)
    match = position.start("scoring")
    assert match.view(1).state.players[0].lessons == [125]
    assert match.result.breakdown[0]["private_lessons"] == 2 * 19
