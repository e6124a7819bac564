"""The family game and the solo game."""

import pytest

import boardcore as bc
from boardcore.testing import play
from boardcore_isle_of_cats.rules.solo import SisterScored
from tests.plugins.isle_of_cats.tables import (
    RESCUING,
    aboard,
    arrange,
    asking,
    fields,
    hand,
    isle,
    names,
    options,
    run_until,
)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": 5}, "for 1, 2, 3 or 4 players, not 5"),
        ({"players": 1, "mode": "family"}, "2 to 4 players"),
        ({"players": 2, "mode": "solo"}, "players=1"),
        ({"players": 2, "difficulty": "hard"}, "only to the solo game"),
        ({"mode": "famly"}, "did you mean family"),
        ({"cats_per_player": 3}, "cats_per_player cannot be 3"),
        ({"cats": 1}, "no option 'cats'"),
    ],
)
def test_settings_that_do_not_go_together_are_refused(settings, message):
    with pytest.raises(bc.LoadError, match=message):
        bc.load("isle_of_cats", **settings)


def test_family_players_keep_two_of_three_lessons_in_secret():
    match = isle(3, mode="family").start(0)
    assert (match.to_act, len(options(match))) == ((0, 1, 2), 3)
    run_until(match, lambda: asking(match)[0] == "take-cat")
    assert match.view(0).state.players[1].lessons == bc.Unseen(2)
    assert all(151 <= card <= 168 for card in match.state.players[1].lessons)
    assert (match.state.oshax, match.state.players[0].fish) == ([], 0)


def test_family_cats_are_free_and_the_first_player_moves_to_the_back():
    position = arrange(3, mode="family", fish=0)
    fields(position, ["blue-I"], ["green-I"])
    match = position.start("rescue cats")
    play(match, "rescue right green-I", "place 5,4 turn 0", "pass")
    play(match, "rescue left blue-I", "place 6,4 turn 0")
    assert (match.view(0).counts, match.state.order.seats) == ({"day": 2}, (1, 2, 0))
    assert match.to_act == (1,)


def test_a_family_map_bonus_may_be_a_rare_treasure_which_scores_nothing():
    position = arrange(mode="family")
    fields(position, ["blue-I"], [])
    position.put(position.state.rares, "rare-O")
    match = position.start("rescue cats", day=5)
    play(match, "rescue left blue-I", "place 11,1 turn 0", "take rare-O", "place 11,2 turn 0")
    assert match.result.breakdown[0]["rare_treasures"] == 0


def test_family_ties_go_to_the_most_full_rooms():
    position = arrange(mode="family")
    aboard(position, 1, "common-I", 20, 3, orientation=1)
    aboard(position, 1, "common-1", 21, 4)
    assert list(position.game.winners(position.state, [0, 0])) == [1]


@pytest.mark.parametrize(
    ("difficulty", "advanced"),
    [("easy", 0), ("medium", 1), ("hard", 2), ("very_hard", 3), ("expert", 4)],
)
def test_solo_set_up(difficulty, advanced):
    match = isle(1, difficulty=difficulty).start(1)
    sister = match.view(0).state.sister
    assert [number >= 207 for number in sister.lessons] == [False] * 3 + [True] * advanced
    assert (len(sister.colours_shown), sister.colours, sister.leads) == (1, bc.Unseen(4), False)
    assert (len(match.state.left), len(match.state.right)) == (4, 4)


def test_the_solo_draft_is_three_of_five_twice_and_one_more():
    match = isle(1).start(1)
    run_until(match, lambda: asking(match)[0] == "keep-cards")
    assert len(match.history) == 6
    assert (len(match.state.players[0].drafted), len(match.state.discards)) == (7, 4)


def test_a_colour_is_shown_after_each_day_and_her_score_must_be_beaten():
    match = isle(1).start(1)
    for day in range(1, 6):
        run_until(match, lambda day=day: match.view(0).counts["day"] == day)
        assert len(match.state.sister.colours_shown) == day
    run_until(match, lambda: match.over)
    target = match.game.sister_score(match.state)
    assert (match.events(0)[-1], match.result.winners) == (SisterScored(target), ())
    assert [match.game.winners(match.state, [target + n]) for n in (0, 1)] == [[], [0]]


LEFT = ["blue-I", "blue-L", "blue-N", "blue-P"]
RIGHT = ["red-I", "red-L", "red-N", "red-P"]


def against(*baskets, left=LEFT, right=RIGHT):
    position = arrange(1)
    fields(position, left, right)
    position.put(position.state.sister.baskets, *reversed(baskets))
    position.state.players[0].baskets = 3
    hand(position, 0, "speed-4")
    return position


