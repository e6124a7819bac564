"""`anytime_windows="always"`: each moment at which a card can be played, and cards within cards."""

import pytest

import boardcore as bc
from boardcore import render
from boardcore.bots import BotSpec, Turn
from boardcore.engine.inspection import is_follow_up
from boardcore.testing import integrity, play
from boardcore.testing.walk import Moment, walk
from boardcore_isle_of_cats.actions import Keep, Pick, Play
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

FINDING = "rare finds"


def holding(*cards, left=("blue-I", "red-P"), right=("green-I",), **settings):
    position = arrange(anytime_windows="always", **settings)
    fields(position, left, right)
    hand(position, 0, *cards)
    return position


def on_turn(position, at=RESCUING):
    """Start there, and pass in the window before seat 0's turn."""
    match = position.start(at)
    assert asking(match) == ("play-anytime-or-pass", (0,))
    play(match, "pass")
    return match


def cover_the_blue_map(match):
    plan, shape = match.game.boats["blue"], match.game.shapes["blue-I"]
    spot = next(s for s in shape.placements(plan.grid.all) if s.cells & plan.maps["blue"])
    play(match, "rescue left blue-I", f"place {spot.x},{spot.y} turn {spot.orientation}")


def test_between_a_cat_and_its_map_treasure():
    match = on_turn(holding("place-apart"))
    cover_the_blue_map(match)
    assert asking(match) == ("map-bonus", (0,))
    play(match, "play place-apart", "take common-1", "place 21,4 turn 0")
    assert names(match, match.state.players[0].tiles) == ["blue-I", "common-1"]


def test_a_treasure_that_fits_nowhere_waits_for_a_card_to_make_room():
    position = holding("rare-or-commons", "basket-for-treasures")
    aboard(position, 0, "rare-O", 7, 3)
    nearly_full(position, 0)
    match = on_turn(position, FINDING)
    play(match, "find rare-or-commons", "take common-2")
    place_anywhere(match)
    assert options(match) == ["pass", "play basket-for-treasures"]
    play(match, "play basket-for-treasures", "discard-treasure 7,3", "discard-treasure 20,4")
    assert "take common-2" in options(match)


def test_after_seeing_the_tile_of_card_75():
    position = holding(75, 69)
    aboard(position, 0, "common-1", 0, 4)
    position.put(position.state.bag, "orange-I")
    match = on_turn(position)
    play(match, "play tile-from-bag")
    assert names(match, match.state.held) == ["orange-I"]
    before = set(options(match))
    with pytest.raises(bc.IllegalAction, match="must be placed"):
        play(match, "done")
    play(match, "play place-apart")
    play(match, min(set(options(match)) - before))
    assert len(match.state.players[0].covered.components()) == 2


def test_a_tile_that_fits_nowhere_waits_for_a_card_to_make_room():
    position = holding(75, "basket-for-treasures")
    aboard(position, 0, "rare-O", 7, 3)
    aboard(position, 0, "common-1", 9, 3)
    nearly_full(position, 0)
    position.put(position.state.bag, "blue-P")
    match = on_turn(position)
    play(match, "play tile-from-bag")
    assert options(match) == ["done", "play basket-for-treasures"]
    lost = match.clone()
    play(lost, "done")
    assert (names(lost, lost.state.gone), lost.state.held) == (["blue-P"], [])
    play(match, "play basket-for-treasures", "discard-treasure 7,3", "discard-treasure 9,3")
    place_anywhere(match)
    assert names(match, match.state.players[0].tiles) == ["blue-P"]


def test_between_the_two_rescues():
    match = on_turn(holding("extra-rescue", "basket"))
    play(match, "play extra-rescue", "rescue left blue-I")
    place_anywhere(match)
    assert options(match) == ["pass", "play basket"]
    play(match, "play basket", "rescue left red-P")
    place_anywhere(match)
    assert names(match, match.state.players[0].tiles) == ["blue-I", "red-P"]


def test_an_extra_rescue_is_played_after_the_first_rescue():
    position = holding("extra-rescue")
    position.state.players[0].baskets = 3
    match = on_turn(position)
    play(match, "rescue left blue-I")
    place_anywhere(match)
    with pytest.raises(bc.IllegalAction, match="takes an extra rescue"):
        play(match, "rescue left red-P")
    play(match, "play extra-rescue", "rescue left red-P")
    place_anywhere(match)
    assert (match.state.players[0].extra_rescues, asking(match)) == (0, ("rescue-cat", (1,)))


