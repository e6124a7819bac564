"""Positions for a graph that has none: each two places as far apart as the edges between them."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

ROUNDS = 30
# Each round adjusts about this many pairs of places, so a large graph measures from only a few.
PAIRS = 12_000
GAP = 1.0
MAX_TIDIED = 120  # places, with up to twice as many edges
FROM_PLACE, FROM_EDGE = 0.8, 0.3

Spring = tuple[int, int, int]  # two places, and the number of edges between them


def lay_out(count: int, edges: Sequence[tuple[int, int]]) -> list[tuple[float, float]]:
    """A point for each place, with edges about 1 long. Separate parts are set in rows."""
    near: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges:
        near[a].append(b)
        near[b].append(a)
    points: dict[int, complex] = {}
    left = top = bottom = 0.0
    for seed in range(count):
        if seed in points:
            continue
        places = list(_hops(near, seed))
        part = _arranged(near, places, PAIRS * len(places) // count, 6 if count <= 40 else 1)
        if left > max(6, 1.5 * count**0.5):
            left, top = 0.0, bottom + GAP
        corner = complex(min(p.real for p in part.values()), min(p.imag for p in part.values()))
        points |= {place: p - corner + complex(left, top) for place, p in part.items()}
        left = max(points[place].real for place in places) + GAP
        bottom = max(bottom, *(points[place].imag for place in places))
    return [(round(points[i].real, 2), round(points[i].imag, 2)) for i in range(count)]


def _hops(near: list[list[int]], start: int) -> dict[int, int]:
    hops, queue = {start: 0}, [start]
    for here in queue:
        for there in near[here]:
            if there not in hops:
                hops[there] = hops[here] + 1
                queue.append(there)
    return hops


def _arranged(
    near: list[list[int]], places: list[int], pairs: int, tries: int
) -> dict[int, complex]:
    if len(places) == 1:
        return {places[0]: 0j}
    rng = Random(0)
    landmarks = sorted(places, key=lambda _: rng.random())[: max(3, pairs // len(places))]
    springs = {(min(a, b), max(a, b), 1) for a in places for b in near[a] if a != b}
    for a in landmarks:
        springs |= {(min(a, b), max(a, b), n) for b, n in _hops(near, a).items() if n}
    ordered = sorted(springs)
    best = min(
        (_relaxed(places, ordered, rng) for _ in range(tries)),
        key=lambda at: round(sum((abs(at[a] - at[b]) / n - 1) ** 2 for a, b, n in ordered), 6),
    )
    edges = [(a, b) for a, b, n in ordered if n == 1]
    if max(len(near), len(edges) // 2) <= MAX_TIDIED:
        _tidy(best, edges)
    # Turn it so that it is wider than it is tall.
    a, b = max(combinations(landmarks, 2), key=lambda ab: abs(best[ab[0]] - best[ab[1]]))
    across = (best[max(a, b)] - best[min(a, b)]) or 1
    return {place: point * abs(across) / across for place, point in best.items()}


def _relaxed(places: list[int], springs: list[Spring], rng: Random) -> dict[int, complex]:
    """Move each pair towards its distance, by less in every round."""
    at = {place: complex(rng.random(), rng.random()) for place in places}
    springs = sorted(springs, key=lambda _: rng.random())
    pull = float(max(n for _, _, n in springs) ** 2)
    fade = (0.02 / pull) ** (1 / (ROUNDS - 1))
    for _ in range(ROUNDS):
        for a, b, n in springs:
            apart = (at[a] - at[b]) or 1e-6
            move = apart * (1 - n / abs(apart)) * min(1, pull / (n * n)) / 2
            at[a] -= move
            at[b] += move
        pull *= fade
    return at


def _tidy(at: dict[int, complex], edges: list[tuple[int, int]]) -> None:
    """Push places off other places' edges, and away from each other."""
    for _ in range(ROUNDS // 2):
        for a, b in edges:
            along = (at[b] - at[a]) or 1e-6
            for place in at:
                seen = (at[place] - at[a]) / along  # as if the edge ran from 0 to 1
                short = FROM_EDGE - abs(seen.imag * along)
                if short > 0 and 0.1 < seen.real < 0.9:
                    move = along / abs(along) * short * (0.3j if seen.imag > 0 else -0.3j)
                    at[place] += move
                    at[a] -= move / 2
                    at[b] -= move / 2
        for a, b in combinations(at, 2):
            apart = (at[a] - at[b]) or 1e-6
            if abs(apart) < FROM_PLACE:
                move = apart * (FROM_PLACE / abs(apart) - 1) / 2
                at[a] += move
                at[b] -= move
