"""The replay as one HTML page that needs nothing else."""

import re
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from boardcore import Match, Text
from boardcore.language.voice import Voice
from boardcore.render import compose
from boardcore.render.changes import highlighted
from boardcore.render.icons import Icon
from boardcore.render.replay.story import steps, viewpoint
from boardcore.render.vector import parts as vector
from boardcore.render.vector.primitives import Figure, definitions
from boardcore.render.wording import voice_of
from boardcore.support.outputs import OutputKind

_OPENING = rb'(?s)<!doctype html>.{0,200}<meta name="generator" content="boardcore replay">'
REPLAY_PAGE = OutputKind("a replay page", re.compile(_OPENING).match)
_WORDS = {
    "replay": Text("replay"),
    "start": Text("Start (Home)"),
    "back": Text("Step back (Left; Shift: a phase)"),
    "play_or_pause": Text("Play or pause (Space)"),
    "play": Text("Play back"),
    "pause": Text("Pause"),
    "on": Text("Step on (Right; Shift: a phase)"),
    "end": Text("End (End)"),
    "step": Text("Step"),
    "shrink": Text("Shrink the table to fit the window"),
    "fit": Text("Fit"),
    "no_script": Text("The pictures need JavaScript."),
    "score_sheet": Text("Score sheet"),
    "not_over": Text("The match is not over."),
    "table": Text("The table"),
    "moves": Text("Moves"),
}


class _Figures:
    """Each distinct figure once, as its markup and then x, y and number for each child."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str | int, ...], int] = {}
        self.icons: dict[Icon | None, None] = {}
        # Drawing is cached, so most figures are the very objects of the step before.
        self._met: dict[int, tuple[Figure, int]] = {}

    def add(self, figure: Figure) -> int:
        if id(figure) not in self._met:
            self.icons |= dict.fromkeys(figure.icons)
            inner = [n for x, y, child in figure.children for n in (x, y, self.add(child))]
            # Text has its quotes escaped, so only the attributes change; JSON would escape these.
            row: tuple[str | int, ...] = (figure.markup.replace('"', "'"), *inner)
            self._met[id(figure)] = figure, self.numbers.setdefault(row, len(self.numbers))
        return self._met[id(figure)][1]


def page(
    match: Match[Any],
    seat: int | None,
    voice: Voice | None = None,
    *,
    sealed: bool = False,
    brief: bool = False,
) -> str:
    """The arguments are those of `steps`."""
    game, figures = match.game, _Figures()
    voice = voice or voice_of(game)
    frames, log = [], []
    before = end = None
    for entries, view in steps(match, seat, voice, sealed=sealed, brief=brief):
        whole = compose.framed(game, view, scores=False, lang=voice.lang, names=voice.names)
        sheet = vector.sheet(highlighted(whole, before or whole))
        before = whole
        frames.append((figures.add(sheet), sheet.width, sheet.height))
        log.append(entries)
        end = view if view.result else None
    templates = Environment(
        loader=PackageLoader("boardcore.render.replay"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template("replay.html").render(
        lang=voice.lang,
        words={key: voice(words) for key, words in _WORDS.items()},
        title=voice(compose.title_of(game)),
        viewer=voice(viewpoint(seat, sealed=sealed)),
        root=vector.ROOT,
        icons=definitions(figures.icons),
        log=log,
        scores=end and compose.score_rows(game, end, voice),
        verdict=end and end.result and voice(compose.verdict(end.result)),
        data=_json({"figures": list(figures.numbers), "frames": frames}),
    )


def _json(data: object) -> str:
    """JSON that cannot end its script element. Names hold no "<": figures escape them."""
    return msgspec.json.encode(data).decode().replace("</", "<\\/")
