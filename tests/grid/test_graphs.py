"""Graphs against obvious references, at sizes on both sides of each word boundary."""

import copy
import itertools
import operator
import pickle
import random
import subprocess
import sys
from math import dist
from xml.etree import ElementTree

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import CentredGrid, EdgeSet, Graph, Grid, HexGrid, Lattice, WorkLimitExceeded

SIZES = [1, 5, 63, 64, 65, 128, 129, 256, 257]
ROADS = Graph([("a", "b", 2), ("b", "c", 3), ("a", "b", 1)])


def some(rng, things, share):
    return {thing for thing in things if rng.random() < share}


def made(rng, places, edges):
    names = [rng.choice([f"p{i}", (i, -i)]) for i in range(places)]
    links = [(rng.choice(names), rng.choice(names), rng.randrange(7)) for _ in range(edges)]
    return Graph(links, names), names, links


def both_ways(links, through):
    return [(i, *ends, links[i][2]) for i in through for ends in (links[i][:2], links[i][1::-1])]


def measured(links, start, through, blocked):
    far, arcs, before = dict.fromkeys(start, 0), both_ways(links, through), None
    while far != before:
        before = dict(far)
        for _, a, b, n in arcs:
            if a in far and (a in start or a not in blocked):
                far[b] = min(far.get(b, 10**9), far[a] + n)
    return far


def trail(arcs, here, blocked):
    lengths = [
        n + (0 if b in blocked else trail([arc for arc in arcs if arc[0] != i], b, blocked))
        for i, a, b, n in arcs
        if a == here
    ]
    return max(lengths, default=0)


@pytest.mark.parametrize("size", SIZES)
def test_sets_behave_as_pythons_do(size):
    rng = random.Random(size)
    graph, names, _ = made(rng, size, size)
    for make, everything in (graph.places, names), (graph.edges, range(size)):
        for share in 0, 0.3, 0.9, 1:
            a, b = some(rng, everything, share), some(rng, everything, rng.choice([0.5, 1]))
            ours, ordered = make(a), [each for each in everything if each in a]
            assert list(ours) == ours[:] == [ours[i] for i in range(len(ours))] == ordered
            assert [each for each in everything if each in ours] == ordered
            assert [ours.index(each) for each in ordered] == list(range(len(a)))
            assert (bool(ours), ours.isdisjoint(b)) == (bool(a), a.isdisjoint(b))
            assert ~ours == make(set(everything) - a)
            for op in operator.and_, operator.or_, operator.xor, operator.sub:
                assert op(ours, make(b)) == op(ours, b) == op(a, make(b)) == make(op(a, b))
            for op in operator.le, operator.lt, operator.ge, operator.gt, operator.eq:
                assert op(ours, make(b)) == op(a, b)
            twin = pickle.loads(pickle.dumps(ours))
            assert (twin, hash(twin), twin.graph) == (ours, hash(ours), graph)
            assert copy.deepcopy(ours) is ours
            for order in None, "sorted":
                assert (
                    make(**msgspec.json.decode(msgspec.json.encode(make(a), order=order))) == ours
                )