def gone(match):
    return names(match, match.state.gone)


def test_a_faster_sister_plays_one_card_before_each_turn_and_the_rest_at_a_pass():
    match = against(193, 187, 177, 174).start("rescue cats")  # speed 7, three cards
    play(match, "done")
    assert match.view(0).state.sister.turned_up == [193]
    play(match, "pass")
    assert gone(match) == ["red-L"]
    play(match, "rescue left blue-N", "place 5,4 turn 0")
    assert gone(match) == ["red-L", "blue-I", "red-P"], "numbers close up as each cat goes"
    play(match, "pass")
    assert gone(match)[3:] == ["red-N", "red-I"]
    assert match.state.sister.played == [193, 187, 177]
    assert asking(match)[0] == "play-rare-find"


@pytest.mark.parametrize("led", [False, True])
def test_equal_speed_keeps_the_order(led):
    position = against(187)  # speed 4
    position.state.sister.leads = led
    match = position.start("rescue cats")
    play(match, "commit speed-4")
    assert (match.state.sister.leads, len(gone(match))) == (led, 2 * led)


def test_a_slower_sister_plays_after_each_turn():
    match = against(177, 174).start("rescue cats")  # speed 1, two cards
    play(match, "commit speed-4", "rescue left blue-I")
    assert gone(match) == []
    play(match, "place 5,4 turn 0")
    assert gone(match) == ["red-I", "blue-P"]


def after_her_card(number, edit=lambda position: None, **cats):
    position = against(number, **cats)
    position.state.sister.to_play = 1
    edit(position)
    return position.start("rescue cats/while")


def test_she_plays_on_when_the_fields_are_empty():
    position = against(175, 178, 183, 185, left=[], right=[])
    match = position.start("rescue cats")
    play(match, "done", "pass")
    assert gone(match) == ["common-1", "common-L", "common-2", "common-I"]


def test_rare_treasures_are_numbered_by_shape():
    def supply(position):
        position.put(position.state.rares, "rare-T", "rare-T", "rare-O", "rare-T", "rare-I")

    assert gone(after_her_card(180, supply))[1:] == ["rare-O"]
    assert gone(after_her_card(184, supply))[1:] == ["rare-I"], "past the end means the last"
    match = after_her_card(182, supply)
    assert names(match, match.state.rares) == ["rare-T", "rare-T", "rare-O", "rare-I"]
    assert len(gone(after_her_card(180))) == 1, "with none, nothing happens"


def test_oshax_are_numbered_along_their_shuffled_row():
    row = against().state.oshax
    assert row != sorted(row)
    assert after_her_card(176).state.gone[1] == row[2]


@pytest.mark.parametrize(
    ("number", "left", "right", "after"),
    [
        (192, LEFT, RIGHT, (["red-L", *LEFT[2:]], ["red-I", "blue-I", *RIGHT[2:]])),
        (194, LEFT, [], (["blue-P", "blue-N", "blue-L"], [])),
        (194, [], RIGHT, ([], ["red-P", "red-N", "red-L"])),
        (194, ["blue-I"], ["red-I"], ([], ["blue-I"])),  # both mean the last: the last two
        (194, ["blue-I"], [], ([], [])),
    ],
)
def test_a_switch_exchanges_two_cats(number, left, right, after):
    match = after_her_card(number, left=left, right=right)
    assert (names(match, match.state.left), names(match, match.state.right)) == after


def test_she_does_not_act_outside_the_rescue():
    match = against(193).start(RESCUING)
    play(match, "pass", "pass")
    assert match.state.sister.played == []


def test_the_option_opens_a_window_before_her_turns_too():
    position = arrange(1, anytime_windows="turns")
    fields(position, LEFT, RIGHT)
    position.put(position.state.sister.baskets, 193)
    position.state.sister.leads, position.state.sister.to_play = True, 1
    hand(position, 0, "move-cats")
    match = position.start(RESCUING)
    play(match, "play move-cats", "move-cat left blue-I", "done")
    assert gone(match) == ["red-N"], "the sixth cat, counted after the move"


def test_no_window_reopens_the_rescue_once_she_has_emptied_the_fields():
    position = arrange(1, anytime_windows="turns")
    fields(position, ["blue-I"], ["red-P"])
    position.put(position.state.sister.baskets, 187)
    position.state.sister.leads, position.state.sister.to_play = True, 1
    hand(position, 0, "add-tiles")
    match = position.start(RESCUING)
    play(match, "pass")
    assert (len(gone(match)), match.view(0).phase) == (2, ("day", "rare finds"))
