"""Kinds of tile whose parts reach their sides, and how each lies when it is turned."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from boardcore.errors import GridError

from .._cells import AnyGrid
from .._input import brief, each, whole_number
from ._endless import EndlessGrid

if TYPE_CHECKING:
    from ._tile_map import TileMap

BLANK = "."
MOST_STRETCHES = 8  # of one side
MOST_REMEMBERED = 50_000  # answers to which turns of a tile fit between some neighbours

Border = tuple[str | None, ...]
"""The terrain of each stretch of one side, clockwise."""
Needs = tuple[Border | None, ...]
"""For each side of an empty cell, the border that a tile there must have, if any."""


class TileKind(Struct, frozen=True):
    """One kind of tile, as a ``Tileset`` takes it. It also serves as a kind of ``bc.Kinds``.

    Each part of the tile has a letter. A square with a town on top and a road from left to right,
    which has a field on either side of it, is ``TileKind("gate", "arb bbb bra TTT")``.
    """

    name: str
    """What it is called."""
    rim: str
    """A word for each side, from side 0. Its letters say which part reaches each stretch of the
    side, clockwise round the tile. A ``.`` is a stretch that no part reaches."""
    copies: int = 1
    """How many there are."""
    inside: str = ""
    """The letters of any parts that reach no side."""
    marks: str = ""
    """A part's letter for each mark on it, such as a crown or a well. Regions count them."""


class FacePart(NamedTuple):
    terrain: str
    stretches: tuple[int, ...]
    """Those that it reaches, numbered clockwise from the start of side 0."""
    marks: int


class TileFace(NamedTuple):
    """A kind of tile, in one turn."""

    tile: TileKind
    turn: int
    rim: tuple[str | None, ...]
    """The name of the part at each stretch."""
    borders: tuple[Border, ...]
    parts: dict[str, FacePart]

    def touching(self, name: str) -> set[str]:
        """The parts that lie next to one: along the rim, or else by being inside."""
        stretches = self.parts[name].stretches
        if not stretches:
            return self.parts.keys() - {name}
        beside = {self.rim[(n + step) % len(self.rim)] for n in stretches for step in (-1, 1)}
        inside = {other for other, part in self.parts.items() if not part.stretches}
        return {other for other in beside | inside if other is not None and other != name}


class Tileset:
    """The kinds of tile of a game, and the grid that they are laid on.

    ``terrains`` gives the letters that stand for each terrain, as in ``{"road": "rs"}``. A tile
    with two separate roads needs two letters. Parts are named after their terrain, so those two
    are "road" and "road2", in the order in which the tile's letters first name them.

    With ``matching=False``, any sides may meet, and parts join only where they happen to agree.

    >>> paths = Tileset(EndlessGrid(), {"road": "r"}, [TileKind("straight", "r . r .")])
    >>> paths.turns("straight"), paths.empty.put((0, 0), "straight").fits("straight")[:2]
    ((0, 1), [((0, -1), 0), ((-1, 0), 0)])
    """

    def __init__(
        self,
        grid: AnyGrid | EndlessGrid,
        terrains: Mapping[str, str],
        tiles: Iterable[TileKind],
        *,
        matching: bool = True,
    ) -> None:
        if not isinstance(grid, AnyGrid | EndlessGrid):
            raise GridError(f"a Tileset needs a grid of squares or hexes, not {brief(grid)}")
        self._grid: Any = grid
        self._legend, self._matching = _read_legend(terrains), bool(matching)
        self._tiles: dict[str, TileKind] = {}
        self._faces: dict[str, tuple[TileFace, ...]] = {}
        for tile in each(tiles, "tiles"):
            _check_tile(tile, len(grid.sides), self._legend)
            if self._tiles.setdefault(tile.name, tile) is not tile:
                raise GridError(f"two kinds of tile are both named {brief(tile.name)}")
            self._faces[tile.name] = _faces(tile, self._legend)
        lengths = {len(side) for tile in self for side in tile.rim.split()}
        if len(lengths) != 1:
            raise GridError(
                "a Tileset needs tiles whose sides all have the same number of letters, "
                f"but these have {sorted(lengths)}"
            )
        [self._stretches] = lengths
        self._fitting: dict[tuple[str, Needs], tuple[int, ...]] = {}
        self._key = grid, tuple(self._legend.items()), tuple(self), self._matching

    @property
    def grid(self) -> Any:
        """The grid that its tiles are laid on."""
        return self._grid

    @property
    def terrains(self) -> tuple[str, ...]:
        """The terrains, in the order given."""
        return tuple(dict.fromkeys(self._legend.values()))

    @cached_property
    def part_names(self) -> tuple[str, ...]:
        """Every name that a part of one of its tiles has, terrain by terrain."""
        faces = [turns[0] for turns in self._faces.values()]
        parts = {name: part.terrain for face in faces for name, part in face.parts.items()}
        return tuple(sorted(parts, key=lambda name: (self.terrains.index(parts[name]), name)))

    @property
    def empty(self) -> "TileMap":
        """The board with no tile on it."""
        return self.read()

    def read(self, tiles: Iterable[Any] = (), claims: Iterable[Any] = ()) -> "TileMap":
        """The board that has these ``tiles`` and ``claims``, which is how msgspec encodes one."""
        from ._tile_map import rebuilt  # late, as a map is made of this module's faces

        return rebuilt(self, tiles, claims)

    def turns(self, tile: TileKind | str) -> tuple[int, ...]:
        """The clockwise turns of a tile that differ. Of those that look alike, the lowest."""
        return tuple(dict.fromkeys(face.turn for face in self._faces[self[tile].name]))

    def _face(self, tile: TileKind | str, turn: int) -> TileFace:
        faces = self._faces[self[tile].name]
        return faces[whole_number(turn, "a turn", 0, len(faces) - 1)]

    def _turns_between(self, name: str, needs: Needs) -> tuple[int, ...]:
        turns = self._fitting.get((name, needs))
        if turns is None:
            if len(self._fitting) >= MOST_REMEMBERED:
                self._fitting.clear()
            faces = self._faces[name]
            turns = tuple(n for n in self.turns(name) if self._clash(faces[n], needs) is None)
            self._fitting[name, needs] = turns
        return turns

    def _clash(self, face: TileFace, needs: Needs) -> int | None:
        """The first side on which a tile may not meet its neighbour."""
        for side, need in enumerate(needs if self._matching else ()):
            if need is not None and need != face.borders[side]:
                return side
        return None

    def __getitem__(self, tile: TileKind | str) -> TileKind:
        """The kind that has this name."""
        name = tile.name if isinstance(tile, TileKind) else tile
        known = self._tiles.get(name) if isinstance(name, str) else None
        if known is None or (isinstance(tile, TileKind) and tile != known):
            raise GridError(f"{brief(tile)} is no tile of this Tileset")
        return known

    def __iter__(self) -> Iterator[TileKind]:
        return iter(self._tiles.values())

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Tileset) and self._key == other._key)

    def __hash__(self) -> int:
        return hash((self._grid, len(self._tiles)))

    def __repr__(self) -> str:
        return f"<Tileset of {len(self._tiles)} kinds on {self._grid!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_fitting": {}}

    def __deepcopy__(self, memo: object) -> "Tileset":
        return self


