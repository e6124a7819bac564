"""The replay as one HTML page that needs nothing else."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from boardcore import Game
from boardcore.render import compose
from boardcore.render.changes import highlighted
from boardcore.render.icons import Icon
from boardcore.render.names import named
from boardcore.render.replay.story import ReplayStep
from boardcore.render.vector import parts as vector
from boardcore.render.vector.primitives import Figure, definitions
from boardcore.support.outputs import OutputKind

_OPENING = rb'(?s)<!doctype html>.{0,200}<meta name="generator" content="boardcore replay">'
REPLAY_PAGE = OutputKind("a replay page", re.compile(_OPENING).match)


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
    game: Game[Any], steps: Iterable[ReplayStep], viewer: str, names: tuple[str, ...] = ()
) -> str:
    figures = _Figures()
    frames, log = [], []
    result = before = None
    for entries, view in steps:
        whole = compose.framed(game, view, scores=False, names=names)
        sheet = vector.sheet(highlighted(whole, before or whole))
        before = whole
        frames.append((figures.add(sheet), sheet.width, sheet.height))
        log.append([(kind, named(text, names)) for kind, text in entries])
        result = view.result
    templates = Environment(
        loader=PackageLoader("boardcore.render.replay"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return templates.get_template("replay.html").render(
        title=compose.title_of(game),
        viewer=viewer,
        root=vector.ROOT,
        icons=definitions(figures.icons),
        log=log,
        scores=result and compose.score_rows(result, names),
        verdict=result and compose.verdict(result, names),
        data=_json({"figures": list(figures.numbers), "frames": frames}),
    )


def _json(data: object) -> str:
    """JSON that cannot end its script element. Names hold no "<": figures escape them."""
    return msgspec.json.encode(data).decode().replace("</", "<\\/")
