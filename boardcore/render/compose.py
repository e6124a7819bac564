"""From a view to the whole picture: the game's own or the default, with what the core adds."""

from collections.abc import Sequence
from typing import Any

from boardcore import BoardcoreError, Game, Result, RulesError, View
from boardcore.engine.inspection import compiled, zones, zones_called
from boardcore.render.default.picture import default_picture
from boardcore.render.lettering import clean
from boardcore.render.model import Chart, Note, Panel, Part, Picture
from boardcore.render.names import named, with_names
from boardcore.support.messages import blame, one_of, quoted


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
        _check_zones(game, picture.parts)
    except Exception as error:
        # It had only the view, so its message holds no secret.
        raise blame(game.name, error) from error
    return picture


def _check_zones(game: Game[Any], parts: Sequence[Part]) -> None:
    for part in parts:
        if (name := getattr(part, "zone", "")) and not zones_called(game, name):
            known = one_of(name, dict.fromkeys(zone.field for zone in zones(game)))
            raise RulesError(f"the picture shows a zone {quoted(name)} that is not there: {known}")
        if isinstance(part, Panel):
            _check_zones(game, part.parts)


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


def seats_in_words(seats: tuple[int, ...], names: Sequence[str] = ()) -> str:
    *others, last = (names[seat] if names else str(seat) for seat in seats)
    listed = f"{', '.join(others)} and {last}" if others else last
    return listed if names else f"{'Seats' if others else 'Seat'} {listed}"


def verdict(result: Result, names: Sequence[str] = ()) -> str:
    if not result.winners:
        return "Nobody wins." if result.scores[1:] else f"{seats_in_words((0,), names)} loses."
    who = seats_in_words(result.winners, names)
    return who + (" share the win." if result.winners[1:] else " wins.")


def score_rows(result: Result, names: Sequence[str] = ()) -> list[list[str]]:
    def number(points: float) -> str:
        return str(round(points, 2))

    def title(line: str) -> str:
        return named(clean(line).replace("_", " "), names)

    lines = dict.fromkeys(line for breakdown in result.breakdown for line in breakdown)
    return [
        ["", *(seats_in_words((seat,), names) for seat in range(len(result.scores)))],
        *([title(line), *(number(b.get(line, 0)) for b in result.breakdown)] for line in lines),
        ["total", *map(number, result.scores)],
    ]


def score_sheet(result: Result, names: Sequence[str] = ()) -> Panel:
    return Panel("Score sheet", [Chart(score_rows(result, names)), Note(verdict(result, names))])


def framed(
    game: Game[Any], view: View[Any], *, scores: bool = True, names: tuple[str, ...] = ()
) -> Panel:
    """The picture under a heading, with the open question or the score sheet."""
    parts = [with_names(part, names) for part in picture_of(game, view).parts]
    if view.result and scores:
        parts.insert(0, score_sheet(view.result, names))
    elif view.asked:
        question = named(prompt(game, view), names)
        parts.insert(0, Note(f"{seats_in_words(view.asked, names)}: {question}"))
    return Panel(heading(game, view), parts)
