"""What a screen gives a newcomer: help, the score so far, gains, refusals, and the story."""

import io
import re
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.cli.terminal import lines
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.interaction import Screen
from boardcore.testing import play
from boardcore_wild_serengeti.components import SPECIES
from tests.cli.terminal.player import Player
from tests.language.reading import EXAMPLES
from tests.plugins.isle_of_cats.test_always import holding, on_turn

NAMES = ["Ann", "Bo"]


class State(Struct):
    coins: bc.PerSeat[int]
    hands: bc.PerSeat[Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)]]
    deck: Annotated[list[int], bc.Hidden("cards")]


class Bid(bc.Action):
    """Offer some `coins`.

    This is for programmers.
    """

    coins: Annotated[int, bc.Among(range(21))]


class SealedBid(bc.Sealed):
    """Nobody sees it."""

    actions = (Bid,)

    def options(self, t, seat):
        return Bid.each(range(21))

    def apply(self, t, seat, action):
        t.state.coins[seat] -= action.coins


async def haggle(t, seat):
    """Name two prices."""
    await t.ask(seat, Bid(1), bc.PASS, text="Will you haggle?")
    await t.ask(seat, Bid(2), help=bc.Text("Then go up."))


class Options(bc.Options):
    long_game: Annotated[bool, bc.About(help="It takes longer.")] = False


class Bazaar(bc.Game):
    """Hold the best card.

    Bid, and
    then haggle.
    """

    name, player_counts, options = "bazaar", (2,), Options()
    about_score = {"coins": bc.About("purse", help="1 each."), "best_card": bc.About()}

    def setup(self, rng):
        deck = rng.shuffled(range(30))
        return State([20, 20], [[deck.pop()], [deck.pop()]], deck)

    def flow(self):
        bidding = bc.Phase("bidding", bc.Together(SealedBid))
        return [bidding, bc.Phase("haggling", bc.EachPlayer(haggle), help="One by one.")]

    def score(self, state, seat):
        return {"coins": state.coins[seat], "best_card": 100 * state.hands[1 - seat][0]}


def told(match, seat=0):
    return [line for line in Screen.of(match, seat, names=NAMES).log if line.kind == "move"]


def test_docstrings_and_the_flow_give_the_help():
    match = Bazaar().start(1)
    screen = Screen.of(match, 0)
    guide = screen.guide
    assert (guide.aim, guide.how) == ("Hold the best card.", ["Bid, and then haggle."])
    topics = [(t.title, t.help, t.value) for t in guide.phases + guide.scoring + guide.options]
    assert topics == [
        ("Bidding", "Nobody sees it.", ""),
        ("Haggling", "One by one.", ""),
        ("Purse", "1 each.", ""),
        ("Best card", "", ""),
        ("Long game", "It takes longer.", "no"),
    ]
    assert screen.question_help == screen.phase_help == "Nobody sees it."
    assert screen.menu.buttons[0].help == "Offer some coins."
    play(match, "bid 1", "bid 2")
    assert Screen.of(match, 0).question_help == "Name two prices."
    play(match, "bid 1")
    assert Screen.of(match, 1).question_help == "Then go up."


def test_a_line_that_rests_on_a_secret_is_not_known():
    match = Bazaar().start(1)
    screen = Screen.of(match, 0)
    assert [line.points for line in screen.running_score.lines] == [20, None]
    # The rival's score reads this seat's own card, so this seat can tell it.
    assert [seat.total for seat in screen.seats] == [None, 20 + 100 * match.state.hands[0][0]]
    assert screen.running_score.total is None and Screen.of(match, None).running_score is None
    assert {Screen.of(match.resample(0, n), 0).to_json() for n in range(8)} == {screen.to_json()}


def test_a_move_is_one_line_and_a_pass_says_what_it_declines():
    match = Bazaar().start(1)
    play(match, "bid 5", "bid 7", "bid 1", "bid 2", "pass")
    assert [(line.seat, line.text) for line in told(match)] == [
        (0, "Ann: bid 5"),
        (0, "Ann: bid 1, bid 2"),
        (1, "Bo passes on “Will you haggle?”"),
    ]


def test_a_pass_at_a_question_whose_words_vary_names_what_was_offered():
    match = bc.load(EXAMPLES / "bluff.py", 2).start(1)
    play(match, "collect 3 coins", "pass")
    assert told(match)[1].text == "Bo passes on “challenge”"


def test_bids_take_one_line_and_a_wrong_one_is_refused_in_words(monkeypatch, capsys):
    typed = "bid 50", "bid 5", "bid 7", "bid 1", "bid 2", "pass", "bid 2"
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    lines.run(LocalTable(Bazaar().start(1), {}, BotSpec("random"), names=tuple(NAMES)))
    out, error = capsys.readouterr()
    assert "\n  bid 0 to 20\n" in out and "  bid 3\n" not in out
    assert "the coins of bid cannot be '50': choose from 0 to 20" in error


def test_a_pipe_with_three_people_repeats_no_move(monkeypatch, capsys):
    match = bc.load("wild_serengeti", 3).start(1)
    trial = match.clone()
    for _ in range(30):
        trial.play(trial.to_act[0], trial.actions(trial.to_act[0])[0])
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(str(a) for _, a in trial.history)))
    lines.run(LocalTable(match, {}, BotSpec("random")))
    printed = re.findall(r"(?m)^Seat \d discovers .*", capsys.readouterr().out)
    discovered = [action for _, action in trial.history if str(action).startswith("discover")]
    assert len(printed) == len(discovered) > 3


