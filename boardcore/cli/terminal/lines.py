"""Play without a full screen: print each screen, and read an action from each line."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper

import boardcore as bc
from boardcore.cli.common import console
from boardcore.cli.terminal.layout import heading
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.grid import HexGrid
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.interaction.undo import UnfairUndo
from boardcore.interaction.widgets import Aim, Button
from boardcore.render.geometry import network_of
from boardcore.render.lettering import clean
from boardcore.render.model import Panel, Tile
from boardcore.render.names import spoken, with_names
from boardcore.render.terminal.parts import Printed
from boardcore.support.messages import printable

HELP = "Type an action, or: list, show, hint, undo, undo!, hand, autopass, quit."
CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""Wipes the screen and its scrollback."""


class _Quit(Exception):
    pass


def run(table: LocalTable) -> None:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if not table.match.over:
        print(HELP)
    holder, drawn = None, None
    with suppress(_Quit, KeyboardInterrupt):
        while not table.match.over:
            if (bot := table.bot_to_act) is not None:
                table.play(bot, [table.think(bot)])
                continue
            screen, seat = table.screen(), table.match.to_act[0]
            if table.awaited is not None or table.holder != holder:
                _hand_over(table, table.awaited)
                table.hand_over()
                screen, holder, drawn = table.screen(), table.holder, None
            picture = heading(screen), shapes_of(screen).parts
            _show(table, screen, with_picture=picture != drawn)
            drawn = picture
            while not _obey(table, _read(table.named(f"seat {seat}> "))):
                pass
            if table.unsaved:
                _complain(f"Not saved: {table.unsaved}")
        if holder is not None:
            _hand_over(table, None)
        _tell(table.screen())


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


def _hand_over(table: LocalTable, seat: int | None) -> None:
    """Only a terminal can be wiped: a pipe's reader sees every seat's text."""
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        print(CLEAR, end="")
        if seat is not None:
            _read(table.named(f"Pass the keyboard to seat {seat}, then press Enter"))


def _tell(screen: Screen) -> None:
    for line in screen.log:
        if line.kind in ("round", "move"):
            print(line.text)


def _show(table: LocalTable, screen: Screen, *, with_picture: bool) -> None:
    print()
    _tell(screen)
    if with_picture:
        whole = with_names(Panel(heading(screen), shapes_of(screen).parts), table.names)
        console().print(Printed(whole, None), crop=False)
    print(table.named(f"Seat {table.seat}: ") + screen.prompt)
    for line in dict.fromkeys(_options(table, screen)):
        print(clean(line.rstrip()))
    if screen.menu and screen.menu.aim and (shapes := shapes_of(screen).aim) and not shapes.faces:
        _print_orientations(screen.menu.aim, getattr(shapes.grid, "kind", ""))


def _options(table: LocalTable, screen: Screen) -> Iterator[str]:
    """A line for the aim and for each button, and then the ends of the edges that they number."""
    menu = screen.menu
    assert menu is not None
    buttons = [button for button in menu.buttons if not button.refusal]
    if menu.aim and menu.aim.parts:  # too few to need an example, and not numbered in the picture
        spots = ([*menu.chosen, spot] for spot in menu.aim.spots)
        yield from (f"  {table.in_words([_first_action(table, each, {})])}" for each in spots)
    elif menu.aim:
        buttons.insert(0, Button(label=menu.aim.label))
    edges: dict[int, str] = {}
    for button in buttons:
        if button.play or button.ticked is not None:
            yield f"  {button.label}  {button.about}"
        else:
            example = table.in_words([_first_action(table, button.chosen, edges)])
            yield f"  {button.label}  {button.about or f'such as: {example}'}"
    if menu.confirm and menu.confirm.play:
        yield f"  {menu.confirm.play[0]}"
    if edges:
        yield "Edges: " + "; ".join(f"{number} is {ends}" for number, ends in edges.items())


def _first_action(table: LocalTable, chosen: list[str], edges: dict[int, str]) -> str:
    """Click on the first of each choice. Any edges that are offered on the way join `edges`."""
    screen = table.screen(chosen)
    menu, shapes = screen.menu, shapes_of(screen).aim
    assert menu is not None
    if not (menu.aim and shapes):
        first = menu.play or menu.buttons[0].play
        return first[0] if first else _first_action(table, menu.buttons[0].chosen, edges)
    action = _first_action(table, [*chosen, menu.aim.spots[0]], edges)
    kind, number, *_ = shapes.sites[0]
    if kind == "edge" and str(number) in action.split():
        edges |= {site[1]: network_of(shapes.grid).words(site) for site in shapes.sites}
    return action


def _print_orientations(aim: Aim, kind: str) -> None:
    tiles, where = [], "x,y is the top left of the box round one"
    for number, ghost in aim.ghosts.items():
        if kind == "square":
            tiles.append(Tile(str(number), ghost.cells))
        else:
            tiles.append(Tile(str(number), HexGrid(ghost.cells, flat=kind == "flat").all))
            where = "q,r are the lowest q and the lowest r that one covers"
    if tiles:
        console().print(Printed(Panel(f"Its orientations; {where}", tiles), None), crop=False)


def _obey(table: LocalTable, line: str) -> bool:
    """Carry out a line, and say whether the match changed. A legal action outranks a command."""
    if not line or line.startswith("#"):
        return False
    try:
        try:
            table.play_texts([line])
        except bc.IllegalAction as refusal:
            return _command(table, line.lower(), refusal)
    except UnfairUndo as error:
        _complain(f"Error: {error}; undo! takes it back anyway")
        return False
    except bc.IllegalAction as error:
        _complain(table.named(f"Error: {error}; list shows what you can play"))
        return False
    except bc.BoardcoreError as error:
        _complain(f"Error: {error}")
        return False
    return True


def _command(table: LocalTable, word: str, refusal: bc.IllegalAction) -> bool:
    if word in ("undo", "undo!"):
        table.undo(anyway=word == "undo!")
        return True
    if word == "autopass":
        print(table.toggle_passing())
        return True
    if word == "hand":
        print(table.toggle_hand())
        return True
    if word == "quit":
        raise _Quit
    if word == "hint":
        print(clean(f"Hint from {table.adviser.name}: {table.in_words(table.hint()[:1])}"))
    elif word == "list":
        actions = table.match.actions(table.match.to_act[0])
        print("\n".join(clean(table.named(spoken(action))) for action in actions))
    elif word == "show":
        _show(table, table.screen(), with_picture=True)
    elif word in ("help", "?"):
        print(HELP)
    else:
        raise refusal
    return False
