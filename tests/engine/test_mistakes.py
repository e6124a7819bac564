"""An author's mistakes get messages that point at the author's own code."""

from typing import Annotated

import msgspec
import pytest
from msgspec import Struct

import boardcore as bc
from tests.engine.toys import Card, Own, Player, Say, Speak, State, Toy, note, play_out, toy

HERE = "test_mistakes.py"


def with_field(hint, value):
    state = msgspec.defstruct("Mine", [("thing", hint)], module=__name__)
    return toy(bc.EachPlayer(Speak), setup=lambda self, rng: state(value))


@pytest.mark.parametrize(
    ("hint", "value", "message"),
    [
        (set[int], set(), r"Mine.thing is of type set\[int\], which cannot be copied"),
        (object, None, "Mine.thing is of type object"),
        (dict[tuple[int, int], int], {}, "Mine.thing cannot be saved as JSON"),
        (Player | State, Player(), "Mine.thing cannot be told apart in a save"),
        (list[Own], [[]] * 3, "the same list as another zone"),
        (list[list[Own]], [[[], [], []] for _ in range(3)], "declare that list as PerSeat"),
        (list, [], "Mine.thing is of type list"),
        (tuple[list[int], ...], (), "Mine.thing is a tuple of things that can change"),
        (list[int], (), "Mine.thing holds a tuple, against its annotation"),
        (Annotated[list[int], bc.Hidden("a", seen_by=bc.OWNER)], [], "one entry per player"),
        (Annotated[list[float], bc.Hidden("a")], [0.5], "must be a list of ints or strs"),
        (dict[str, Annotated[list[int], bc.Hidden("a")]], {}, "thing holds zones"),
    ],
)
def test_a_state_field_that_cannot_be_copied(hint, value, message):
    with pytest.raises(bc.RulesError, match=message):
        with_field(hint, value)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (
            lambda t: t.ask(0, type("Unlisted", (Speak,), {})),
            "unknown follow-up Unlisted: list its class in Other.follow_ups",
        ),
        (lambda t: t.ask(7, Speak), "no seat 7"),
        (lambda t: t.emit(type("Noise", (bc.Event,), {})()), "unknown event Noise"),
        (lambda t: t.count("day"), "no node named 'day'"),
        (lambda t: t.zone("dek"), "no zone 'dek': did you mean deck"),
        (lambda t: t.zone("hand"), "say which seat's"),
        (lambda t: t.move(1, t.state.row, t.state.deck), "not in row"),
        (lambda t: t.draw(t.state.deck, t.state.notes), "not a zone"),
        (lambda t: t.rule_out(t.state.deck, [1]), "just ruled out"),
        (lambda t: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_rule_is_named_with_its_line(rule, message):
    game = toy(bc.EachPlayer(Speak), rule)
    with pytest.raises(bc.RulesError, match=f"{message}.*{HERE}:{rule.__code__.co_firstlineno}"):
        play_out(game.start(0))


def test_a_flow_that_loops_without_asking():
    with pytest.raises(
        bc.RulesError, match=f"loops without asking anyone, at 'night/while'.*{HERE}"
    ):
        toy(bc.Phase("night", bc.While(lambda t: True, lambda t: None))).start(0)


@pytest.mark.parametrize(
    ("offer", "message"),
    [
        (list, f"Mute.options .*{HERE}.* gives seat 0 no options"),
        (lambda: None, "must return a list"),
        (lambda: Say("a"), "must return a list"),
        (lambda: Say.each("a", "b"), "values for 2 fields, but the action has 1"),
        (lambda: [bc.DONE], "Mute offers a Done, which its `actions` does not list"),
    ],
)
def test_a_decision_with_no_options_or_wrong_ones(offer, message):
    class Mute(Speak):
        def options(self, t, seat):
            return offer()

    with pytest.raises(bc.RulesError, match=message):
        play_out(toy(bc.EachPlayer(Mute)).start(0))


class Unranged(bc.Action):
    amount: int


class Bet(Speak):
    actions = (Unranged,)


class Blank(bc.Decision):
    pass


class NeedsData(Speak):
    card: int


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Speak, "nothing says whose turn it is"),
        (lambda t, seat: None, "nothing says whose turn it is"),
        (lambda: None, r"must take \(t\) or \(t, seat\)"),
        ("deal", "a step is a node, a Decision or a function"),
        (bc.Phase("empty"), f"empty has no steps .*{HERE}"),
        (bc.EachPlayer(Bet), "Unranged.amount needs a range"),
        (bc.EachPlayer(Blank), "Blank must list what it offers"),
        (bc.EachPlayer(NeedsData), "NeedsData needs its fields"),
        (bc.Together(note("x")), "is not a Decision"),
    ],
)
def test_a_faulty_flow_is_refused_at_load(step, message):
    with pytest.raises(bc.RulesError, match=message):
        toy(step)


