"""A picture as a tree of drawings, which a front end lays out to suit its own width."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from boardcore.engine.schema.words import word
from boardcore.grid import Graph
from boardcore.interaction.widgets import BoardPlan, Drawing, GraphSpot, Point
from boardcore.render.default.items import laid_out
from boardcore.render.folding import folded
from boardcore.render.geometry import centre, corners, network_of
from boardcore.render.icons import Icon
from boardcore.render.ids import Ids, kind_of, owner_of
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
from boardcore.render.names import named, with_names
from boardcore.render.vector.parts import draw, stretched
from boardcore.render.vector.primitives import Figure, definitions, stamps

BOARD_ROOM, PART_ROOM = 780, 340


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

    def __init__(self, picture: Picture, names: Sequence[str]) -> None:
        super().__init__()
        self.picture, self.names, self._panel, self._zone = picture, tuple(names), "", ""
        self.placed: dict[str, PlacedPart] = {}
        self.icons: dict[Icon | None, None] = {}
        self.drawings = [self._reused(part) for part in laid_out(picture.parts)]

    def __call__(self, part: Part, owner: int | None) -> str:
        name = super().__call__(part, owner)
        self.placed[name] = PlacedPart(part, owner, self._panel, self._zone)
        return name

    def _reused(self, part: Part) -> Drawing:
        """Most panels outlast a move. One drawn alone will do, unless its ids are taken."""
        alone = _alone(part, self.names)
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
        owner, names, self._panel = owner_of(part, outer), self.names, panel
        self._zone = zone = getattr(part, "zone", "") or zone
        name = self(part, owner)
        if not isinstance(part, Panel):
            part = with_names(part, names)
        match part:
            case Panel():
                inner, panel = laid_out(part.parts), part.title or panel
                height = max((_drawn(c)[1].height for c in inner if type(c) is Card), default=0)
                parts = [self._drawing(each, owner, panel, zone, height) for each in inner]
                title, share = named(part.title, names), part.share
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
        return replace(drawing, id=name, svg=svg)


@lru_cache(maxsize=4096)
def _alone(part: Part, names: tuple[str, ...]) -> DrawnPicture:
    sheet = DrawnPicture(Picture([]), names)
    sheet.drawings = [sheet._drawing(part, None, "", "")]
    return sheet


def drawn(part: Part) -> Drawing:
    """One part, with the definitions of its icons."""
    drawing, _, icons, _ = _drawn(part)
    return replace(drawing, svg=definitions(icons) + drawing.svg)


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
