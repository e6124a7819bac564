"""From a view to the whole picture: the game's own or the default, with what the core adds."""

from collections.abc import Sequence
from typing import Any

from boardcore import BoardcoreError, Game, Result, RulesError, View
from boardcore.engine.inspection import compiled
from boardcore.render.default.picture import default_picture
from boardcore.render.lettering import clean
from boardcore.render.model import Chart, Note, Panel, Part, Picture
from boardcore.support.messages import blame, quoted


def picture_of(game: Game[Any], view: View[Any]) -> Picture:
    if not isinstance(game, Game) or not isinstance(view, View):
        raise BoardcoreError("a picture needs a game and a view, as in match.game, match.view(0)")
    if not isinstance(view.state, compiled(game).state_type):
        raise BoardcoreError(f"this is not a view of {game.name}")
    try:
        picture = game.picture(view)
        if picture is None:
            return default_picture(game, view)
        if not isinstance(picture, Picture):
            raise RulesError(f"picture() must return a Picture or None, not {quoted(picture)}")
    except Exception as error:
        # It had only the view, so its message holds no secret.
        raise blame(game.name, error) from error
    return picture


def title_of(game: Game[Any]) -> str:
    return clean(game.title or game.name)


def moment(view: View[Any]) -> str:
    """Where the game stands, such as `day 2 · explore`."""
    if view.result:
        return "game over"
    names = [f"{name} {view.counts[name]}" if name in view.counts else name for name in view.phase]
    return clean(" · ".join(names))


def heading(game: Game[Any], view: View[Any]) -> str:
    return " · ".join(filter(None, [title_of(game), moment(view)]))


def prompt(game: Game[Any], view: View[Any]) -> str:
    try:
        within = "".join(f" ({started.effect})" for started in view.effects[-1:])
        return clean(f"{view.question.prompt(game)}{within}") if view.question else ""
    except Exception as error:
        raise blame(game.name, error) from error


def seats_in_words(seats: tuple[int, ...]) -> str:
    *others, last = map(str, seats)
    return f"Seats {', '.join(others)} and {last}" if others else f"Seat {last}"


def verdict(result: Result, names: Sequence[str] = ()) -> str:
    if not result.winners:
        return "Nobody wins." if result.scores[1:] else f"{names[0] if names else 'Seat 0'} loses."
    who = seats_in_words(result.winners)
    if names:
        *others, last = (names[seat] for seat in result.winners)
        who = f"{', '.join(others)} and {last}" if others else last
    return who + (" share the win." if result.winners[1:] else " wins.")


def score_rows(result: Result) -> list[list[str]]:
    def number(points: float) -> str:
        return str(round(points, 2))

    lines = dict.fromkeys(line for breakdown in result.breakdown for line in breakdown)
    return [
        ["", *(f"Seat {seat}" for seat in range(len(result.scores)))],
        *(
            [clean(line).replace("_", " "), *(number(b.get(line, 0)) for b in result.breakdown)]
            for line in lines
        ),
        ["total", *map(number, result.scores)],
    ]


def score_sheet(result: Result) -> Panel:
    return Panel("Score sheet", [Chart(score_rows(result)), Note(verdict(result))])


def framed(game: Game[Any], view: View[Any], *, scores: bool = True) -> Panel:
    """The picture under a heading, with the open question or the score sheet."""
    parts: list[Part] = list(picture_of(game, view).parts)
    if view.result and scores:
        parts.insert(0, score_sheet(view.result))
    elif view.asked:
        parts.insert(0, Note(f"{seats_in_words(view.asked)}: {prompt(game, view)}"))
    return Panel(heading(game, view), parts)