def test_while_paying_for_drawn_cards():
    position = holding("draw-2", "sell-basket", fish=1)
    position.put(position.state.deck, "speed-4", "basket")
    match = on_turn(position)
    play(match, "play draw-2")
    assert "keep basket" not in options(match)
    play(match, "keep speed-4", "play sell-basket")
    assert not match.view(0).answer
    play(match, "keep basket", "done")
    assert (match.state.players[0].fish, options(match)) == (0, ["pass", "play basket"])


@pytest.mark.parametrize(
    ("answer", "discarded"), [(["keep half", "done"], 1), (["keep half", "keep speed-4"], 0)]
)
def test_a_draw_within_a_draw_is_paid_for_first(answer, discarded):
    position = holding(71, 72)
    position.put(position.state.deck, 15, "speed-4", 16, "oshax")
    match = on_turn(position)
    play(match, "play draw-2", "play draw-2")
    assert set(options(match)) == {"keep half", "keep speed-4", "done"}
    play(match, answer[0])
    assert "keep half" not in options(match)
    play(match, answer[1])
    assert set(options(match)) == {"keep half", "keep oshax", "done"}
    assert len(match.state.discards) == discarded


@pytest.mark.parametrize("players", [1, 2])
def test_before_the_deal_and_not_at_the_picks(players):
    position = holding("draw-2", "basket", players=players)
    match = position.start("explore", day=2)
    assert not match.state.players[0].pack
    play(match, "play draw-2", "done", "pass")
    while isinstance(match.question, bc.Choose):
        assert all(option.startswith("pick") for option in options(match))
        play(match, options(match)[0])
    assert len(match.state.players[0].drafted) == 7
    assert "play basket" in options(match)


def test_at_the_keep_step_but_not_with_a_card_being_bought():
    position = holding("sell-basket")
    position.put(position.state.players[0].drafted, "basket", "half")
    position.put(position.state.players[1].drafted, "half")
    match = position.start("explore/each-player", day=2)
    play(match, "keep basket")
    assert options(match) == ["keep half", "done", "play sell-basket"]
    play(match, "play sell-basket", "keep basket", "done")
    assert (match.state.players[0].fish, asking(match)) == (19, ("keep-cards", (1,)))


def test_just_before_committing_rescue_cards():
    position = holding("draw-2")
    position.put(position.state.deck, "half", "speed-4")
    match = position.start("rescue cats")
    assert asking(match) == ("commit-cards", (0,))
    play(match, "play draw-2", "keep speed-4", "done", "commit speed-4")
    assert match.view(1).state.players[0].committed == [match.state.players[0].committed[0]]


@pytest.mark.parametrize("carried_on", [True, False])
def test_after_taking_the_last_cat(carried_on):
    position = holding("add-tiles", left=["blue-I"], right=[])
    position.put(position.state.bag, "red-I", "red-P", "green-I", "green-P")
    match = on_turn(position)
    play(match, "rescue left blue-I")
    place_anywhere(match)
    if carried_on:
        play(match, "play add-tiles", *["send left"] * 4)
        assert asking(match) == ("rescue-cat", (1,))
    else:
        play(match, "pass")
        assert match.view(0).phase[-1] == FINDING


def test_after_a_rare_find_and_a_pass_there_ends_only_the_turn():
    match = on_turn(holding("oshax", "oshax", "fish-for-oshax"), FINDING)
    play(match, "find oshax", "take oshax-5 as red")
    place_anywhere(match)
    play(match, "play fish-for-oshax", "pass")
    run_until(match, lambda: asking(match)[0] == "play-rare-find")
    assert match.view(0).counts["day"] == 1
    assert match.state.players[0].fish == 22
    assert "find oshax" in options(match)


def test_who_is_asked_again_rests_on_the_size_of_the_hand():
    match = on_turn(holding("half"))
    play(match, "rescue left blue-I")
    place_anywhere(match)
    assert (asking(match), options(match)) == (("rescue-another", (0,)), ["pass"])


def test_a_lesson_drawn_during_the_reading_is_read():
    position = holding("draw-2")
    game = position.game
    public = next(n for n in game.card_numbers("public lesson") if game.cards[n].rule.names_colour)
    hand(position, 0, public)
    position.put(position.state.deck, 125)
    match = on_turn(position, "read lessons")
    play(match, "play draw-2", "keep rats", "done", "name red")
    assert match.state.players[0].lessons == [125]