def placing():
    match = on_turn(holding("basket"))
    play(match, "rescue left blue-I")
    return match


def test_a_placement_shows_what_it_then_gains_and_the_log_tells_it():
    match = placing()
    before = Screen.of(match, 0)
    menus = [Screen.of(match, 0, chosen=[f"gain {spot}"]).menu for spot in before.menu.aim.spots]
    assert all(menu.aim == before.menu.aim for menu in menus)
    gain = max((menu.gain for menu in menus), key=lambda gain: gain.points)
    play(match, *Screen.of(match, 0, chosen=[gain.spot]).menu.play)
    after = Screen.of(match, 0, names=NAMES)
    assert after.running_score.total - before.running_score.total == gain.points > 1
    assert gain.text == f"+{gain.points}: rats +{gain.points}"
    line = told(match)[-1]
    assert line.text == f"Ann rescues a blue cat for 3 fish and covers {gain.points} rats"
    [place], [picture] = line.places, line.pictures
    assert place.board == before.menu.aim.board
    assert place.spots == [f"{x},{y}" for x, y in match.state.players[0].placed[0].cells]
    assert after.log_pictures[picture].text == "blue cat"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["isle_of_cats", "wild_serengeti"])
def test_scores_and_gains_are_true_and_the_same_across_twins(name):
    match, rng, gains, goals = bc.load(name, 3).start(2), bc.Rng(2), set(), set()
    while not match.over:
        seat = match.to_act[0]
        if rng.random() < 0.15:
            screen = Screen.of(match, seat)
            lines = {line.name: line.points for line in screen.running_score.lines}
            assert lines == match.game.score(match.state, seat)
            chosen = [] if screen.menu.aim else screen.menu.buttons[0].chosen
            if aim := Screen.of(match, seat, chosen=chosen).menu.aim:
                chosen = [*chosen, f"gain {rng.choice(aim.spots)}"]
            real, twin = (
                Screen.of(m, seat, chosen=chosen) for m in (match, match.resample(seat, 9))
            )
            assert real.to_json() == twin.to_json()
            gains.add(real.menu.gain and real.menu.gain.text)
            goals |= {goal.have for line in real.running_score.lines for goal in line.goals}
        match.play(seat, rng.choice(match.actions(seat)))
    assert any(gains) and len(goals) > 2


def test_a_cat_that_cannot_be_rescued_says_why():
    match = on_turn(holding("basket"))
    match.state.players[0].fish = 4
    menu = Screen.of(match, 0).menu
    dear = {f"tile//{match.game.tiles[cat].name}" for cat in match.state.right}
    assert dear and {menu.refusals[cat] for cat in dear} == {
        "a cat from the right field takes 5 fish"
    }
    assert menu.refusals.keys().isdisjoint(menu.parts)
    with pytest.raises(bc.IllegalAction, match=r"^板塊必須完全放在船上$"):
        Screen.of(placing(), 0, lang="zh-Hant", chosen=["0,0,0"])


def test_the_sister_has_a_column_that_adds_up():
    match = bc.load("isle_of_cats", 1).start(1)
    match.playout(1)
    head, *rows, total = Screen.of(match, 0).scores
    assert head == ["", "Seat 0", "The sister"]
    hers = [int(row[2]) for row in rows if row[2]]
    assert len(hers) == 4 and sum(hers) == int(total[2]) == match.game.sister_score(match.state)


def test_serengeti_names_the_animals_that_have_moved_since():
    match, rng, expected = bc.load("wild_serengeti", 2).start(5), bc.Rng(5), []
    while match.state.round < 4:
        seat, question = match.to_act[0], match.question
        if type(question).__name__ == "MoveAnimal":
            cell = question.x, question.y
            expected.append([cell in cells for cells in match.state.animals].index(True))
        before = match.clone()
        match.play(seat, rng.choice(match.actions(seat)))
    log = " ".join(line.text for line in Screen.of(before, None, since=0).log)
    assert re.findall(r"moves an? (\w+)", log) == [SPECIES[kind] for kind in expected] != []


def test_the_full_screen_has_the_help_the_score_and_the_gain():
    player = Player(placing(), bots=[1])
    assert "score -54" in player.screen()
    player.press("enter")
    assert any("rats +" in player.press("tab") for _ in range(20))
    assert "-5 for each of the seven rooms" in player.press("?") + player.press(
        "pagedown"
    ) + player.press("end")


def test_a_moves_line_tells_nothing_that_only_another_seat_was_shown_since():
    def peek(t):
        t.show(t.state.deck[-1], t.state.deck, to=[0])

    class Gossip(bc.Game):
        name = "gossip"
        player_counts = (2,)

        def setup(self, rng):
            return State([9, 9], [[], []], [1, 2, 3])

        def flow(self):
            return [bc.EachPlayer(haggle), bc.Phase("peeking", peek), bc.EachPlayer(SealedBid)]

        def score(self, state, seat):
            return {"coins": state.coins[seat]}

        def describe_move(self, move):
            kinds = sorted({type(event).__name__ for event in move.later})
            return bc.Text("is followed by {kinds}", kinds=" ".join(kinds))

    match = bc.load(Gossip).start(0)
    play(match, "bid 1", "bid 2", "bid 1", "bid 2")
    assert any(type(event) is bc.Shown and event.items for event in match.events(0))
    for seat in 0, 1:
        lines = [line.text for line in Screen.of(match, seat).log if "followed by" in line.text]
        assert len(lines) == 2 and all("Began" in line and "Shown" not in line for line in lines)