class Late(msgspec.Struct):
    notes: list[str]
    auction: Annotated[int, bc.Hidden(among=range(9))]


@pytest.mark.parametrize(
    ("hint", "start", "later"), [(Late | None, None, Late([], 3)), (list[Late], [], [Late([], 3)])]
)
def test_a_zone_made_after_set_up_is_never_shown(hint, start, later):
    state = msgspec.defstruct("Mine", [("thing", hint)], module=__name__)
    steps = [lambda t: setattr(t.state, "thing", later), bc.EachPlayer(Speak)]
    match = toy(*steps, setup=lambda self, rng: state(start)).start(0)
    for look in (match.view, match.resample):
        with pytest.raises(bc.RulesError, match="thing holds zones, so it must stay"):
            look(0)


def test_a_pool_that_changes_with_the_seed():
    def setup(self, rng):
        state = Toy.setup(self, rng)
        del state.deck[10:]
        return state

    with pytest.raises(bc.RulesError, match="keep the unused ones in a Hidden zone"):
        toy(bc.EachPlayer(Speak), setup=setup).start(1)


@pytest.mark.parametrize(
    ("members", "message"),
    [({"name": "My Game"}, "name in lower case"), ({"player_counts": 2}, "its player counts")],
)
def test_a_game_needs_its_name_and_player_counts(members, message):
    with pytest.raises(bc.LoadError, match=message):
        toy(bc.EachPlayer(Speak), **members)


@pytest.mark.parametrize(
    ("offered", "message"),
    [(1, r"offered Card\(card=1\), but the card of card cannot be 1"), ("c1", "t.find")],
)
def test_ids_and_labels_that_are_mixed_up(offered, message):
    class Lay(bc.Decision):
        actions = (Card,)

        def options(self, t, seat):
            return [Card(offered)]

        def apply(self, t, seat, action):
            t.move(action.card, t.state.row, t.state.deck)

    with pytest.raises(bc.RulesError, match=message):
        play_out(toy(bc.EachPlayer(Lay), label=lambda self, pool, item: f"c{item}").start(0))


def test_a_fault_with_no_line_of_the_rules_names_its_step():
    with pytest.raises(bc.RulesError, match=r"TypeError: .* \(at the step 'day/each-player'"):
        toy(bc.Phase("day", bc.EachPlayer(Speak, order=lambda t: 0))).start(0)


def test_none_cannot_be_a_hidden_value():
    with pytest.raises(bc.RulesError, match="leave None out"):
        bc.Hidden(among=[None, 1])


def test_passing_packs_round_cannot_break_an_only_rule():
    class Shelves(Struct):
        anything: Annotated[list[int], bc.Hidden("books")]
        evens: Annotated[list[int], bc.Hidden("books", only=lambda game, book: book % 2 == 0)]

    game = toy(
        lambda t: t.pass_around([t.state.anything, t.state.evens]),
        setup=lambda self, rng: Shelves([1], [2]),
    )
    with pytest.raises(bc.RulesError, match="moved to evens against its only= rule"):
        game.start(0)


def test_nothing_can_be_deleted_from_a_loaded_game():
    with pytest.raises(bc.BoardcoreError, match="immutable"):
        del toy(bc.EachPlayer(Speak)).players


def test_an_option_cannot_shadow_a_keyword_of_the_adapters():
    class Options(bc.Options):
        reward: int = 1

    with pytest.raises(bc.LoadError, match="the keyword 'reward' is taken"):
        toy(bc.EachPlayer(Speak), options=Options())
