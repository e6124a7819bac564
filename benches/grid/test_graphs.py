"""Whether a player's routes join the two cities of each ticket, beside networkx."""

import random

import pytest

from boardcore.grid import Graph

RNG = random.Random(0)
CITIES = [f"city {i}" for i in range(50)]
ROUTES = [(CITIES[i], CITIES[i + step]) for step in (1, 7) for i in range(50 - step)]
# Each of 20 players has some routes, and five tickets.
PLAYERS = [
    (RNG.sample(range(len(ROUTES)), 45), [RNG.sample(CITIES, 2) for _ in range(5)])
    for _ in range(20)
]


def ours():
    graph = Graph(ROUTES, CITIES)
    players = [(graph.edges(routes), tickets) for routes, tickets in PLAYERS]
    return lambda: [graph.connects(a, b, mine) for mine, tickets in players for a, b in tickets]


def theirs():
    """Each player's graph is built beforehand, which is networkx at its fastest."""
    nx = pytest.importorskip("networkx")
    players = [(nx.empty_graph(CITIES), tickets) for _, tickets in PLAYERS]
    for (graph, _), (routes, _) in zip(players, PLAYERS, strict=True):
        graph.add_edges_from(ROUTES[i] for i in routes)
    return lambda: [nx.has_path(mine, a, b) for mine, tickets in players for a, b in tickets]


@pytest.mark.benchmark(group="connectivity")
def test_connectivity(benchmark):
    assert benchmark(ours()) == theirs()()


@pytest.mark.benchmark(group="connectivity")
def test_connectivity_baseline(benchmark):
    assert benchmark(theirs()) == ours()()
