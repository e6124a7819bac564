"""Nothing that an author can get wrong in a rule that waits is silent, and each names its line."""

import re
import textwrap

import pytest

import boardcore as bc
from boardcore.testing import CheckFailed, check_game

ASK = "await t.ask(seat, Bid.each(range(4)))"
OTHER = "async def other(t, seat):\n    await t.ask(seat, Knock())\n\n"


def turn(body):
    return OTHER + "async def turn(t, seat):\n" + textwrap.indent(body, "    ")


AT_LOAD = {
    "t.ask(seat, Knock())  # here": "t.ask is never awaited: write `await`",
    "card = t.pick(seat, 'hand')  # here": "t.pick is never awaited",
    "if other(t, seat):  # here\n    pass": "other is never awaited",
    "def plain():\n    other(t, seat)  # here\nplain()": "queue it with t.then",
    f"try:  # here\n    {ASK}\nfinally:\n    pass": "cannot wait inside `try`",
    f"with open('x'):  # here\n    {ASK}": "cannot wait inside `with`",
    f"bids = [{ASK} for _ in range(2)]  # here": "write a `for` loop",
    f"t.state.players[seat].points += ({ASK}).amount  # here": "before the wait, not after",
    f"await t.ask(seat, Bid(({ASK}).amount))  # here": "arguments cannot wait",
    f"match seat:\n    case 0 if {ASK}:  # here\n        pass": "guard cannot wait",
    f"note(t, f'{{{ASK}}}')  # here": "await into a name first",
    "global CARDS  # here": "keep the value in the state",
    "await t.ask(seat, Knock(), colour=1)  # here": "cannot take colour",
    "await t.ask(seat)  # here": "needs something to offer",
    "await t.pick(seat, 'hnad')  # here": "did you mean hand",
    "await t.pick(seat, 'hand', where='asj')  # here": "did you mean ash",
    "verb = 'lay'\nawait t.pick(seat, 'hand', action=verb)  # here": "read when the game loads",
}


@pytest.mark.parametrize("body", AT_LOAD)
def test_refused_at_load(parlour, body):
    with pytest.raises(bc.RulesError, match=re.escape(AT_LOAD[body])) as caught:
        parlour.load(turn(body))
    assert parlour.marked_line() in str(caught.value)


IN_PLAY = {
    "bids = Bid.each(range(4))\nawait t.ask(seat, bids)  # here": "as it has some options",
    f"rest = iter([1])\n{ASK}  # here\nnext(rest)": "`rest` across this wait, as it has an it",
    f"tests = [lambda: 1]\n{ASK}  # here\ntests.pop()": "a function that was made in play",
    f"file = object()\n{ASK}  # here\nprint(file)": "make this again after the wait",
    f"for n in (n for n in t.seats if n):  # here\n    {ASK}": "make them a list first",
    "await t.ask(seat, Bid.each([]))  # here": "gives seat 0 no options",
    "await bc.Pick('hand')  # here": "a rule cannot await",
    "await t.then(bc.Pick('hand'))  # here": "make it once",
    "await t.ask(5, Knock())  # here": "there is no seat 5",
}


@pytest.mark.parametrize("body", IN_PLAY)
def test_refused_at_the_wait(parlour, body):
    game = parlour.load(turn(body))
    with pytest.raises(bc.RulesError, match=re.escape(IN_PLAY[body])) as caught:
        game.start(0).actions(0)
    assert parlour.marked_line() in str(caught.value)


def test_a_plain_function_cannot_offer_options(parlour):
    game = parlour.load("def turn(t, seat):\n    t.ask(seat, Bid.each(range(4)))  # here")
    with pytest.raises(bc.RulesError, match=f"an `async def` awaits it.*{parlour.marked_line()}"):
        game.start(0)


def test_a_step_must_call_its_table_t(parlour):
    with pytest.raises(bc.RulesError, match="an argument named t"):
        parlour.load("async def turn(table, seat):\n    await table.ask(seat, Knock())")


def test_a_turn_that_can_never_pass_is_refused(parlour):
    with pytest.raises(bc.RulesError, match=r"turn must `return bc\.PASS`"):
        parlour.load(turn("await t.ask(seat, Knock(), bc.PASS)"), "bc.UntilAllPass(turn)")


def test_a_rule_with_no_source_is_refused(parlour):
    parlour.load(turn(ASK))
    scope = {"__name__": "nowhere"}
    exec(parlour.path.read_text(), scope)
    with pytest.raises(bc.RulesError, match="its source is needed"):
        bc.load(scope["Parlour"])


HAND = "t.state.players[seat].hand"
DRAW = f"[card] = t.draw(t.state.deck, {HAND})"
LEAKS = {
    f"{DRAW}\n{ASK}  # here\nt.move(card, {HAND}, t.state.deck)": "`card`",
    f"{DRAW}\ncheap = CARDS[card].cost < 3\n{ASK}  # here\nnote(t, cheap)": "`cheap`",
    f"for card in list({HAND}):\n    {ASK}  # here": "`each card`",
    f"bids = [Bid(CARDS[{HAND}[0]].cost - 1)]\nawait t.ask(seat, bids)  # here": "`bids`",
    f"card = await t.pick(seat, 'hand', sealed=True)\n{ASK}  # here\nnote(t, not card)": "`card`",
}


@pytest.mark.parametrize("body", LEAKS)
def test_the_kit_finds_a_held_secret(parlour, body):
    game = parlour.load(turn(body), "bc.Repeat(2, 'round', bc.EachPlayer(turn))")
    with pytest.raises(CheckFailed, match="holds across a wait is public") as caught:
        check_game(game, games=3)
    assert f"{parlour.marked_line()}: {LEAKS[body]}" in str(caught.value)


def test_the_kit_finds_a_branch_on_a_secret(parlour):
    body = (
        f"if CARDS[{HAND}[0]].cost < 3:\n    await other(t, seat)\nelse:\n    await other(t, seat)"
    )
    with pytest.raises(CheckFailed, match="whether turn waits here"):
        check_game(parlour.load(turn(body)), games=3)


def test_a_secret_that_is_not_needed_after_the_wait_is_not_held(parlour):
    body = (
        f"{DRAW}\nhand = {HAND}\n{ASK}\nfor card in hand[:1]:\n    t.move(card, hand, t.state.pile)"
    )
    assert check_game(parlour.load(turn(body)), games=3).unreached == ("other:knock", "Knock")


@pytest.mark.filterwarnings("ignore:coroutine")
def test_the_kit_finds_a_rule_that_is_dropped(parlour):
    game = parlour.load(turn(f"{ASK}\nfor rule in [other]:\n    rule(t, seat)  # here"))
    with pytest.raises(CheckFailed, match=f"{parlour.marked_line()}: coroutine 'other' was never"):
        check_game(game, games=1)
