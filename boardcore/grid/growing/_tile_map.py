"""Tiles as they have been laid, and the regions that their parts have joined into.

A map keeps each part's region, and what each empty cell beside a tile demands. Laying a tile
copies those tables and mends them around one cell, so nothing is ever searched for.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from boardcore.errors import GridError

from .._input import brief, each, whole_number
from ..boards._geometry import Cell
from ._endless import ROW_MAJOR, EndlessGrid, set_of
from ._tiles import Needs, TileFace, TileKind, Tileset

PartOfTile = tuple[int, int, str]

_PART_ORDER = itemgetter(1, 0, 2)
_CLAIM_ORDER = itemgetter(1, 0, 2, 3)


class TileRegion(Struct, frozen=True):
    """Parts of one terrain that are joined across the sides of their tiles, such as one road.

    It describes the map that gave it, and does not change when more tiles are laid.
    """

    terrain: str
    """What it is made of."""
    parts: tuple[PartOfTile, ...]
    """Each as ``(x, y, name)``, in row-major order."""
    openings: int
    """The stretches of its tiles' sides at which it faces an empty cell."""
    marks: int
    """The marks on all of its parts."""
    claims: tuple[int, ...]
    """The seat of each claim on any of its parts, lowest first."""
    grid: Any
    """The grid that it lies on."""

    @property
    def closed(self) -> bool:
        """Whether it can grow no further."""
        return not self.openings

    @property
    def cells(self) -> Any:
        """The set of its tiles' cells. A tile counts once, however many of its parts belong."""
        return _as_set(self.grid, {part[:2] for part in self.parts})


class _TileTables(NamedTuple):
    tileset: Tileset
    faces: dict[Cell, TileFace]
    regions: dict[PartOfTile, TileRegion]
    frontier: dict[Cell, Needs]


