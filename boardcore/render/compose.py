"""From a view to the whole picture: the game's own or the default, with what the core adds."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from boardcore import About, BoardcoreError, Game, Result, RulesError, Text, View
from boardcore.engine.inspection import compiled, zones, zones_called
from boardcore.engine.loading import game_title
from boardcore.language.voice import Voice
from boardcore.render.default.picture import default_picture
from boardcore.render.lettering import clean
from boardcore.render.model import Chart, Note, Panel, Part, Picture
from boardcore.render.wording import voice_of, worded
from boardcore.support.messages import blame, one_of, quoted

ROUND = Text("{phase} {count}")
_DOTS = Text(" · ")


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
        for part in picture.parts:
            _check_zones(game, part)
    except Exception as error:
        # It had only the view, so its message holds no secret.
        raise blame(game.name, error) from error
    return picture


@lru_cache(maxsize=8192)
def _check_zones(game: Game[Any], part: Part) -> None:
    if (name := getattr(part, "zone", "")) and not zones_called(game, name):
        known = one_of(name, dict.fromkeys(zone.field for zone in zones(game)))
        raise RulesError(f"the picture shows a zone {quoted(name)} that is not there: {known}")
    for inner in part.parts if isinstance(part, Panel) else ():
        _check_zones(game, inner)


def title_of(game: Game[Any] | type[Game[Any]]) -> str:
    return clean(game_title(game))


def moment(view: View[Any]) -> str:
    """Where the game stands, such as `day 2 · explore`."""
    if view.result:
        return Text("game over")
    return _moment(view.phase, *map(view.counts.get, view.phase))


@lru_cache(maxsize=1024)
def _moment(phase: tuple[str, ...], *counts: int | None) -> str:
    return _DOTS.join(
        name if count is None else ROUND.format(phase=name, count=count)
        for name, count in zip(phase, counts, strict=True)
    )


def heading(game: Game[Any], view: View[Any]) -> str:
    return _DOTS.join(filter(None, [title_of(game), moment(view)]))


def prompt(game: Game[Any], view: View[Any]) -> str:
    try:
        words = view.question.prompt(game) if view.question else ""
    except Exception as error:
        raise blame(game.name, error) from error
    if view.question and view.effects:
        return Text("{question} ({effect})", question=words, effect=view.effects[-1].effect)
    return words


def verdict(result: Result) -> str:
    who = [Text.seat(seat) for seat in result.winners]
    if who:
        return Text("{who} wins.", "{who} share the win.", who=who, n=len(who))
    return Text("Nobody wins.") if result.scores[1:] else Text("{who} loses.", who=Text.seat(0))


def line_title(game: Game[Any], line: str) -> str:
    """Of a line of the score."""
    title = game.about_score.get(line, About()).title
    return title or (line if isinstance(line, Text) else str(line).replace("_", " "))


def score_rows(game: Game[Any], view: View[Any], voice: Voice) -> list[list[str]]:
    """The final score sheet, with a column for each seat and each opponent who has none."""
    assert view.result is not None
    try:
        opponents = game.seatless_scores(view.state)
    except Exception as error:
        raise blame(game.name, error) from error
    seats, others = view.result.breakdown, list(opponents.values())
    own_lines = dict.fromkeys(line for sheet in seats for line in sheet)
    lines = own_lines | dict.fromkeys(line for sheet in others for line in sheet)

    def cells(line: str, sheets: Sequence[Mapping[str, float]], lacking: str) -> list[str]:
        return [str(round(sheet[line], 2)) if line in sheet else lacking for sheet in sheets]

    rows = [["", *map(Text.seat, range(len(seats))), *opponents]]
    for line in lines:
        lacking = "0" if line in own_lines else ""
        rows.append(
            [line_title(game, line), *cells(line, seats, lacking), *cells(line, others, "")]
        )
    totals = [*view.result.scores, *(sum(sheet.values()) for sheet in others)]
    rows.append([Text("total"), *(str(round(total, 2)) for total in totals)])
    return [[clean(voice(cell)) for cell in row] for row in rows]


def score_sheet(game: Game[Any], view: View[Any], voice: Voice) -> Panel:
    assert view.result is not None
    parts: list[Part] = [Chart(score_rows(game, view, voice)), Note(voice(verdict(view.result)))]
    return Panel(voice(Text("Score sheet")), parts)


def asking(seats: Sequence[int], question: str) -> str:
    return Text("{who}: {question}", who=list(map(Text.seat, seats)), question=question)


def framed(
    game: Game[Any],
    view: View[Any],
    *,
    scores: bool = True,
    lang: str = "en",
    names: Sequence[str] = (),
) -> Panel:
    """The picture under a heading, with the open question or the score sheet."""
    picture = picture_of(game, view)
    voice = voice_of(game, lang, names)
    parts = [worded(part, voice) for part in picture.parts]
    if view.result and scores:
        parts.insert(0, score_sheet(game, view, voice))
    elif view.asked:
        parts.insert(0, Note(voice(asking(view.asked, prompt(game, view)))))
    return Panel(voice(heading(game, view)), parts)
