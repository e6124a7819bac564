"""An expansion's anytime cards, written as plain functions or as rules that wait."""

import pytest

import boardcore as bc
from boardcore.testing import Position, play
from boardcore_isle_of_cats import Effect
from boardcore_isle_of_cats.actions import Name
from boardcore_isle_of_cats.components import COLOURS
from tests.plugins.isle_of_cats.tables import RESCUING, asking, fields, hand


class Wish(bc.Decision):
    fish: int
    actions = (Name,)

    def options(self, t, seat):
        return Name.each(COLOURS)

    def apply(self, t, seat, action):
        t.state.players[seat].fish += self.fish * len(action.colour)


def wish(t, seat, fish):
    t.ask(seat, Wish(fish))


async def wish_twice(t, seat, fish):
    first = await t.ask(seat, Name.each(COLOURS))
    second = await t.ask(seat, [Name(colour) for colour in COLOURS if colour != first.colour])
    t.state.players[seat].fish += fish * len(first.colour + second.colour)


def herd(t, seat, most):
    t.game.cards[77].rule.play(t, seat, most)
    t.state.players[seat].fish += 1


def rescuing_with(tmp_path, rule):
    """Seat 0 has 10 fish, has taken a cat, and has just played the card instead of placing it."""
    (tmp_path / "cards.csv").write_text("numbers,name,type,cost,value\n900,charm,anytime,0,2\n")
    expansion = bc.Expansion(
        "charms",
        "isle_of_cats",
        tables={"cards": tmp_path / "cards.csv"},
        rules={"anytime": {"charm": Effect("a charm", rule)}},
    )
    position = Position(bc.load("isle_of_cats", expansions=[expansion]))
    position.state.players[0].fish = 13
    fields(position)
    hand(position, 0, "charm")
    match = position.start(RESCUING, day=1)
    play(match, "pass", "rescue left blue-I", "play charm")
    return bc.from_json(match.resample(0, 0).to_json(), game=match.game)


@pytest.mark.parametrize(
    ("rule", "answers", "fish"),
    [
        (wish, ["name red"], 16),
        (wish_twice, ["name red", "name blue"], 24),
        (herd, ["move-cat left red-P", "move-cat right green-I"], 11),
    ],
)
def test_a_card_asks_its_questions_and_the_rescue_goes_on(tmp_path, rule, answers, fish):
    match = rescuing_with(tmp_path, rule)
    play(match, *answers)
    assert (match.state.players[0].fish, asking(match)) == (fish, ("place-tile", (0,)))


def test_whether_a_card_is_playable_cannot_wait():
    with pytest.raises(bc.RulesError, match="wish_twice uses async"):
        Effect("a charm", wish, playable=wish_twice)
