"""Tiles with parts, against a flood fill that starts afresh from the tiles' own letters."""

import copy
import pickle
import random

import msgspec
import pytest

from boardcore import GridError
from boardcore.grid import EndlessGrid, Grid, HexGrid, TileKind, TileMap, Tileset

TERRAINS = {"field": "abc", "road": "rs", "town": "TU", "well": "W"}
TERRAIN = {letter: terrain for terrain, letters in TERRAINS.items() for letter in letters}
LANE, GATE = TileKind("lane", "arb bbb bra aaa"), TileKind("gate", "arb bbb bra TTT", marks="T")
CAP = TileKind("cap", "aaa aaa aaa TTT", inside="W")
TILES = Tileset(EndlessGrid(), TERRAINS, [LANE, GATE, CAP])


def sides_of(tile, turn):
    words = tile.rim.split()
    return words[-turn:] + words[:-turn]


def flood_fill(land):
    """Each region as (terrain, its cells, its number of parts, openings, marks)."""
    grid, found, seen = land.grid, [], set()
    sides = {cell: sides_of(*land[cell]) for cell in land}
    for first in land:
        for start in sorted(set("".join(sides[first]) + land[first][0].inside) - {"."}):
            if (first, start) in seen:
                continue
            seen.add((first, start))
            members, openings = [(first, start)], 0
            for cell, letter in members:
                for side, word in enumerate(sides[cell]):
                    near = grid.beside(cell, side)
                    for n in (n for n, here in enumerate(word) if here == letter):
                        if near not in sides:
                            openings += near is not None
                            continue
                        other = sides[near][grid.opposite(side)][-1 - n]
                        if TERRAIN.get(other) == TERRAIN[letter] and (near, other) not in seen:
                            seen.add((near, other))
                            members.append((near, other))
            marks = sum(land[cell][0].marks.count(letter) for cell, letter in members)
            cells = sorted({cell for cell, _ in members})
            found.append((TERRAIN[start], cells, len(members), openings, marks))
    return sorted(found)


def look(tile, turn):
    letters = "".join(sides_of(tile, turn))
    return tuple((letters.index(c), TERRAIN.get(c), tile.marks.count(c)) for c in letters)


def agrees(land, cell, tile, turn):
    for side, word in enumerate(sides_of(tile, turn)):
        if (near := land.grid.beside(cell, side)) in land:
            other = sides_of(*land[near])[land.grid.opposite(side)]
            if [*map(TERRAIN.get, word)] != [*map(TERRAIN.get, other[::-1])]:
                return False
    return True