class TileMap(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """An immutable board of tiles. It starts as ``tileset.empty``, and each change gives a new one.

    A tile is given as its ``TileKind`` or its name. A part of a laid tile is ``(x, y, name)``.

    >>> paths = Tileset(EndlessGrid(), {"road": "r"}, [TileKind("end", "r . . .")])
    >>> land = paths.empty.put((0, 0), "end").claim((0, 0, "road"), 1).put((1, 0), "end", 2)
    >>> [(len(road.cells), road.closed, road.claims) for road in land.regions("road")]
    [(2, True, (1,))]
    """

    tiles: tuple[tuple[int, int, str, int], ...]
    """Each tile as ``(x, y, name, turn)``, in row-major order."""
    claims: tuple[tuple[int, int, str, int], ...]
    """Each claim as ``(x, y, part's name, seat)``."""

    @cached_property
    def _tables(self) -> _TileTables:
        raise GridError("a TileMap comes from its Tileset: use its `empty`, or `read` for JSON")

    @cached_property
    def _fits(self) -> dict[str, list[tuple[Cell, int]]]:
        """Rules ask again to check a move, and so does every clone that shares the map."""
        return {}

    @property
    def tileset(self) -> Tileset:
        """The kinds of tile that it takes."""
        return self._tables.tileset

    @property
    def grid(self) -> Any:
        """The grid that it lies on."""
        return self._tables.tileset.grid

    @cached_property
    def cells(self) -> Any:
        """The set of the cells that hold a tile."""
        return _as_set(self.grid, self._tables.faces)

    def frontier(self) -> Any:
        """The set of the empty cells beside a tile.

        Before the first, it is ``(0, 0)`` on an EndlessGrid, and every cell on any other.
        """
        if self.tiles:
            return _as_set(self.grid, self._tables.frontier)
        return self.grid.cell(0, 0) if isinstance(self.grid, EndlessGrid) else self.grid.all

    def fits(self, tile: TileKind | str) -> list[tuple[Cell, int]]:
        """Each ``(cell, turn)`` on the frontier at which a tile agrees with all its neighbours.

        Turns that come to the same thing are listed once.
        """
        tileset, _, _, frontier = self._tables
        name, turns = tileset[tile].name, tileset._turns_between
        if not self.tiles:
            return [(cell, turn) for cell in self.frontier() for turn in tileset.turns(name)]
        if name not in self._fits:
            cells = sorted(frontier, key=ROW_MAJOR)
            self._fits[name] = [(cell, n) for cell in cells for n in turns(name, frontier[cell])]
        return list(self._fits[name])

    def put(self, cell: Cell, tile: TileKind | str, turn: int = 0) -> "TileMap":
        """A map with the tile on an empty cell, turned clockwise. It need not touch another."""
        tileset, faces, regions, frontier = self._tables
        tables = _TileTables(tileset, dict(faces), dict(regions), dict(frontier))
        laid = _lay(tables, cell, tile, turn)
        return _made(tuple(sorted((*self.tiles, laid), key=ROW_MAJOR)), self.claims, tables)

    def remove(self, cell: Cell) -> "TileMap":
        """A map without the tile on this cell, or the claims on it. Regions may fall apart."""
        self._face(cell)
        tiles, claims = (
            [entry for entry in entries if entry[:2] != tuple(cell)]
            for entries in (self.tiles, self.claims)
        )
        return rebuilt(self.tileset, tiles, claims)

    def parts(self, cell: Cell) -> list[PartOfTile]:
        """The parts of the tile on a cell."""
        return [(cell[0], cell[1], name) for name in self._face(cell).parts]

    def region(self, part: PartOfTile) -> TileRegion:
        """The region that a part belongs to."""
        try:
            return self._tables.regions[part]
        except (KeyError, TypeError):
            raise GridError(f"{brief(part)} is not the (x, y, name) of a laid part") from None

    def regions(self, terrain: str | None = None) -> list[TileRegion]:
        """All of them, or those of one terrain, in the order of their first parts."""
        if terrain is not None and terrain not in self.tileset.terrains:
            known = ", ".join(self.tileset.terrains)
            raise GridError(f"there is no terrain {brief(terrain)}, only {known}")
        regions = self._tables.regions.values()
        return _in_order(region for region in regions if terrain in (None, region.terrain))

    def bordering(self, region: TileRegion) -> list[TileRegion]:
        """The other regions that lie next to this one on some tile, as a town does to a field."""
        _, faces, regions, _ = self._tables
        own = self._current(region)
        near = [regions[x, y, other] for x, y, n in own.parts for other in faces[x, y].touching(n)]
        return _in_order(other for other in near if other is not own)

    def claim(self, part: PartOfTile, seat: int) -> "TileMap":
        """A map with one more claim of a seat's on a part, and so on its region."""
        tables = self._tables._replace(regions=dict(self._tables.regions))
        claim = _claim(tables, self.region(part), part, seat)
        return _made(self.tiles, tuple(sorted((*self.claims, claim), key=_CLAIM_ORDER)), tables)

    def claimed(self) -> list[TileRegion]:
        """The regions that have a claim, in the order of their first parts."""
        return _in_order(self._tables.regions[claim[:3]] for claim in self.claims)

    def release(self, region: TileRegion) -> "TileMap":
        """A map without any claim on this region."""
        own, regions = self._current(region), self._tables.regions
        claims = tuple(claim for claim in self.claims if regions[claim[:3]] is not own)
        freed = regions | dict.fromkeys(own.parts, replace(own, claims=()))
        return _made(self.tiles, claims, self._tables._replace(regions=freed))

    def _current(self, region: object) -> TileRegion:
        """A region as it is now, though it may have come from an earlier map."""
        if not isinstance(region, TileRegion) or not region.parts:
            raise GridError(f"a region comes from region() or regions(), not {brief(region)}")
        return self.region(region.parts[0])

    def _face(self, cell: Any) -> TileFace:
        if cell not in self:
            raise GridError(f"nothing lies on {brief(cell)}")
        return self._tables.faces[tuple(cell)]

    def __getitem__(self, cell: Cell) -> tuple[TileKind, int]:
        """The kind of tile on a cell, and its turn."""
        face = self._face(cell)
        return face.tile, face.turn

    def __contains__(self, cell: object) -> bool:
        try:
            return (tuple(cell) if type(cell) is list else cell) in self._tables.faces
        except TypeError:
            return False

    def __iter__(self) -> Iterator[Cell]:
        return (tile[:2] for tile in self.tiles)

    def __len__(self) -> int:
        return len(self.tiles)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self.tileset.read, (self.tiles, self.claims)

    def _repr_svg_(self) -> str:
        from boardcore.render.default.boards import map_picture  # late: most programs never draw

        return map_picture(self)._repr_svg_()


def rebuilt(tileset: Tileset, tiles: Iterable[Any], claims: Iterable[Any]) -> TileMap:
    tables = _TileTables(tileset, {}, {}, {})
    laid = [_lay(tables, (x, y), name, turn) for x, y, name, turn in _fours(tiles, "tiles")]
    land = _made(tuple(sorted(laid, key=ROW_MAJOR)), (), tables)
    made = [
        _claim(tables, land.region((x, y, name)), (x, y, name), seat)
        for x, y, name, seat in _fours(claims, "claims")
    ]
    return _made(land.tiles, tuple(sorted(made, key=_CLAIM_ORDER)), tables)


def _fours(entries: Iterable[Any], what: str) -> Iterator[Any]:
    for entry in each(entries, what):
        if not isinstance(entry, tuple | list) or len(entry) != 4:
            raise GridError(f"each of the {what} is x, y, a name and a number, not {brief(entry)}")
        yield entry


def _as_set(grid: Any, cells: Iterable[Cell]) -> Any:
    """They are known to be cells, and all different."""
    return set_of(grid, cells) if isinstance(grid, EndlessGrid) else grid.cells(cells)


def _made(tiles: Any, claims: Any, tables: _TileTables) -> TileMap:
    land = TileMap(tiles, claims)
    land.__dict__["_tables"] = tables
    return land


def _in_order(regions: Iterable[TileRegion]) -> list[TileRegion]:
    by_first = {region.parts[0]: region for region in regions}
    return [by_first[first] for first in sorted(by_first, key=_PART_ORDER)]


def _claim(
    tables: _TileTables, region: TileRegion, part: PartOfTile, seat: int
) -> tuple[int, int, str, int]:
    seat = whole_number(seat, "the seat of a claim", 0)
    _store(tables, replace(region, claims=tuple(sorted((*region.claims, seat)))))
    return *region.parts[region.parts.index(part)], seat


def _store(tables: _TileTables, region: TileRegion) -> None:
    tables.regions.update(dict.fromkeys(region.parts, region))


def _lay(tables: _TileTables, cell: Cell, tile: Any, turn: int) -> tuple[int, int, str, int]:
    """Add a tile to tables that no map has yet."""
    tileset, faces, _, frontier = tables
    grid, face = tileset.grid, tileset._face(tile, turn)
    [cell] = grid.cells([cell])
    if cell in faces:
        raise GridError(f"a tile already lies on {cell}")
    if (side := tileset._clash(face, frontier.pop(cell, ()))) is not None:
        raise GridError(
            f"{face.tile.name} in turn {turn} does not fit on {cell}: "
            f"its side {side} differs from the tile on {grid.beside(cell, side)}"
        )
    sides = len(face.borders)
    around = [grid.beside(cell, side) for side in range(sides)]
    for side, near in enumerate(around):
        if near is not None and near not in faces:
            needs = list(frontier.get(near) or [None] * sides)
            needs[side - sides // 2] = face.borders[side][::-1]
            frontier[near] = tuple(needs)
    _join(tables, cell, face, around)
    faces[cell] = face
    return cell[0], cell[1], face.tile.name, face.turn


def _join(tables: _TileTables, cell: Cell, face: TileFace, around: list[Any]) -> None:
    """Make a region of each of a new tile's parts, together with those that it meets."""
    tileset, faces, regions, _ = tables
    length, half_way = tileset._stretches, len(around) // 2
    meets: dict[int, PartOfTile] = {}
    for stretch, own in enumerate(face.rim):
        side, along = divmod(stretch, length)
        if (other := faces.get(around[side])) is None:
            continue
        # Both rims run clockwise, so the first stretch of a side meets the last of the other.
        if (name := other.rim[(side - half_way) * length + length - 1 - along]) is None:
            continue
        met = around[side][0], around[side][1], name
        if own is not None and face.parts[own].terrain == other.parts[name].terrain:
            meets[stretch] = met
        else:  # a dead end
            _store(tables, replace(regions[met], openings=regions[met].openings - 1))

    for name, (terrain, stretches, marks) in face.parts.items():
        parts, claims, openings, joined = [(*cell, name)], list[int](), 0, {}
        for stretch in stretches:
            if stretch in meets:
                region = regions[meets[stretch]]
                joined[id(region)] = region
                openings -= 1
            elif (near := around[stretch // length]) is not None and near not in faces:
                openings += 1
        for region in joined.values():
            parts += region.parts
            claims += region.claims
            openings += region.openings
            marks += region.marks
        members = tuple(sorted(parts, key=_PART_ORDER))
        seats = tuple(sorted(claims))
        _store(tables, TileRegion(terrain, members, openings, marks, seats, tileset.grid))
