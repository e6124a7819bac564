"""A picture as a tree of drawings, which a front end lays out to suit its own width."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from boardcore.engine.schema.words import word
from boardcore.grid import Graph
from boardcore.interaction.widgets import BoardPlan, Drawing, GraphSpot, Point
from boardcore.language.text import Text
from boardcore.language.voice import Voice
from boardcore.render.default.items import laid_out
from boardcore.render.folding import folded
from boardcore.render.geometry import centre, corners, network_of
from boardcore.render.icons import Icon
from boardcore.render.ids import Ids, kind_of, owner_of
from boardcore.render.lettering import clean
from boardcore.render.model import (
    Board,
    Card,
    Chart,
    Counter,
    Layer,
    Note,
    Panel,
    Part,
    Picture,
    Piece,
    Site,
    Tile,
    Wedge,
    cell_grid,
    sites,
)
from boardcore.render.vector.parts import draw, stretched
from boardcore.render.vector.primitives import Figure, definitions, stamps
from boardcore.render.wording import worded

BOARD_ROOM, PART_ROOM = 780, 340
_BOARD = Text("board")


def key_of(site: Site) -> str:
    return f"{site[0]} {word(site[1])}" if isinstance(site[0], str) else ",".join(map(str, site))


class PlacedPart(NamedTuple):
    part: Part
    owner: int | None
    panel: str
    """The title of the innermost panel that holds it."""
    zone: str
    """The zone that it shows, or that a panel round it does."""


class DrawnPicture(Ids):
    """A drawn picture, which knows the part behind each id."""

    def __init__(self, picture: Picture, voice: Voice) -> None:
        super().__init__()
        self.picture, self.voice, self._panel, self._zone = picture, voice, "", ""
        self.placed: dict[str, PlacedPart] = {}
        self.icons: dict[Icon | None, None] = {}
        self.drawings = [self._reused(part) for part in laid_out(picture.parts)]

    def __call__(self, part: Part, owner: int | None) -> str:
        name = super().__call__(part, owner)
        self.placed[name] = PlacedPart(part, owner, self._panel, self._zone)
        return name

    def _reused(self, part: Part) -> Drawing:
        """Most panels outlast a move. One drawn alone will do, unless its ids are taken."""
        alone = _alone(part, self.voice)
        if not self._given.keys().isdisjoint(alone._given):
            return self._drawing(part, None, "", "")
        dict.update(self._given, alone._given)
        self.placed |= alone.placed
        self.icons |= alone.icons
        return alone.drawings[0]

    def _drawing(
        self, part: Part, outer: int | None, panel: str, zone: str, height: int = 0
    ) -> Drawing:
        """`height` is that of the panel's tallest card, since any of them may share a row."""
        owner, voice, self._panel = owner_of(part, outer), self.voice, panel
        self._zone = zone = getattr(part, "zone", "") or zone
        name = self(part, owner)
        if not isinstance(part, Panel):
            part = worded(part, voice)
        match part:
            case Panel():
                inner, panel = laid_out(part.parts), part.title or panel
                cards = (worded(each, voice) for each in inner if type(each) is Card)
                height = max((_drawn(card)[1].height for card in cards), default=0)
                parts = [self._drawing(each, owner, panel, zone, height) for each in inner]
                title, share = clean(voice(part.title)), part.share
                drawing = Drawing(id=name, kind="panel", text=title, share=share, parts=parts)
                return replace(drawing, seat=part.seat, reference=part.reference)
            case Note():
                return Drawing(id=name, kind="note", text=part.text)
            case Chart():
                rows = [list(map(str, row)) for row in part.rows]
                return Drawing(id=name, kind="chart", rows=rows, headed=part.headed)
        drawing, figure, icons, nested = (
            _drawn(part, height) if type(part) is Card else _drawn(part)
        )
        self.icons |= icons
        svg = figure._flattened(self, owner, []) if nested else drawing.svg
        text = voice(_BOARD) if isinstance(part, Board) else drawing.text
        return replace(drawing, id=name, svg=svg, text=text)


@lru_cache(maxsize=4096)
def _alone(part: Part, voice: Voice) -> DrawnPicture:
    sheet = DrawnPicture(Picture([]), voice)
    sheet.drawings = [sheet._drawing(part, None, "", "")]
    return sheet


def drawn(part: Part) -> Drawing:
    """One part, with the definitions of its icons."""
    drawing, _, icons, _ = _drawn(part)
    return replace(drawing, svg=definitions(icons) + drawing.svg)


@lru_cache(maxsize=8192)
def drawn_alone(part: Part, voice: Voice) -> tuple[Drawing, dict[Icon | None, None]]:
    """One part that is in no picture, and the icons that it needs."""
    drawing, _, icons, _ = _drawn(worded(part, voice))
    return drawing, icons


@lru_cache(maxsize=8192)
def _drawn(part: Part, height: int = 0) -> tuple[Drawing, Figure, dict[Icon | None, None], bool]:
    """The last says whether it holds parts of its own, which need ids."""
    figure = stretched(
        draw(part, BOARD_ROOM if isinstance(part, Board) else PART_ROOM, 1), height, 1
    )
    icons: list[Icon | None] = []
    svg, size = figure._flattened(None, None, icons), (figure.width, figure.height)
    drawing = Drawing(id="", kind=kind_of(part), text=_said(part), svg=svg, size=size)
    if isinstance(part, Board):
        drawing = replace(drawing, plan=_plan(part, figure), pieces=_pieces(part))
    elif isinstance(part, Counter):
        drawing = replace(drawing, value=str(part.value), icon=stamps(part.icon, [12 + 12j], 24))
    return drawing, figure, dict.fromkeys(icons), _holds_parts(figure)


def _holds_parts(figure: Figure) -> bool:
    return any(child.part is not None or _holds_parts(child) for _, _, child in figure.children)


def _pieces(board: Board) -> dict[str, list[str]]:
    pieces: dict[str, list[str]] = {}
    for layer in board.layers:
        if isinstance(layer, Piece | Tile | Wedge) and layer.cells:
            pieces.setdefault(layer.name, []).extend(key_of(at[:2]) for at in sites(layer.cells))
    return pieces


def _said(part: Part) -> str:
    match part:
        case Card():
            title = part._counted(part.title or part.name)
            tags = (f"{tag.value} {tag.name}".strip() for tag in part.tags)
            return ", ".join(filter(None, [title, part.corner, part.text, part.caption, *tags]))
        case Counter():
            return f"{part.name} {part.value}"
        case Layer():
            return part._caption
    return kind_of(part)


def _point(point: complex) -> Point:
    return round(point.real, 3), round(point.imag, 3)


def _plan(board: Board, figure: Figure) -> BoardPlan:
    plan, grid = figure.plan, cell_grid(board)
    assert plan is not None
    kind, spots = "square" if grid is None else grid.kind, {}
    if isinstance(board.grid, Graph):
        words = network_of(board.grid).words
        spots = {
            key_of(s): GraphSpot(at=_point(at), path=d, name=words(s)) for s, at, d in plan.sites
        }
    columns, rows = folded(board)[1]
    return BoardPlan(
        origin=_point(plan.origin),
        across=_point(centre(kind, (1, 0)) * plan.size),
        down=_point(centre(kind, (0, 1)) * plan.size),
        corners=[_point(corner * plan.size) for corner in corners(kind)[:-1]],
        corner=_point(plan.corner),
        spots=spots,
        columns=list(columns.runs),
        rows=list(rows.runs),
    )
