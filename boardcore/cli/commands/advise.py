"""`boardcore advise`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import boardcore as bc
from boardcore.cli.common import AsJson, console, print_json
from boardcore.support.messages import counted, printable

if TYPE_CHECKING:
    from boardcore.bots import MctsBot

SLIGHT = 0.005
"""A smaller loss would print as 0."""


def command(
    file: Annotated[Path, typer.Argument(metavar="SAVE", help="A saved match.")],
    seat: Annotated[
        int | None,
        typer.Option(
            help="Whom to advise: by default the seat to act, or in a review all. "
            "Name it if the match has secrets and is not over."
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many moves to list.")] = 5,
    bot: Annotated[
        str, typer.Option("--bot", metavar="BOT", help="`mcts`, with its budget for each search.")
    ] = "mcts:ms=1000",
    review: Annotated[
        bool, typer.Option("--review", help="List the moves played that lost most.")
    ] = False,
    secrets: Annotated[
        bool,
        typer.Option("--secrets", help="Tell any seat's secrets, though the match is not over."),
    ] = False,
    game: Annotated[
        str | None,
        typer.Option(metavar="FILE.py", help="The game's file, if it is not installed."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the moves of a saved match, by what the seat may know."""
    from boardcore.bots import BotSpec, MctsBot

    spec = BotSpec(bot)
    if not isinstance(adviser := spec(), MctsBot):
        raise bc.BoardcoreError(f"{spec.name} cannot rank moves: give mcts, or a subclass of it")
    match = bc.restore(file, game=game)
    match.view(seat)  # refuses a seat that is not at this table
    discreet = not (match.over or secrets or match.game.players == 1)
    (_review if review else _advise)(match, seat, adviser, top, as_json, discreet)


def _check_public(match: bc.Match[Any], seat: int) -> None:
    """A save does not say which seat is asking, and advice shows what its seat knows."""
    from boardcore.bots.review import knows_secrets

    if knows_secrets(match, seat):
        raise bc.BoardcoreError(
            "the match is not over, and advice would tell a seat's secrets: "
            "name your own with --seat N, or give --secrets if you are not playing"
        )


def _advise(
    match: bc.Match[Any], seat: int | None, bot: "MctsBot", top: int, as_json: bool, discreet: bool
) -> None:
    from boardcore.bots.review import turn_at

    if match.over:
        raise bc.BoardcoreError("the match is over: --review lists the moves that lost most")
    # Who has already answered a sealed question is a secret too.
    asked = match.view(None).asked if discreet else match.to_act
    waiting = " and ".join(map(str, asked))
    if seat is None:
        if len(asked) > 1:
            raise bc.BoardcoreError(f"seats {waiting} are all to act: choose one with --seat")
        seat = asked[0]
        if discreet:
            _check_public(match, seat)
    if seat not in asked:
        raise bc.BoardcoreError(f"it is not seat {seat}'s turn: waiting for seat {waiting}")
    if seat not in match.to_act:
        raise bc.BoardcoreError(f"seat {seat} has answered, and is waiting for the others")
    moves = bot.analyse(turn_at(match, seat))[:top]
    if as_json:
        listed = [{"actions": list(map(str, move.actions)), "value": move.value} for move in moves]
        print_json({"seat": seat, "moves": listed})
        return
    print(f"The best moves for seat {seat}{_where(match)}\n\n  Value  Move")
    for move in moves:
        print(f"{move.value:+z7.2f}  {_text(move.actions)}")


def _review(
    match: bc.Match[Any], seat: int | None, bot: "MctsBot", top: int, as_json: bool, discreet: bool
) -> None:
    from rich.progress import track

    from boardcore.bots.review import actions_seen, loss, past_moves

    moves = list(past_moves(match, range(match.game.players) if seat is None else [seat]))
    if discreet and seat is None:
        for each in range(match.game.players):
            _check_public(match, each)
        for past in moves:
            _check_public(past.before, past.seat)
    elif discreet:
        moves = [past._replace(at=actions_seen(past.before, past.seat)) for past in moves]
    errors = console(stderr=True)
    shown = track(
        moves, "Reviewing", console=errors, transient=True, disable=not errors.is_terminal
    )
    judged = [(*loss(bot, past), past) for past in shown]
    worst = sorted((each for each in judged if each[0] >= SLIGHT), key=lambda each: -each[0])[:top]
    if as_json:
        listed = [
            {
                "at": past.at,
                "seat": past.seat,
                "loss": lost,
                "played": list(map(str, past.actions)),
                "better": list(map(str, better)),
            }
            for lost, better, past in worst
        ]
        print_json({"reviewed": len(moves), "moves": listed})
        return
    found = "These lost most:" if worst else "The bot found none better."
    print(f"Reviewed {counted(len(moves), 'move')}. {found}")
    for lost, better, past in worst:
        where = _where(past.before)
        print(f"\nSeat {past.seat} lost {lost:.2f} at action {past.at + 1}{where}")
        print(f"  played  {_text(past.actions)}\n  better  {_text(better)}")


def _where(match: bc.Match[Any]) -> str:
    view = match.view(None)
    names = [f"{name} {view.counts[name]}" if name in view.counts else name for name in view.phase]
    return printable("".join(f", {name}" for name in names))


def _text(actions: Sequence[bc.Action]) -> str:
    return printable("; ".join(map(str, actions)))
