"""Pieces of SVG that know their size. Every string reaches the markup through `escape` here."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from hashlib import blake2s
from html import escape
from typing import NamedTuple

from boardcore.render.colours import INK, rgb
from boardcore.render.icons import OWN, Icon
from boardcore.render.ids import Ids, owner_of
from boardcore.render.lettering import columns
from boardcore.render.model import Cell, Part, Site

FAINT = "#686c73"
LINE = 17


class SitePlan(NamedTuple):
    """Where a board's sites lie in its figure, so that a front end can point at them."""

    origin: complex = 0j
    """The middle of cell (0, 0)."""
    size: int = 0
    """From one cell's middle to the next; 0 if there are no cells."""
    sites: tuple[tuple[Site, complex, str], ...] = ()
    """A graph's places and edges, each with its middle and an edge's path, from `corner`."""
    corner: complex = 0j


class Figure(NamedTuple):
    """Some markup, and other figures at offsets on top of it."""

    width: int
    height: int
    markup: str = ""
    children: tuple[tuple[int, int, "Figure"], ...] = ()
    part: Part | None = None
    """The part of the picture that it draws, if it is a whole one."""
    plan: SitePlan | None = None
    icons: tuple[Icon | None, ...] = ()
    """Those that its own markup uses."""

    def flattened(self, ids: Ids | None = None, owner: int | None = None) -> str:
        """Markup that needs nothing else. With `ids`, each part's group has a `data-part`."""
        used: list[Icon | None] = []
        markup = self._flattened(ids, owner, used)
        return definitions(used) + markup

    def _flattened(self, ids: Ids | None, owner: int | None, used: list[Icon | None]) -> str:
        used += self.icons
        inner = [self.markup]
        for x, y, child in self.children:
            marks, seat = f' transform="translate({x} {y})"' if x or y else "", owner
            if ids and child.part is not None:
                seat = owner_of(child.part, owner)
                marks += f' data-part="{escape(ids(child.part, seat))}"'
            markup = child._flattened(ids, seat, used)
            inner.append(f"<g{marks}>{markup}</g>" if marks else markup)
        return "".join(inner)


@lru_cache(maxsize=1024)
def _defined(icon: Icon) -> tuple[str, str]:
    """Its id and its markup. The id comes from the drawing, so pictures can share a page."""
    paths = ""
    for path, *colours, width in icon.strokes:
        fill, line = ("currentColor" if colour == OWN else colour for colour in colours)
        pen = f' stroke="{line}"' + f' stroke-width="{width:g}"' * (width != 1) if line else ""
        paths += f'<path d="{escape(path)}" fill="{fill or "none"}"{pen}/>'
    body = f'viewBox="0 0 {icon.size} {icon.size}" stroke-linecap="round" stroke-linejoin="round">'
    name = "i" + blake2s((body + paths).encode(), digest_size=5).hexdigest()
    return name, f'<symbol id="{name}" {body}{paths}</symbol>'


def icon_id(icon: Icon) -> str:
    return _defined(icon)[0]


def definitions(icons: Iterable[Icon | None]) -> str:
    symbols = "".join(_defined(icon)[1] for icon in dict.fromkeys(icons) if icon)
    return symbols and f"<defs>{symbols}</defs>"


def stamps(icon: Icon | None, middles: Iterable[complex], size: float, colour: str = INK) -> str:
    """An icon at each of some points. The figure must list it among its `icons`."""
    if icon is None:
        return ""
    size = round(size)
    use = f'<use href="#{_defined(icon)[0]}" width="{size}" height="{size}"'
    corners = (middle - size * (0.5 + 0.5j) for middle in middles)
    uses = "".join(f'{use} x="{round(at.real, 1):g}" y="{round(at.imag, 1):g}"/>' for at in corners)
    tinted = any(OWN in stroke[1:3] for stroke in icon.strokes)
    return f'<g color="{rgb(colour)}">{uses}</g>' if tinted else uses


def length(text: str, size: float = 13, *, bold: bool = False) -> int:
    """About how wide text will be. The font is the viewer's, so this errs on the wide side."""
    ems = 0.0
    for char in text:
        if char in " .,:;'!|()ijlftrI-·":
            ems += 0.32
        elif char in "mwMW@%→…":
            ems += 0.92
        else:
            ems += 0.72 if char.isupper() else 0.57 * columns(char)
    return round(ems * size * (1.08 if bold else 1))


def label(
    x: float,
    y: float,
    text: str,
    size: float = 13,
    fill: str = INK,
    *,
    bold: bool = False,
    anchor: str = "",
) -> str:
    """Text whose middle is at height `y`."""
    if not text:
        return ""
    style = f' font-size="{size:.3g}"' * (size != 13) + f' fill="{fill}"' * (fill != INK)
    style += ' font-weight="bold"' * bold + f' text-anchor="{anchor}"' * bool(anchor)
    return f'<text x="{round(x, 1):g}" y="{y + 0.35 * size:.1f}"{style}>{escape(text)}</text>'


def lines_at(x: int, y: int, lines: list[str], size: int = 13, fill: str = INK) -> str:
    return "".join(label(x, y + (size + 4) * n, line, size, fill) for n, line in enumerate(lines))


def box(
    x: float, y: float, width: float, height: float, fill: str, stroke: str = "", radius: int = 0
) -> str:
    style = f' stroke="{stroke}"' * bool(stroke) + f' rx="{radius}"' * bool(radius)
    x, y = round(x, 1), round(y, 1)
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}"{style}/>'


def xy(point: complex) -> str:
    return f"{round(point.real, 1):g} {round(point.imag, 1):g}"


def titled(name: str, markup: str) -> str:
    """Give markup a name, which shows under the pointer."""
    return f"<g><title>{escape(name)}</title>{markup}</g>"


def outline(cells: Collection[Cell], size: int, inset: float = 0) -> str:
    """The path round some cells, and round any holes in them."""
    inside = set(cells)
    # Each edge runs clockwise from a corner, so that the inside is on its right.
    edges = {
        (x + ox, y + oy, dx, dy)
        for x, y in inside
        for ox, oy, dx, dy in ((0, 0, 1, 0), (1, 0, 0, 1), (1, 1, -1, 0), (0, 1, 0, -1))
        if (x + dy, y - dx) not in inside
    }
    loops = []
    while edges:
        edge = first = min(edges)
        corners = []
        while True:
            x, y, dx, dy = edge
            x, y = x + dx, y + dy
            turns = (x, y, -dy, dx), (x, y, dx, dy), (x, y, dy, -dx)
            edge = next(turn for turn in turns if turn in edges)
            edges.remove(edge)
            ex, ey = edge[2:]
            if (ex, ey) != (dx, dy):
                corners.append(f"{x * size - (dy + ey) * inset:g} {y * size + (dx + ex) * inset:g}")
            if edge == first:
                break
        loops.append(f"M{' '.join(corners)}Z")
    return "".join(loops)
