"""Play without a full screen: print each screen, and read an action from each line."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper

import boardcore as bc
from boardcore import Text
from boardcore.cli.common import console
from boardcore.cli.terminal.explaining import score_so_far, the_guide
from boardcore.cli.terminal.layout import NOT_SAVED, PASS_THE_KEYBOARD, heading
from boardcore.cli.terminal.local_table import LocalTable
from boardcore.grid import HexGrid
from boardcore.interaction.screen import Screen, shapes_of
from boardcore.interaction.undo import UnfairUndo
from boardcore.interaction.widgets import Aim, Button
from boardcore.render.compose import asking
from boardcore.render.geometry import network_of
from boardcore.render.lettering import clean
from boardcore.render.model import Panel, Tile
from boardcore.render.terminal.parts import Printed
from boardcore.render.wording import worded
from boardcore.support.messages import printable

HELP = Text("Type an action, or: list, show, rules, hint, undo, undo!, hand, autopass, quit.")
CLEAR = "\x1b[H\x1b[2J\x1b[3J"
"""Wipes the screen and its scrollback."""


class _Quit(Exception):
    pass


def run(table: LocalTable) -> None:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if not table.match.over:
        print(table.voice(HELP))
    holder, drawn, news = None, None, _News(table)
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
            print()
            news.tell(screen)
            _show(table, screen, with_picture=picture != drawn)
            drawn = picture
            while not _obey(
                table, _read(f"{table.names[seat] if table.names else Text.seat(seat)}> ")
            ):
                pass
            if table.unsaved:
                _complain(table.voice(NOT_SAVED.format(why=table.unsaved)))
        if holder is not None:
            _hand_over(table, None)
        news.tell(table.screen())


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
    if _is_a_terminal():
        print(CLEAR, end="")
        if seat is not None:
            _read(table.voice(PASS_THE_KEYBOARD.format(who=Text.seat(seat))))


def _is_a_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


class _News:
    """Prints the moves since the viewer's last. A pipe has one reader, who is told each once."""

    def __init__(self, table: LocalTable) -> None:
        self.table = table
        self.told: dict[int | None, Counter[str]] = {s: Counter() for s in (*table.people, None)}
        """By viewer, the lines that were printed since its own last screen."""

    def tell(self, screen: Screen) -> None:
        viewer, printed = self.table.seat, Counter[str]()
        told = Counter[str]() if _is_a_terminal() else self.told[viewer]
        for line in screen.log:
            if told[line.text]:
                told[line.text] -= 1
            elif line.kind in ("round", "move"):
                printed[line.text] += 1
                print(line.text)
        for other in self.told:
            self.told[other] = Counter() if other == viewer else self.told[other] + printed


def _show(table: LocalTable, screen: Screen, *, with_picture: bool) -> None:
    if with_picture:
        parts = [worded(part, table.voice) for part in shapes_of(screen).parts]
        whole = Panel(heading(screen), [*parts, *score_so_far(screen)])
        console().print(Printed(whole, None), crop=False)
    print(table.voice(asking(table.match.to_act[:1], screen.prompt)))
    for line in dict.fromkeys(_options(table, screen)):
        print(clean(line.rstrip()))
    if screen.menu and screen.menu.aim and (shapes := shapes_of(screen).aim) and not shapes.faces:
        _print_orientations(table, screen.menu.aim, getattr(shapes.grid, "kind", ""))


def _options(table: LocalTable, screen: Screen) -> Iterator[str]:
    """A line for the aim and for each button, and then the ends of the edges that they number."""
    menu = screen.menu
    assert menu is not None
    buttons = [button for button in menu.buttons if not button.refusal]
    if menu.aim and menu.aim.parts:  # too few to need an example, and not numbered in the picture
        spots = ([*menu.chosen, spot] for spot in menu.aim.spots)
        yield from (f"  {_first_action(table, each, {})}" for each in spots)
    elif menu.aim:
        buttons.insert(0, Button(label=menu.aim.label))
    edges: dict[int, str] = {}
    for button in buttons:
        if button.play or button.action:
            yield _option(button.action or button.play[0], button)
        else:
            example = Text("such as: {action}", action=_first_action(table, button.chosen, edges))
            yield f"  {button.label}  {table.voice(example)}"
    if menu.confirm and menu.confirm.play:
        yield f"  {menu.confirm.play[0]}"
    if edges:
        told = (Text("{edge} is {ends}", edge=n, ends=ends) for n, ends in edges.items())
        yield table.voice(Text("Edges: {edges}", edges=Text("; ").join(told)))


def _option(typed: str, button: Button) -> str:
    """What to type, and then whatever the button adds to that."""
    is_the_same = button.label.lower().replace("-", " ") == typed.lower().replace("-", " ")
    return "  ".join(
        filter(None, [f"  {typed}", "" if is_the_same else button.label, button.about])
    )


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


def _print_orientations(table: LocalTable, aim: Aim, kind: str) -> None:
    tiles, where = [], Text("Its orientations; x,y is the top left of the box round one")
    for number, ghost in aim.ghosts.items():
        if kind == "square":
            tiles.append(Tile(str(number), ghost.cells))
        else:
            tiles.append(Tile(str(number), HexGrid(ghost.cells, flat=kind == "flat").all))
            where = Text("Its orientations; q,r are the lowest q and the lowest r that one covers")
    if tiles:
        console().print(Printed(Panel(table.voice(where), tiles), None), crop=False)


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
        _refuse(table, Text("Error: {why}; undo! takes it back anyway"), error)
        return False
    except bc.IllegalAction as error:
        _refuse(table, Text("Error: {why}; list shows what you can play"), error)
        return False
    except bc.BoardcoreError as error:
        _refuse(table, Text("Error: {why}"), error)
        return False
    return True


def _refuse(table: LocalTable, words: Text, error: Exception) -> None:
    _complain(table.voice(words.format(why=error.args[0] if error.args else "")))


def _command(table: LocalTable, word: str, refusal: bc.IllegalAction) -> bool:
    if word in ("undo", "undo!"):
        table.undo(anyway=word == "undo!")
        return True
    if word == "autopass":
        print(table.voice(table.toggle_passing()))
        return True
    if word == "hand":
        print(table.voice(table.toggle_hand()))
        return True
    if word == "quit":
        raise _Quit
    if word == "hint":
        typed = table.hint()[0]
        advice = _option(typed, Button(label=table.in_words([typed]))).strip()
        print(clean(table.voice(table.told_hint(advice))))
    elif word == "list":
        actions = table.match.actions(table.match.to_act[0])
        print("\n".join(clean(action) for action in actions))
    elif word == "show":
        print()
        _show(table, table.screen(), with_picture=True)
    elif word == "rules":
        screen = table.screen()
        console().print(Printed(Panel(screen.title, the_guide(screen)), None), crop=False)
    elif word in ("help", "?"):
        print(table.voice(HELP))
    else:
        raise refusal
    return False