def test_held_tiles_are_dealt_with_latest_first():
    position = holding("add-tiles", 75)
    position.put(position.state.bag, "red-I", "red-S", "green-P", "orange-I", "purple-I")
    match = on_turn(position)
    play(match, "rescue left blue-I", "play add-tiles", "play tile-from-bag")
    assert names(match, match.state.held) == ["blue-I", "purple-I", "orange-I"]
    assert not list(match.game.validate(match.state))
    own_area = match.game.picture(match.view(0)).parts[0]
    panels = {part.title: part for part in own_area.parts if isinstance(part, render.Panel)}
    assert [tile.name for tile in panels["To place"].parts] == ["orange-I"]
    place_anywhere(match)
    run_until(match, lambda: asking(match)[0] == "choose-field")
    play(match, "send right", *["send left"] * 3)
    place_anywhere(match)
    assert names(match, match.state.right) == ["green-I", "purple-I"]
    assert names(match, match.state.players[0].tiles) == ["orange-I", "blue-I"]


def last_gap(*cards):
    """The only room is for one red-I, and that is what card 75 will draw."""
    position = holding(75, *cards)
    nearly_full(position, 0)
    player = position.state.players[0]
    player.covered = ~player.covered.grid.cells([(x, 4) for x in range(17, 22)])
    position.put(position.state.bag, "red-I")
    return position


def test_a_held_cat_whose_place_is_taken_is_lost():
    match = on_turn(last_gap())
    play(match, "rescue left blue-I", "play tile-from-bag")
    place_anywhere(match)
    assert options(match) == ["done"]
    play(match, "done")
    assert names(match, match.state.gone) == ["blue-I"]


@pytest.mark.parametrize("find", ["rare-or-commons", "small-treasures"])
def test_a_find_with_no_room_left_lapses(find):
    match = on_turn(last_gap(find), FINDING)
    play(match, f"find {find}", "play tile-from-bag")
    place_anywhere(match)
    assert (match.view(0).counts["day"], len(match.state.players[0].tiles)) == (2, 1)


def test_two_trades_cannot_share_their_lessons():
    position = holding(86, 87)
    position.put(position.state.players[0].lessons, 120, 121, 122)
    match = on_turn(position)
    play(match, "play basket-for-lessons", "play basket-for-lessons")
    play(match, *options(match)[:2])
    player = match.state.players[0]
    assert (player.baskets, len(player.lessons), asking(match)[0]) == (2, 1, "rescue-cat")


def test_two_trades_cannot_share_their_treasures():
    position = holding(88, 89)
    for x in (8, 10, 12):
        aboard(position, 0, "common-1", x, 8)
    match = on_turn(position)
    play(match, "play basket-for-treasures", "play basket-for-treasures")
    play(match, "discard-treasure 8,8", "discard-treasure 10,8")
    player = match.state.players[0]
    assert (player.baskets, len(player.tiles), asking(match)[0]) == (2, 1, "rescue-cat")


def test_the_family_game_ignores_the_option():
    plain, always = isle(mode="family"), isle(mode="family", anytime_windows="always")
    assert walk(always, 1).history == walk(plain, 1).history


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_games_full_of_interruptions_lose_nothing(players):
    game, interrupted = isle(players, anytime_windows="always"), set()
    for seed in range(3):
        match, rng = game.start(seed), bc.Rng(seed)
        while not match.over:
            seat = match.to_act[0]
            listed = [a for a in match.actions(seat).groups if isinstance(a, bc.Action)]
            liked = [
                a for a in listed if isinstance(a, Pick | Keep) and a.card in game.anytime_cards
            ]
            plays = [a for a in listed if isinstance(a, Play)]
            action = rng.choice(liked or match.actions(seat))
            if plays and (is_follow_up(match) or asking(match)[0] == "name-lesson-colour"):
                action = rng.choice(plays)
                interrupted.add(type(match.question))
            integrity.components_are_conserved(Moment(match, seat, action, 0, rng))
            match.play(seat, action)
        assert not match.state.held
        assert not any(player.pack for player in match.state.players)
    assert len(interrupted) >= 2


def test_greedy_finishes_a_game():
    match, bot, rng = isle(1, anytime_windows="always").start(0), BotSpec("greedy")(), bc.Rng(0)
    while not match.over:
        match.play(0, bot.choose(Turn(match, 0, rng)))
    assert len(match.state.players[0].tiles) > 10