@pytest.mark.parametrize(("size", "seed"), list(itertools.product(SIZES, range(3))))
def test_ways(size, seed):
    rng = random.Random(size * 10 + seed)
    graph, names, links = made(rng, size, size * (seed + 1))
    through, blocked = some(rng, range(len(links)), 0.8), some(rng, names, 0.1 * seed)
    start, arcs = set(rng.choices(names, k=2)), both_ways(links, through)
    rules = {"through": through, "blocked": blocked}
    assert set(graph.ends(through)) == {a for _, a, _, _ in arcs}
    assert set(graph.edges_at(start)) == {i for i, e in enumerate(links) if start & set(e[:2])}
    assert set(graph.neighbours(start, through)) == {b for _, a, b, _ in arcs if a in start} - start
    pairs = [set(links[i][:2]) for i in through]
    twins = {i for i, e in enumerate(links) if set(e[:2]) in pairs}
    assert set(graph.twins(through)) == twins - through
    assert set(graph.between(*links[0][:2])) == {0, *graph.twins(0)}
    far = measured(links, start, through, blocked)
    assert graph.distances(start, **rules) == far
    hops = measured([(a, b, 1) for a, b, _ in links], start, through, blocked)
    for steps in 0, 1, 3:
        assert set(graph.spread(start, steps, **rules)) == {p for p in hops if hops[p] <= steps}
    for goal in names:
        path = graph.shortest_path(start, goal, **rules)
        assert graph.distance(start, goal, **rules) == far.get(goal)
        assert graph.connects(start, goal, **rules) == (goal in far) == (path is not None)
        if path is not None:
            assert graph.length(path) == far[goal] == measured(links, start, path, blocked)[goal]
    parts = []
    for place in names:
        if place not in blocked.union(*parts):
            parts.append(set(measured(links, {place}, through, blocked)) - blocked)
    assert [set(part) for part in graph.components(**rules)] == parts
    groups = [{i for i, a, _, _ in arcs if a in part} for part in parts]
    groups += [{i} for i in through if set(links[i][:2]) <= blocked]
    found = graph.networks(through, blocked=blocked)
    assert [set(group) for group in found] == sorted(filter(None, groups), key=min)


@pytest.mark.parametrize("seed", range(4))
def test_longest_trails(seed):
    rng = random.Random(seed)
    for _ in range(100):
        graph, names, links = made(rng, rng.randint(5, 9), 70)
        chosen, blocked = rng.sample(range(70), rng.randrange(10)), some(rng, names, 0.1 * seed)
        best = max(trail(both_ways(links, chosen), place, blocked) for place in names)
        assert graph.longest_trail(chosen, blocked=blocked) == best


def test_the_largest_graph_has_a_trail_and_a_path():
    line = Graph([(i, i + 1, 10**6) for i in range(16_383)])
    assert line.longest_trail() == line.distance(0, 16_383) == 16_383 * 10**6
    assert line.shortest_path(0, 16_383) == list(range(16_383))


def test_a_hard_trail_stops_at_its_limit():
    with pytest.raises(WorkLimitExceeded, match="5000 steps"):
        Lattice(Grid(20, 20)).longest_trail(limit=5000)


