"""What declarations do to a screen's words and clicks."""

from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Struct

import boardcore as bc
from boardcore.bots import BotSpec
from boardcore.cli.terminal import lines
from boardcore.cli.terminal.cursors import Cursor
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.grid import CellSet, Grid
from boardcore.interaction import Screen
from boardcore.render import Board, Card, Panel, Picture, Piece
from boardcore.render.model import walk
from boardcore.render.replay.page import page
from boardcore.render.wording import voice_of
from boardcore.testing import play
from tests.engine.drafting.test_trading import Fair
from tests.render.declared import NAMES, Wait, offering, screen, still

SEA = Grid(2, 2)
Fruit = Annotated[list[str], bc.Public("fruit")]


class Camp(Struct):
    leader: bc.Seat
    spy: Annotated[bc.Seat, bc.Hidden(among=range(3))]


class Rob(bc.Action):
    victim: bc.Seat
    coins: Annotated[int, bc.Among(range(3))]


class Warned(bc.Event):
    friends: tuple[bc.Seat, ...]
    serial: bc.Bookkeeping[int]


class Raid(Wait):
    by: bc.Seat = 1
    loot: tuple[str, ...] = ("salt", "tin")
    text = "{by} wants {loot}, {loot[0]} first. Spare {by}? {{by}}"


def raid():
    def begin(t):
        t.emit(Warned((0, 2), 77))
        t.reveal(t.zone("spy"))

    question = offering(Rob(2, 1), Rob(1, 2), base=Raid)
    return still(Camp(1, 2), question, begin, events=(Warned,))


def texts(drawings):
    return [text for each in drawings for text in [each.text, *texts(each.parts)]]


def test_a_seat_goes_by_its_players_name_everywhere():
    match = raid()
    shown = screen(match)
    assert shown.prompt == "Bo wants salt, tin, salt first. Spare Bo? {by}"
    assert "leader Bo" in texts(shown.picture)
    buttons = [(button.label, button.play) for button in shown.menu.buttons]
    assert buttons == [("rob Cy 1", ["rob 2 1"]), ("rob Bo 2", ["rob 1 2"])]
    assert Screen.of(match, 0).menu.buttons[0].label == "rob Seat 2 1"
    match.play(0, Rob(2, 1))
    told = ["Warned: friends (Ann, Cy)", "spy shows Cy", "Ann: rob Cy 1"]
    assert [line.text for line in screen(match).log] == told


def test_a_replay_has_the_names_and_they_stay_text():
    match = raid()
    match.playout(1)
    html = page(match, None, voice_of(match.game, names=("Ann", "<i>Bo", "Cy")))
    assert "Ann: rob " in html and ">&lt;i&gt;Bo<" in html
    assert "<i>" not in html and "eat " not in html


def test_a_terminal_shows_names_and_takes_them(monkeypatch, capsys):
    table = LocalTable(raid(), {}, BotSpec("random"), names=tuple(NAMES))
    typed = iter(["rob Cy Bo", "rob cy 1", "rob 1 2", "quit"])
    monkeypatch.setattr(lines, "_read", lambda prompt: next(typed))
    lines.run(table)
    assert [action for _, action in table.match.history] == [Rob(2, 1), Rob(1, 2)]
    out = capsys.readouterr().out
    assert "  rob Cy 1" in out and "leader Bo" in out and "eat " not in out


@pytest.mark.parametrize(
    ("names", "cause"),
    [("Ann", "each of 2 seats"), ("Ann,ann", "differ"), ("Ann,0", "not numbers")],
)
def test_the_commands_take_names(cli, names, cause):
    game = Path(__file__).parents[2] / "docs/examples/tic_tac_toe.py"
    match = bc.load(game).start(1)
    match.playout(1)
    match.save("match.json")
    assert "Bo: mark" in cli("replay", "match.json", "--game", game, "--names", "Ann, Bo")[1]
    status, _, errors = cli("play", game, "--no-save", "--names", names)
    assert status == 2 and cause in errors


class Seas(Struct):
    shots: Annotated[bc.PerSeat[CellSet], bc.On(SEA, shared=False)]


class Duel(Wait):
    foe: bc.Seat = 2


def shooting(whose):
    class Fire(bc.Action):
        cell: Annotated[bc.Cell, bc.On(SEA, whose=whose)]

    return still(Seas([SEA.empty] * 3), offering(Fire((0, 0)), Fire((1, 0)), base=Duel))