def _read_legend(terrains: Any) -> dict[str, str]:
    """The terrain of each letter."""
    if not isinstance(terrains, Mapping):
        raise GridError(f'terrains is a dict such as {{"road": "rs"}}, not {brief(terrains)}')
    legend: dict[str, str] = {}
    for terrain, letters in terrains.items():
        # A part's name is typed in actions, and ends in its number.
        if not (isinstance(terrain, str) and terrain.replace("-", "").replace("_", "").isalpha()):
            raise GridError(f"a terrain is one word, without digits, not {brief(terrain)}")
        if not isinstance(letters, str) or BLANK in letters or letters.split() != [letters]:
            raise GridError(f"{terrain} needs a string of letters, not {brief(letters)}")
        for letter in letters:
            if legend.setdefault(letter, terrain) != terrain:
                raise GridError(f"{letter!r} stands for both {legend[letter]} and {terrain}")
    return legend


def _check_tile(tile: Any, sides: int, legend: Mapping[str, str]) -> None:
    if not isinstance(tile, TileKind) or not all(
        isinstance(text, str) for text in (tile.name, tile.rim, tile.inside, tile.marks)
    ):
        raise GridError(f"a tile is a TileKind whose name and letters are text, not {brief(tile)}")
    words = tile.rim.split()
    if len(words) != sides or len({*map(len, words)}) != 1 or len(words[0]) > MOST_STRETCHES:
        raise GridError(
            f"the rim of {brief(tile.name)} needs {sides} words of the same length, "
            f"from 1 to {MOST_STRETCHES} letters, not {brief(tile.rim)}"
        )
    rim = "".join(words).replace(BLANK, "")
    for letter in rim + tile.inside:
        if letter not in legend:
            raise GridError(f"{brief(tile.name)} has the letter {letter!r}, which no terrain has")
    for letter in tile.inside:
        if letter in rim:
            raise GridError(f"{letter!r} of {brief(tile.name)} is both inside and on the rim")
    for letter in tile.marks:
        if letter not in rim + tile.inside:
            raise GridError(f"{brief(tile.name)} has a mark on {letter!r}, but no such part")


def _faces(tile: TileKind, legend: Mapping[str, str]) -> tuple[TileFace, ...]:
    """By turn. A turn that looks like an earlier one is that one."""
    words, names, so_far = tile.rim.split(), {}, Counter[str]()
    for letter in dict.fromkeys("".join(words).replace(BLANK, "") + tile.inside):
        terrain = legend[letter]
        so_far[terrain] += 1
        names[letter] = terrain if so_far[terrain] == 1 else f"{terrain}{so_far[terrain]}"
    faces, by_look = [], dict[frozenset[FacePart], TileFace]()
    for turn in range(len(words)):
        turned = [words[side - turn] for side in range(len(words))]
        rim = tuple(names.get(letter) for letter in "".join(turned))
        parts = {
            name: FacePart(
                legend[letter],
                tuple(n for n, other in enumerate(rim) if other == name),
                tile.marks.count(letter),
            )
            for letter, name in names.items()
        }
        borders = tuple(tuple(map(legend.get, word)) for word in turned)
        face = TileFace(tile, turn, rim, borders, parts)
        faces.append(by_look.setdefault(frozenset(parts.values()), face))
    return tuple(faces)