def test_a_hard_trail_answers_ctrl_c():
    code = (
        "import _thread, signal, threading; from boardcore.grid import *;"
        "town = Lattice(Grid(20, 20)); signal.signal(signal.SIGINT, signal.default_int_handler);"
        "threading.Timer(0.2, _thread.interrupt_main).start(); town.longest_trail()"
    )
    child = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert b"KeyboardInterrupt" in child.stderr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Graph(["ab"]), "two places"),
        (lambda: Graph([("a", "b", -1)]), "length of edge 0"),
        (lambda: Graph([("a", 1.5)]), "a place is"),
        (lambda: Graph([(1, (1, 2))]), "both ints and tuples"),
        (lambda: Graph([("a", "b")], ["a"]), "not among the places"),
        (lambda: Graph([], "aa"), "twice"),
        (lambda: Graph(itertools.repeat((0, 1))), "at most 16,384 edges"),
        (lambda: Graph([], "a", {"a": (0, float("nan"))}), "finite"),
        (lambda: Graph([], "a", {}), "position of 'a'"),
        (lambda: ROADS.edges([3]), "no edge 3"),
        (lambda: ROADS.edge(-1), "no edge -1"),
        (lambda: ROADS.edges([True]), "by its index"),
        (lambda: ROADS.neighbours("ab"), "'ab' is not a place"),
        (lambda: ROADS.spread("a", -1), "negative"),
        (lambda: ROADS.all_edges[3], "out of range"),
        (lambda: ROADS.all_edges | ROADS.all_places, "must be edges"),
        (lambda: ROADS.ends(Graph([("a", "b")]).all_edges), "of another"),
        (lambda: Lattice(Grid(2, 2)).sides(HexGrid.hexagon(0).all), "different grid"),
        (lambda: Lattice(ROADS), "needs a grid"),
        (lambda: Lattice(Grid(2, 2)).sides(Grid(1, 1).all), "different grid"),
        (lambda: Lattice(Grid(2, 2)).corners((2, 0)), "outside"),
        (lambda: Lattice(Grid(2, 2)).cells_at(Grid(2, 2).all), "must be places"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(GridError, match=message):
        call()


def test_msgspec_cannot_make_a_set_without_its_graph():
    with pytest.raises((TypeError, AttributeError)):  # the second from Python 3.14
        msgspec.json.decode('{"members": [0]}', type=EdgeSet)


@pytest.mark.parametrize(
    ("board", "corners", "sides", "around"),
    [
        (Grid(8, 9), 90, 161, 4),
        (Grid.parse(".../.~./..."), 16, 24, 4),
        (CentredGrid(1), 16, 24, 4),
        (HexGrid.hexagon(2), 54, 72, 6),
        (HexGrid.hexagon(2, flat=True), 54, 72, 6),
    ],
)
def test_lattices(board, corners, sides, around):
    town = Lattice(board)
    assert (len(town.all_places), len(town.all_edges)) == (corners, sides)
    assert pickle.loads(pickle.dumps(town)) == town != Lattice(Grid(3, 3))
    for edge in town.all_edges:
        assert dist(*(town.positions[end] for end in town.ends(edge))) == pytest.approx(1)
        assert list(town.cells_beside(edge)) == [c for c in board.all if edge in town.sides(c)]
    for corner in town.all_places:
        assert list(town.cells_at(corner)) == [c for c in board.all if corner in town.corners(c)]
    for cell in board.all:
        assert len(town.corners(cell)) == len(town.sides(cell)) == around
        one = board.cells([cell])
        assert town.cells_beside(town.sides(one)) == one | one.neighbours()


def test_sides_keep_their_indices_since_saves_hold_them():
    assert list(Lattice(Grid(3, 2)).sides((1, 1))) == [6, 10, 13, 14]
    assert list(Lattice(HexGrid.hexagon(2)).sides((0, 0))) == [22, 26, 36, 39, 40, 41]


def test_a_layout_is_the_same_each_time_and_keeps_places_apart():
    edges = [(i, (i + 1) % 12) for i in range(12)] + [(0, 6), (12, 13)]
    positions = Graph(edges, range(15)).positions
    assert positions == Graph(edges, range(15)).positions
    assert min(itertools.starmap(dist, itertools.combinations(positions.values(), 2))) > 0.5
    assert max(dist(positions[a], positions[b]) for a, b in edges) < 1.6


def test_names_stay_text_in_a_picture():
    graph = Graph([("<b>&", "x\0", 2), ("<b>&", "<b>&")])
    for thing in graph, graph.all_edges, graph.all_places:
        texts = ElementTree.fromstring(thing._repr_svg_()).findall(".//{*}text")
        assert [text.text for text in texts] == ["#0: 2", "#1: 1", "<b>&", r"x\x00"]
    assert not list(ElementTree.fromstring(Graph([])._repr_svg_()).itertext())


def test_a_picture_marks_the_members_and_names_corners_unless_they_are_many():
    def read(thing, tag):
        return [
            e.text for e in ElementTree.fromstring(thing._repr_svg_()).findall(f".//{{*}}{tag}")
        ]

    wall = Lattice(Grid(1, 1)).edges(2)
    assert read(wall, "text") == ["#0", "#1", "#2", "#3", "0,0", "1,0", "0,1", "1,1"]
    assert {title for title in read(wall, "title") if "in the set" in title} == {
        "edge 2: 0,1 to 1,1; in the set"
    }
    assert read(Lattice(Grid(20, 10)), "text") == []
