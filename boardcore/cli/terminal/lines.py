"""Play without a full screen: print the table, and read an action from each line."""

import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import Any

import boardcore as bc
from boardcore import render
from boardcore.cli.common import console
from boardcore.grid import HexGrid
from boardcore.interaction import choices
from boardcore.interaction.choices import Choice, MentionedParts
from boardcore.interaction.session import Session
from boardcore.interaction.targets import Slot, Target, options
from boardcore.interaction.undo import UnfairUndo
from boardcore.render import compose
from boardcore.render.lettering import clean
from boardcore.render.terminal.parts import Printed
from boardcore.support.messages import printable

HELP = "Type an action, or: list, show, hint, undo, undo!, quit."
CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""Wipes the screen and its scrollback."""


class _Quit(Exception):
    pass


def run(session: Session) -> None:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if not session.match.over:
        print(HELP)
    holder = None
    with suppress(_Quit, KeyboardInterrupt):
        while not session.match.over:
            if (bot := session.bot_to_act) is not None:
                session.play(bot, [session.think(bot)])
                continue
            seat = session.match.to_act[0]
            private = len(session.people) > 1 and session.has_secrets(seat)
            if holder != (holder := seat if private else None):
                _hand_over(holder)
            _show(session, seat, table=not session.match.view(seat).answer)
            while not _obey(session, seat, _read(f"seat {seat}> ")):
                pass
            if session.unsaved:
                _complain(f"Not saved: {session.unsaved}")
        if holder is not None:
            _hand_over(None)
        for entry in session.news(session.onlooker):
            print(entry.text)


def _read(prompt: str) -> str:
    print(prompt, end="", flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        print(printable(line.strip()))  # a terminal would have echoed it
    if not line:
        raise _Quit
    return line.strip()


def _complain(text: str) -> None:
    sys.stdout.flush()
    print(printable(text), file=sys.stderr)


def _hand_over(seat: int | None) -> None:
    """Only a terminal can be wiped: a pipe's reader sees every seat's text."""
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        print(CLEAR, end="")
        if seat is not None:
            _read(f"Pass the keyboard to seat {seat}, then press Enter")


def _show(session: Session, seat: int, *, table: bool) -> None:
    game, match, view = session.game, session.match, session.match.view(seat)
    assert match.question is not None
    print()
    for entry in session.news(seat):
        print(entry.text)
    if table:
        console().print(render.text(game, view), crop=False)
    print(f"Seat {seat}: {compose.prompt(game, view)}")
    if view.answer:
        print(clean(f"So far: {'; '.join(map(str, view.answer))}"))
    picture = compose.picture_of(game, view)
    catalogue = MentionedParts(game, picture)
    offered = options(game, match.actions(seat), picture, seat)
    for choice in choices.menu(offered, match.question):
        print(f"  {choice.label}  {catalogue.words(choice.leads_to) or _example(choice)}".rstrip())
    targets = [each for each in offered if isinstance(each, Target)]
    edges = {spot: words for t in targets for spot in t.spots if (words := t.about(spot))}
    if edges:
        print("Edges: " + "; ".join(f"{number} is {words}" for (_, number), words in edges.items()))
    alone = targets[0] if len(targets) == 1 else None
    if alone and alone.slot.shape:
        console().print(Printed(_orientations(alone.slot), None), crop=False)


def _example(choice: Choice) -> str:
    option: Any = choice.leads_to
    if isinstance(option, bc.Action):
        return ""
    while isinstance(option, list):
        option = option[0].leads_to
    if not isinstance(option, bc.Action):
        option = option.first()
    return clean(f"such as: {option}")


def _orientations(slot: Slot) -> render.Panel:
    shapes, where = slot.shape.orientations, "x,y is the top left of the box round one"
    if slot.board.kind != "square":
        shapes = [HexGrid(cells, flat=slot.board.kind == "flat").all for cells in shapes]
        where = "q,r are the lowest q and the lowest r that one covers"
    tiles = [render.Tile(str(n), cells) for n, cells in enumerate(shapes)]
    return render.Panel(f"Its orientations; {where}", tiles)


def _obey(session: Session, seat: int, line: str) -> bool:
    """Carry out a line, and say whether the match changed. A legal action outranks a command."""
    if not line or line.startswith("#"):
        return False
    try:
        try:
            session.play(seat, [session.game.parse_action(line)])
        except bc.IllegalAction as refusal:
            return _command(session, seat, line.lower(), refusal)
    except UnfairUndo as error:
        _complain(f"Error: {error}; undo! takes it back anyway")
        return False
    except bc.BoardcoreError as error:
        _complain(f"Error: {error}")
        return False
    return True


def _command(session: Session, seat: int, word: str, refusal: bc.IllegalAction) -> bool:
    if word in ("undo", "undo!"):
        session.undo(past_reveal=word == "undo!")
        return True
    if word == "quit":
        raise _Quit
    if word == "hint":
        print(clean(f"Hint from {session.adviser.name}: {session.hint(seat)[0]}"))
    elif word == "list":
        print("\n".join(map(clean, session.match.actions(seat))))
    elif word == "show":
        _show(session, seat, table=True)
    elif word in ("help", "?"):
        print(HELP)
    else:
        raise refusal
    return False
