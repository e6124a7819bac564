"""A picture as a tree of drawings, which a front end lays out to suit its own width."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from boardcore.engine.schema.words import word
from boardcore.grid import Graph
from boardcore.interaction.widgets import BoardPlan, Drawing, GraphSpot, Point
from boardcore.language.text import Text
from boardcore.language.voice import Voice, voice_cache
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
from boardcore.render.vector.primitives import Figure, definitions, icon_id, stamps
from boardcore.render.wording import worded

_K = TypeVar("_K")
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


class _Setting(NamedTuple):
    """What a part takes from the panels round it."""

    owner: int | None = None
    panel: str = ""
    zone: str = ""
    height: int = 0
    """That of the panel's tallest card, since any of them may share a row."""


class _DrawnParts(Ids):
    """Some drawn parts. Most outlast a move, so each is drawn alone and kept, at every depth."""

    def __init__(self, voice: Voice) -> None:
        super().__init__()
        self.voice = voice
        self.placed: dict[str, PlacedPart] = {}
        self.icons: dict[Icon | None, None] = {}
        self._contents: list[_DrawnBlock | tuple[str, PlacedPart]] = []
        """What `placed` has, with each inner panel as one block."""
        self._indexes: dict[object, dict[Any, str]] = {}

    def index(self, key: Callable[[str, PlacedPart], _K | None]) -> dict[_K, str]:
        """The id of the first part with each key. Each panel keeps its own, so this is quick."""
        found: dict[_K, str] = {}
        for each in reversed(self._contents):
            if not isinstance(each, tuple):
                found |= each._indexes[key] if key in each._indexes else each.index(key)
            elif (keyed := key(*each)) is not None:
                found[keyed] = each[0]
        self._indexes[key] = found
        return found

    def _add(self, part: Part, setting: _Setting) -> Drawing:
        block, given = _block(self.voice, part, setting, ()), self._given
        if not given.keys().isdisjoint(block._given):  # Its ids must count on from those taken.
            taken = tuple((stem, given[stem]) for stem in block._given if stem in given)
            block = _block(self.voice, part, setting, taken)
        given.update(block._given)
        self.placed.update(block.placed)
        self.icons.update(block.icons)
        self._contents += [block] if isinstance(part, Panel) else block._contents
        return block.drawing


class _DrawnBlock(_DrawnParts):
    """One part, with all that it holds."""

    def __init__(
        self, voice: Voice, part: Part, setting: _Setting, taken: tuple[tuple[str, int], ...]
    ) -> None:
        super().__init__(voice)
        self._given.update(taken)
        self._panel, self._zone = setting.panel, getattr(part, "zone", "") or setting.zone
        self.drawing = self._drawing(part, owner_of(part, setting.owner), setting.height)

    def __call__(self, part: Part, owner: int | None) -> str:
        name = super().__call__(part, owner)
        self.placed[name] = placed = PlacedPart(part, owner, self._panel, self._zone)
        self._contents.append((name, placed))
        return name

    def _drawing(self, part: Part, owner: int | None, height: int) -> Drawing:
        name = self(part, owner)
        if isinstance(part, Panel):
            return self._panel_drawing(part, name, owner)
        part = worded(part, self.voice)
        if isinstance(part, Note):
            return Drawing(id=name, kind="note", text=part.text)
        if isinstance(part, Chart):
            rows = [list(map(str, row)) for row in part.rows]
            return Drawing(id=name, kind="chart", rows=rows, headed=part.headed)
        drawing, figure, icons, nested = _drawn(part, height) if height else _drawn(part)
        self.icons |= icons
        svg = figure._flattened(self, owner, []) if nested else drawing.svg
        text = self.voice(_BOARD) if isinstance(part, Board) else drawing.text
        return replace(drawing, id=name, svg=svg, text=text)

    def _panel_drawing(self, panel: Panel, name: str, owner: int | None) -> Drawing:
        inner, voice = laid_out(panel.parts), self.voice
        title = clean(voice(panel.title))  # First, since it is the likeliest to name a seat.
        heights = [_drawn(worded(each, voice))[1].height for each in inner if type(each) is Card]
        plain = _Setting(owner, panel.title or self._panel, self._zone)
        of_cards = _Setting(*plain[:3], max(heights, default=0))
        parts = [self._add(p, of_cards if type(p) is Card else plain) for p in inner]
        return Drawing(
            id=name,
            kind="panel",
            text=title,
            share=panel.share,
            parts=parts,
            seat=panel.seat,
            reference=panel.reference,
        )


@voice_cache(16384)
def _block(
    voice: Voice, part: Part, setting: _Setting, taken: tuple[tuple[str, int], ...]
) -> _DrawnBlock:
    return _DrawnBlock(voice, part, setting, taken)


class DrawnPicture(_DrawnParts):
    """A drawn picture, which knows the part behind each id."""

    def __init__(self, picture: Picture, voice: Voice) -> None:
        super().__init__(voice)
        self.picture, outermost = picture, _Setting()
        self.drawings = [self._add(part, outermost) for part in laid_out(picture.parts)]

    def definitions(self) -> str:
        """Those of its icons, in an order that does not change as parts come and go."""
        return _definitions(frozenset(self.icons))


@lru_cache(maxsize=1024)
def _definitions(icons: frozenset[Icon | None]) -> str:
    ordered = sorted((icon for icon in icons if icon), key=icon_id)
    return definitions(ordered)


def drawn(part: Part) -> Drawing:
    """One part, with the definitions of its icons."""
    drawing, _, icons, _ = _drawn(part)
    return replace(drawing, svg=definitions(icons) + drawing.svg)


@voice_cache(8192)
def drawn_alone(voice: Voice, part: Part) -> tuple[Drawing, dict[Icon | None, None]]:
    """One part that is in no picture, and the icons that it needs."""
    drawing, _, icons, _ = _drawn(worded(part, voice))
    return drawing, icons


@lru_cache(maxsize=8192)
def _drawn(part: Part, height: int = 0) -> tuple[Drawing, Figure, dict[Icon | None, None], bool]:
    """The last says whether it holds parts of its own, which need ids."""
    if height:
        plain = _drawn(part)
        if plain[1].height >= height:
            return plain
        figure = stretched(plain[1], height, 1)
    else:
        figure = draw(part, BOARD_ROOM if isinstance(part, Board) else PART_ROOM, 1)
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