@pytest.mark.parametrize(("whose", "owner"), [(None, 0), (bc.OWNER, 0), (bc.OTHERS, 1), ("foe", 2)])
def test_an_action_aims_at_the_board_that_it_declares(whose, owner):
    shown = screen(shooting(whose))
    assert shown.menu.aim.board == f"board/{owner}/"
    boards = [(p, own) for p, own in walk(Cursor.on(shown, None).shown()) if type(p) is Board]
    assert [own for board, own in boards if len(board.layers) > 1] == [owner]


def test_the_rival_is_chosen_before_the_cell():
    class Fire(bc.Action):
        cell: Annotated[bc.Cell, bc.On(SEA, whose="rival")]
        rival: bc.Seat

    match = still(Seas([SEA.empty] * 3), offering(Fire((0, 0), 1), Fire((0, 0), 2)))
    buttons = screen(match).menu.buttons
    assert [button.label for button in buttons] == ["fire … Bo", "fire … Cy"]
    assert screen(match, *buttons[1].chosen).menu.aim.board == "board/2/"
    assert screen(match, *buttons[1].chosen, "0,0").menu.play == ["fire 0,0 2"]


def test_whose_must_name_a_seat():
    with pytest.raises(bc.RulesError, match=r"Fire\.cell has whose='fo'"):
        screen(shooting("fo"))


class Market(Struct):
    stalls: dict[str, Fruit]
    crates: bc.PerSeat[dict[int, Fruit]]
    bag: bc.PerSeat[Annotated[list[str], bc.Hidden("fruit", seen_by=bc.OWNER)]]


class Take(bc.Action):
    fruit: Annotated[str, bc.Among(pool="fruit", zone="stalls")]
    stall: Annotated[str, bc.Among(["north", "south"], zone="stalls")]
    crate: Annotated[int, bc.Among([1, 2], zone="crates")]


class Eat(bc.Action):
    fruit: Annotated[str, bc.Among(pool="fruit", zone="bag")]


class Filch(bc.Action):
    victim: Annotated[bc.Seat, bc.Among(range(2), zone="bag")]


def market(*offered, **members):
    stalls = {"north": ["plum", "fig"], "south": ["plum"]}
    state = Market(stalls, [{1: [], 2: ["plum"]}, {1: [], 2: []}], [["plum"], ["fig"]])
    return still(state, offering(*offered), players=2, **members)


def test_a_click_on_an_item_of_one_pile_offers_only_that_piles_moves():
    lots = [("plum", "north"), ("fig", "north"), ("plum", "south")]
    match = market(*(Take(*lot, crate) for lot in lots for crate in (1, 2)))
    parts = screen(match).menu.parts
    assert parts["card//plum"].label == "take plum north 1; take plum north 2"
    assert parts["card//plum/2"].label == "take plum south 1; take plum south 2"
    after = screen(match, *parts["card//plum/2"].chosen).menu.parts
    assert {name: part.play for name, part in after.items() if part.play} == {
        "counter/0/crates 1": ["take plum south 1"],
        "card/0/plum/2": ["take plum south 2"],
    }


def test_a_click_counts_only_in_the_zone_that_is_declared():
    parts = screen(market(Eat("plum"), Filch(1))).menu.parts
    plays = {name: part.play for name, part in parts.items()}
    assert plays == {"card/0/plum": ["eat plum"], "counter/1/bag": ["filch 1"]}


def test_a_games_own_picture_says_which_zones_it_shows():
    panels = [Panel("", [Card("plum")], zone=f"stalls[{key}]") for key in ("north", "south")]
    match = market(Take("plum", "south", 1), picture=lambda self, view: Picture(panels))
    assert list(screen(match).menu.parts) == ["card//plum/2"]


def test_the_question_tells_a_seat_its_own_sealed_answer_so_far():
    match = bc.load(Fair).start(0)
    play(match, "offer wood", "ask for ore")
    assert Screen.of(match, 0).prompt.endswith("ask for. So far: offer wood, ask for ore")
    assert "So far" not in Screen.of(match, 1).prompt


def test_an_item_is_clicked_rather_than_a_key_of_the_same_name():
    parts = [Piece("plum", ()), Panel("", [Card("plum")], zone="stalls[north]")]

    class Want(bc.Action):
        fruit: Annotated[str, bc.Among(pool="fruit")]

    match = market(Want("plum"), picture=lambda self, view: Picture(parts))
    assert list(screen(match).menu.parts) == ["card//plum"]
