"""What bots make of a position. They know a card by its rule and value, not by its name."""

import pytest

import boardcore as bc
from boardcore.engine.inspection import table_of
from boardcore.testing import Position, play
from boardcore_isle_of_cats.bot.aims import aims_of, pulls
from boardcore_isle_of_cats.bot.forecasts import rule_name
from boardcore_isle_of_cats.bot.outlook import cargo_of
from tests.plugins.isle_of_cats.tables import aboard, arrange, hand, isle

COLUMNS = "numbers", "name", "type", "cost", "speed", "half_baskets", "rule", "value"


def with_cards(change):
    rows = [{column: row[column] for column in COLUMNS} for row in isle().rows("cards")]
    return bc.load("isle_of_cats", 2, cards=[{**row, **change(row)} for row in rows])


def worth(game, number, zone="hand"):
    position = Position(game, 0)
    aboard(position, 0, "blue-I", 8, 4)
    position.put(getattr(position.state.players[0], zone), game.cards[number].name)
    position.put(position.state.players[1].hand, game.cards[7].name)  # so that somebody is asked
    return game.evaluate(table_of(position.start("read lessons")), 0)


@pytest.mark.parametrize("zone", ["hand", "drafted"])
def test_a_renamed_card_keeps_its_worth(zone):
    renamed = with_cards(
        lambda row: {"name": f"my-{row['name']}", "rule": row["rule"] or row["name"]}
    )
    one_of_each = {card.name: number for number, card in isle().cards.items()}.values()
    worths = [worth(isle(), number, zone) for number in one_of_each]
    assert [worth(renamed, number, zone) for number in one_of_each] == worths
    assert len(set(worths)) > 10


def test_a_cards_worth_follows_its_value():
    def drawing(count):
        return with_cards(lambda row: {"value": count} if row["name"] == "draw-2" else {})

    assert worth(isle(), 71) < worth(drawing(3), 71) == worth(isle(), 73) < worth(drawing(5), 71)


def evaluated(match):
    return match.game.evaluate(table_of(match), 0)


def against_the_sister(rule, fish=20):
    position = arrange(1, fish=fish)
    cards = position.game.sister_lessons
    position.state.sister.lessons = tuple(n for n in cards if rule_name(cards[n]) == rule)
    position.game = type("Unchecked", (type(position.game),), {"validate": lambda *_: ()})(1)
    aboard(position, 0, "blue-I", 8, 4)
    return position


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("windows", ["phases", "always"])
def test_a_new_day_is_worth_what_the_night_before_was(players, windows):
    position = arrange(players, anytime_windows=windows)
    aboard(position, 0, "blue-I", 8, 4)
    hand(position, 0, "half")
    if sister := position.state.sister:
        position.put(sister.colours_shown, "blue", "red")
    match = position.start("rare finds", day=2)
    before = evaluated(match)
    while "rare finds" in table_of(match).phase:
        play(match, "pass")
    assert "explore" in table_of(match).phase
    assert evaluated(match) == pytest.approx(before)


def test_a_card_that_can_no_longer_be_played_is_worth_nothing():
    def after_passing(card):
        position = arrange()
        hand(position, 0, card)
        hand(position, 1, "oshax")
        match = position.start("rare finds", day=5)
        before = evaluated(match)
        play(match, "pass")
        assert not match.over
        return before, evaluated(match)

    (with_oshax, without), (_, idle) = after_passing("oshax"), after_passing("half")
    assert with_oshax > without == idle


def test_hoarded_fish_are_a_loss_when_the_sister_counts_them():
    def gain_by_more_fish(rule):
        worths = []
        for fish in 5, 40:
            position = against_the_sister(rule, fish)
            hand(position, 0, "half")
            worths.append(evaluated(position.start("rare finds", day=3)))
        return worths[1] - worths[0]

    assert gain_by_more_fish("fish") < 0 < gain_by_more_fish("rats")


@pytest.mark.parametrize(("rule", "covers"), [("rats", True), ("covered-maps", False)])
def test_the_sisters_lessons_steer_the_shortlist(rule, covers):
    position = against_the_sister(rule)
    hand(position, 0, "half")
    match = position.start("rare finds", day=1)
    player = match.state.players[0]
    cargo = cargo_of(match.game, player.boat, player.placed)
    cells = cargo.plan.rats if covers else cargo.hull.maps
    weights = dict(pulls(cargo, "red", aims_of(table_of(match), 0))["covers"])
    assert weights[cells] > 2 if covers else weights[cells] < -2


@pytest.mark.parametrize("players", [1, 2])
def test_with_nothing_left_to_play_the_estimate_is_the_score(players):
    position = arrange(players, fish=0)
    aboard(position, 0, "blue-I", 8, 4)
    hand(position, 0, "half")
    if sister := position.state.sister:
        position.put(sister.colours_shown, "blue", "red", "green", "purple", "orange")
    match = position.start("rare finds", day=5)
    before = evaluated(match)
    while not match.over:
        play(match, "pass")
    assert before == pytest.approx(evaluated(match), abs=0.1)
