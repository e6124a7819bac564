"""A graph and its layers, as SVG."""

from copy import copy
from functools import lru_cache

from boardcore.grid import EdgeSet, Graph, Lattice, PlaceSet
from boardcore.render.changes import Highlight
from boardcore.render.colours import INK, WHITE, dark, pale, rgb
from boardcore.render.geometry import (
    ROOT_3,
    GraphGeometry,
    aside,
    lattice_centre,
    network_of,
    place_name,
)
from boardcore.render.lettering import shorten
from boardcore.render.model import Board, Ground, Layer, Piece, Region, Site, Tile, sites
from boardcore.render.vector import board as cells
from boardcore.render.vector.primitives import Figure, SitePlan, box, label, length, titled, xy

WIDEST, TALLEST = 780, 520
USUAL_EDGE, LEAST_EDGE, LATTICE_EDGE = 150, 80, 56
MOST_LABELLED = 300  # places, or edges
LANE = 26
TOKEN = 28
SIDE_TOKEN, CORNER_TOKEN = 19, 36
"""On a lattice, where a piece on a corner must stand out from those on the sides round it."""
ROAD = "#b9b2a2"


def network(board: Board, room: int, *, labelled: bool = False) -> Figure:
    """If `labelled`, each place shows its name and each edge its index, unless they are many."""
    graph = board.grid
    assert isinstance(graph, Graph)
    net = network_of(graph)
    if labelled:
        net = copy(net)
        net.named = labelled = max(len(net.points), len(net.edges)) <= MOST_LABELLED
    names = [length(_name(place), 12, bold=True) for place in net.points if net.named]
    loops = max((lane for a, b, lane in net.lanes.values() if a == b), default=0)
    pad = complex(max(names, default=0) // 2 + 22, 34 + LANE * loops if net.named else 18)
    fitting = (room - 2 * pad.real) / (net.size.real or 1)
    usual = min((WIDEST - 2 * pad.real) / (net.size.real or 1), TALLEST / (net.size.imag or 1))
    # A large map may be taller than usual, but never wider than its room.
    scale = min(USUAL_EDGE, max(LEAST_EDGE, usual)) if net.named else min(LATTICE_EDGE, usual)
    scale = max(1, min(scale, fitting, 4 * TALLEST / (net.size.imag or 1)))
    under: list[tuple[int, int, Figure]] = []
    plan = SitePlan(corner=pad)
    if isinstance(graph, Lattice):
        kind = graph.board.kind
        ratio = 1 if kind == "square" else ROOT_3
        size = max(10, int(scale * ratio))
        scale = size / ratio
        shift = net.scaled(lattice_centre(graph, (0, 0))) * scale + pad - size * (0.5 + 0.5j)
        plan = plan._replace(origin=shift + size * (0.5 + 0.5j), size=size)
        on_cells = [each for each in board.layers if not isinstance(each.cells, PlaceSet | EdgeSet)]
        figures = [cells.bare(graph.board.all, size)]
        figures += [cells.layer(each, size, kind, 0.42) for each in on_cells if each.cells]
        under = [(round(shift.real), round(shift.imag), figure) for figure in figures]
    layers: dict[Site, tuple[Layer, ...]] = {}
    for layer in board.layers:
        for site in sites(layer.cells):
            # Without its other sites, an unchanged edge is drawn once for a whole replay.
            look = type(layer)(layer.name, (), layer.colour, layer.symbol, icon=layer.icon)
            layers[site] = (*layers.get(site, ()), look)
    edges = [_edge(net, e, scale, layers.get(e, ()), labelled) for e in sites(graph.all_edges)]
    places = [_place(net, p, scale, layers.get(p, ())) for p in sites(graph.all_places)]
    over = [*(line for line, _ in edges), *(tag for _, tag in edges), *places]
    icons = tuple(layer.icon for layer in board.layers)
    drawing = Figure(0, 0, "", tuple((0, 0, figure) for figure in over), icons=icons)
    extent = net.size * scale + 2 * pad
    children = (*under, (round(pad.real), round(pad.imag), drawing))
    plan = plan._replace(sites=_sites(net, scale))
    return Figure(round(extent.real), round(extent.imag), "", children, plan=plan)


@lru_cache(maxsize=32)
def _sites(net: GraphGeometry, scale: float) -> tuple[tuple[Site, complex, str], ...]:
    edges = [(("edge", edge), *_course(net, edge, scale)) for edge in net.lanes]
    return (*edges, *((("place", place), at * scale, "") for place, at in net.points.items()))


def _name(place: object) -> str:
    return shorten(place_name(place), 24)


def _title(words: str, layers: tuple[Layer, ...]) -> str:
    return "; ".join([words, *(layer.title or layer.name for layer in layers)])


def _course(net: GraphGeometry, edge: int, scale: float) -> tuple[complex, str]:
    """An edge's middle and its path."""
    a, b, lane = net.lanes[edge]
    start, end = net.points[a] * scale, net.points[b] * scale
    out = aside(start, end)
    out *= lane * LANE * (1 + 0.6 * abs(out.real))  # tags are wider than they are tall
    middle = (start + end) / 2 + out
    if start == end:
        bends = [start + out * 4 / 3 + across for across in (-40, 40)]
    else:
        bends = [start + (end - start) * share + out * 4 / 3 for share in (0.25, 0.75)]
    path = (
        f"M{xy(start)}C{xy(bends[0])} {xy(bends[1])} {xy(end)}"
        if out
        else f"M{xy(start)} {xy(end)}"
    )
    return middle, path


@lru_cache(maxsize=4096)
def _edge(
    net: GraphGeometry, edge: Site, scale: float, layers: tuple[Layer, ...], indexed: bool
) -> tuple[Figure, Figure]:
    """Its line, and the tag that lies over all the lines."""
    middle, path = _course(net, edge[1], scale)
    strokes = [(ROAD, 3 if net.named else 1.5)]
    for layer in layers:
        if isinstance(layer, Highlight):
            strokes[:0] = [("#111", 17), ("#0ff", 15)]
        elif isinstance(layer, Piece | Tile):
            strokes += [(dark(layer.colour), 9), (rgb(layer.colour), 7)]
        elif isinstance(layer, Ground | Region):
            strokes += [(rgb(layer.colour), 5), (pale(layer.colour), 3)]
    line = "".join(
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        for colour, width in strokes
    )
    words = [str(net.edges[edge[1]][2])] * net.measured
    if indexed:
        words = [": ".join([f"#{edge[1]}", *words])]
    words += [each.symbol for each in layers if isinstance(each, Ground | Region)]
    text = " ".join(filter(None, words))
    tokens = [each for each in layers if not isinstance(each, Ground | Region)]
    title = _title(f"edge {edge[1]}: {net.words(edge)}", layers)
    width = length(text, 11) + 9 if text else 0
    size = TOKEN if net.named else SIDE_TOKEN
    left = middle.real - (width + len(tokens) * size * 0.7) / 2
    tag = box(left, middle.imag - 8, width, 16, WHITE, ROAD, 4) * bool(text)
    tag += label(left + width / 2, middle.imag, text, 11, anchor="middle")
    tag += _tokens(tokens, complex(left + width, middle.imag), size)
    return Figure(0, 0, titled(title, line)), Figure(0, 0, tag and titled(title, tag))


def _tokens(layers: list[Layer], left: complex, size: int) -> str:
    """In a row from this point."""
    return "".join(
        cells.token(layer, left + (n + 0.5) * size * 0.7, size) for n, layer in enumerate(layers)
    )


@lru_cache(maxsize=4096)
def _place(net: GraphGeometry, place: Site, scale: float, layers: tuple[Layer, ...]) -> Figure:
    at = net.points[place[1]] * scale
    grounds = [each for each in layers if isinstance(each, Ground | Region)]
    tokens = [each for each in layers if not isinstance(each, Ground | Region)]
    words = [_name(place[1])] * net.named + [each.symbol for each in grounds]
    text = " ".join(filter(None, words))
    width, height = (max(24, length(text, 12, bold=True) + 14), 24) if text else (6, 6)

    def pill(grown: float, fill: str, stroke: str) -> str:
        corner = at - complex(width, height) / 2 - grown * (1 + 1j)
        across, down = width + 2 * grown, height + 2 * grown
        return box(corner.real, corner.imag, across, down, fill, stroke, 16)

    markup, fill = "", WHITE if text else ROAD
    for layer in grounds:
        if isinstance(layer, Highlight):
            markup += pill(5 if text else 11, "#0ff", "#111")
        elif isinstance(layer, Region):
            markup += pill(3, rgb(layer.colour), dark(layer.colour))
        else:
            fill = pale(layer.colour)
    # A corner of a lattice has no room above it, so its ground shows as a ring round the piece.
    is_ringed = bool(text and tokens) and not net.named
    markup += pill(6 if is_ringed else 0, fill, INK if text else "")
    markup += label(at.real, at.imag, text, 12, bold=True, anchor="middle")
    size, lift = (TOKEN, 19j) if net.named else (CORNER_TOKEN, 0j)
    markup += _tokens(tokens, at - len(tokens) * size * 0.35 - lift, size)
    return Figure(0, 0, titled(_title(net.words(place), layers), markup))