def random_tileset(rng, grid, matching):
    length, tiles = rng.choice([1, 2]), []
    for n in range(12):
        words = ["".join(rng.choices("aabrs.", k=length)) for _ in grid.sides]
        words = rng.choice([words, words, words[: len(words) // 2] * 2])
        marks = "".join(rng.sample([*"".join(words), "W"], 2)).replace(".", "")
        tiles.append(TileKind(f"t{n}", " ".join(words), inside="W", marks=marks))
    return Tileset(grid, TERRAINS, tiles, matching=matching)


@pytest.mark.parametrize("matching", [True, False])
@pytest.mark.parametrize(
    "grid", [EndlessGrid(), EndlessGrid("flat"), Grid(4, 4), HexGrid.hexagon(2)], ids=repr
)
def test_against_a_flood_fill(grid, matching):
    rng = random.Random(1)
    for _ in range(4):
        tileset = random_tileset(rng, grid, matching)
        land, history = tileset.empty, []
        for tile in rng.choices(list(tileset), k=30):
            turns = sorted({look(tile, n): n for n in reversed(grid.sides)}.values())
            frontier = land.cells.neighbours() if land else land.frontier()
            assert land.frontier() == frontier
            fits = [(cell, turn) for cell in frontier for turn in turns]
            fits = [fit for fit in fits if not matching or agrees(land, fit[0], tile, fit[1])]
            assert land.fits(tile) == fits
            if fits:
                cell, turn = rng.choice(fits)
                land = land.put(cell, tile, turn)
                land = land.claim(rng.choice(land.parts(cell)), rng.randrange(3))
            if land.claims and rng.random() < 0.2:
                land = land.release(rng.choice(land.claimed()))
            if len(land) > 1 and rng.random() < 0.1:
                land = land.remove(rng.choice(land.cells))
            history.append(land)
        for land in history[::3]:  # later tiles have not changed the earlier maps
            regions = land.regions()
            described = [
                (r.terrain, sorted(r.cells), len(r.parts), r.openings, r.marks) for r in regions
            ]
            assert sorted(described) == flood_fill(land)
            for region in regions:
                assert {land.region(part) for part in region.parts} == {region}
                seats = [claim[3] for claim in land.claims if claim[:3] in region.parts]
                assert list(region.claims) == sorted(seats)
            assert land.claimed() == [region for region in regions if region.claims]
            twin = tileset.read(**msgspec.json.decode(msgspec.json.encode(land)))
            assert twin == land and twin.regions() == regions


def test_a_town_closes_and_its_fields_border_it():
    land = TILES.empty.put((0, 0), GATE)
    assert [name for *_, name in land.parts((0, 0))] == ["field", "road", "field2", "town"]
    before = land.region((0, 0, "town"))
    land = land.claim((0, 0, "town"), 1).put((0, -1), "cap", 2)
    town = land.region((0, -1, "town"))
    assert (before.closed, town.closed, town.marks, town.claims) == (False, True, 1, (1,))
    assert [r.parts[0] for r in land.bordering(town)] == [
        (0, -1, "field"),
        (0, -1, "well"),
        (0, 0, "field"),
    ]
    assert [r.terrain for r in land.bordering(land.region((0, 0, "field2")))] == ["road"]
    assert land.claims == ((0, 0, "town", 1),)
    assert land.release(before).claims == ()  # it has grown since, but is the same region


def test_turns_that_look_alike_are_one():
    assert [TILES.turns(tile) for tile in TILES] == [(0, 1), (0, 1, 2, 3), (0, 1, 2, 3)]
    assert TILES.empty.put((0, 0), LANE, 3) == TILES.empty.put((0, 0), LANE, 1)
    marked = TileKind("marked", LANE.rim, marks="a")
    assert len(Tileset(TILES.grid, TERRAINS, [marked]).turns(marked)) == 4


def test_a_long_road():
    land = TILES.empty
    for x in range(300):
        assert ((-x, 0), 0) in land.fits(LANE)
        land = land.put((-x, 0), LANE)
    [road] = land.regions("road")
    assert (len(road.cells), road.openings, len(land.regions("field"))) == (300, 2, 2)
    assert len(land.remove((-100, 0)).regions("road")) == 2


def test_a_map_is_a_value():
    land = TILES.empty.put((0, 0), GATE).put((1, 0), LANE).claim((1, 0, "road"), 0)
    other_way = TILES.empty.put((1, 0), LANE).claim((1, 0, "road"), 0).put((0, 0), GATE)
    for twin in other_way, pickle.loads(pickle.dumps(land)), copy.copy(land), copy.deepcopy(land):
        assert {twin} == {land} and twin.regions() == land.regions() and twin.tileset == TILES


def tileset(*tiles, terrains=TERRAINS):
    return Tileset(TILES.grid, terrains, tiles)


ONE = TILES.empty.put((0, 0), GATE)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tileset(TileKind("x", "aaa aaa aaa")), "needs 4 words of the same length"),
        (lambda: tileset(TileKind("x", "a a a z")), "'z', which no terrain has"),
        (lambda: tileset(TileKind("x", "a a a a", inside="a")), "both inside and on the rim"),
        (lambda: tileset(TileKind("x", "a a a a", marks="T")), "a mark on 'T', but no such part"),
        (lambda: tileset(TileKind("x", "a a a a"), LANE), "the same number of letters"),
        (lambda: tileset(LANE, TileKind("lane", GATE.rim)), "both named 'lane'"),
        (lambda: tileset("lane"), "a tile is a TileKind"),
        (lambda: tileset(terrains={"road": "r", "rail": "r"}), "both road and rail"),
        (lambda: tileset(terrains={"road 2": "r"}), "one word"),
        (lambda: Tileset(3, TERRAINS, [LANE]), "needs a grid"),
        (lambda: ONE.put((0, 0), LANE), "already lies"),
        (lambda: ONE.put((0, -1), LANE), r"side 1 differs from the tile on \(0, 0\)"),
        (lambda: ONE.put((1, 0), "moat"), "no tile of this Tileset"),
        (lambda: ONE.put((1, 0), LANE, 4), "a turn is from 0 to 3"),
        (lambda: ONE.claim((0, 0, "well"), 0), "of a laid part"),
        (lambda: ONE.claim((0, 0, "road"), -1), "the seat of a claim"),
        (lambda: ONE.regions("city"), "only field, road, town, well"),
        (lambda: ONE.release((0, 0, "road")), "a region comes from"),
        (lambda: ONE.parts((5, 5)), "nothing lies"),
        (lambda: TILES.read([(0, 0, "lane")]), "x, y, a name and a number"),
        (lambda: TileMap((), ()).regions(), "comes from its Tileset"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(GridError, match=message):
        call()
