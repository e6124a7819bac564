"""The default picture's boards: a layer, a colour and a symbol for everything on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from boardcore.engine.schema.words import word
from boardcore.grid import CellMap, CentredGrid, Graph, HexGrid, Lattice
from boardcore.render.colours import COLOURS, PALETTE, mix
from boardcore.render.holdings import Holding
from boardcore.render.lettering import columns
from boardcore.render.model import Board, Ground, Layer, Part, Picture, Piece, Wedge

NATURAL = {
    **{colour: colour for colour in PALETTE},
    **dict.fromkeys(("water", "sea", "lake", "river", "pond"), "blue"),
    **dict.fromkeys(("forest", "wood", "grass", "meadow"), "green"),
    **dict.fromkeys(("sand", "desert", "field", "wheat"), "yellow"),
    **dict.fromkeys(("rock", "mountain", "wall"), "grey"),
}
OWNERS = ("seat", "owner", "player")
LONGEST_KEY = 16


def margin_for(board: Any, *, mapped: bool = False) -> int | None:
    """Crop a board that is there to grow on: a centred grid, or a large hexagon."""
    if isinstance(board, HexGrid) and board.origin[0] == board.origin[1]:
        return 1 if -board.origin[0] > (5 if mapped else 10) else None
    return 1 if isinstance(board, CentredGrid) else None


class _Value(NamedTuple):
    """A map's value, taken apart."""

    seat: int | None
    sides: Sequence[Any]
    turn: int | None
    rest: str


def _read(value: Any, count: int, players: int, owners: bool = False) -> _Value:
    def is_below(number: object, limit: int) -> bool:
        return type(number) is int and 0 <= number < limit

    if owners and is_below(value, players):
        return _Value(value, (), None, "")
    if isinstance(value, tuple) and len(value) == count:
        return _Value(None, value, None, "")
    if not isinstance(value, Struct):
        return _Value(None, (), None, word(value))
    fields, sides = asdict(value), getattr(value, "sides", ())
    seat = next((fields.pop(key) for key in OWNERS if is_below(fields.get(key), players)), None)
    turn = fields.pop("turn") if is_below(fields.get("turn"), count) else None
    if isinstance(sides, tuple | list | str) and len(sides) == count:
        fields = {key: each for key, each in fields.items() if key not in ("sides", "tile")}
    else:
        sides = ()
    said = [
        k if v is True else word(v) for k, v in fields.items() if v is not None and v is not False
    ]
    return _Value(seat, sides, None if sides else turn, " ".join(said))


class _Looks:
    """Gives each name a colour and a symbol that no other has, while there are enough."""

    def __init__(self, seats: int) -> None:
        self.colours, self.symbols = list(COLOURS[:seats]), set(ascii_uppercase[:seats])
        self.seats = len(self.colours)
        self.known: dict[str, tuple[str, str]] = {}

    def __call__(self, name: str) -> tuple[str, str]:
        if name not in self.known and re.fullmatch("-?[0-9]{1,9}", name):
            shade = mix("yellow", "brown", min(1, abs(int(name)) / 5))
            self.known[name] = shade, name if len(name) < 3 else "#"
        elif name not in self.known:
            natural = [NATURAL[w] for w in re.findall("[a-z]+", name.lower()) if w in NATURAL]
            unused = [each for each in natural if each not in self.colours[self.seats :]]
            colour = unused[0] if unused else min(COLOURS, key=self.colours.count)
            liked = (
                name[-1:] * name[-1:].isdigit() + name.upper() + ascii_uppercase + ascii_lowercase
            )
            free = (s for s in liked if s.isalnum() and columns(s) == 1 and s not in self.symbols)
            self.known[name] = colour, next(free, "?")
            self.colours.append(colour)
            self.symbols.add(self.known[name][1])
        return self.known[name]


def boards(
    found: Sequence[Holding], players: int, usual: Iterable[Any], *, shared: bool
) -> list[list[Part]]:
    """Boards with their keys. Holdings share a board unless one would hide another.

    `usual` are the values that the game's maps are known to hold, which keep their looks.
    """
    lattices = {each.board.board: each.board for each in found if isinstance(each.board, Lattice)}
    surfaces: dict[Any, list[Holding]] = {}
    for each in found:
        surfaces.setdefault(lattices.get(each.board, each.board), []).append(each)
    return [
        board
        for surface, held in surfaces.items()
        for board in _Dresser(surface, held, players, usual, shared).boards()
    ]


def map_picture(values: CellMap[Any]) -> Picture:
    """A map by itself, with a key to its values."""
    return Picture(boards([Holding(("value",), None, values, ())], 0, (), shared=False)[0])


class _Dresser:
    def __init__(
        self, surface: Any, held: list[Holding], players: int, usual: Iterable[Any], shared: bool
    ) -> None:
        self.surface, self.held, self.players = surface, held, players
        self.maps = [each for each in held if isinstance(each.held, CellMap)]
        # On a seat's own board, colours are better spent on telling its things apart.
        by_seat = shared or (players > 1 and len(held) == 1 and not self.maps)
        self.seated = [each for each in held if by_seat and each.seat is not None]
        known = [_read(v, len(m.board.sides), players) for m in self.maps[:1] for v in usual]
        known += [value for each in self.maps for _, value in self.values(each)]
        owned = self.seated or any(map(_of_owners, self.maps))
        self.looks = _Looks(players if owned or any(v.seat is not None for v in known) else 0)
        self.kinds = _Looks(0)
        """For the second character of a seat's piece."""
        for seat, sides, _, rest in known:
            for side in sides:
                if side is not None:
                    self.looks(word(side))
            if rest:
                (self.looks if seat is None else self.kinds)(rest)

    def values(self, holding: Holding) -> Iterator[tuple[Any, _Value]]:
        for cell, value in holding.held.items():
            yield cell, _read(value, len(holding.board.sides), self.players, _of_owners(holding))

    def boards(self) -> list[list[Part]]:
        stacks: list[list[tuple[Holding, list[Layer]]]] = []
        for each in self.held:
            layers = list(self.of_map(each)) if each in self.maps else [self.of_set(each)]
            clear = (
                stack
                for stack in stacks
                if isinstance(self.surface, Graph)
                or not any(each.hides(other) and _clash(layers, under) for other, under in stack)
            )
            if (stack := next(clear, None)) is None:
                stacks.append(stack := [])
            stack.append((each, layers))
        return [self.keyed([layer for _, layers in stack for layer in layers]) for stack in stacks]

    def keyed(self, layers: list[Layer]) -> list[Part]:
        layers.sort(key=lambda layer: (Ground, Wedge, Piece).index(type(layer)))
        board = Board(self.surface, layers, margin_for(self.surface, mapped=bool(self.maps)))
        if len(layers) > LONGEST_KEY:  # a number explains itself
            layers = [each for each in layers if not each.symbol.isdigit()]
        return [board, *(replace(layer, cells=()) for layer in layers)]

    def of_set(self, holding: Holding) -> Layer:
        name, members = holding.name, holding.held
        if holding.seat is not None and holding in self.seated:
            alike = {each.name for each in self.seated if type(each.members) is type(members)}
            return self.owned(holding.seat, name, name if len(alike) > 1 else "", members)
        under = self.seated and not isinstance(self.surface, Graph)
        return (Ground if under else Piece)(name, members, *self.looks(name), len(members))

    def of_map(self, holding: Holding) -> Iterator[Layer]:
        values = dict(self.values(holding))
        wedges = list(self.wedges(values))
        yield from wedges
        seat = holding.seat if holding in self.seated else None
        groups: dict[tuple[int | None, str], list[Any]] = {}
        for cell, value in values.items():
            owner = seat if value.seat is None else value.seat
            if value.rest or owner is not None or not value.sides:
                groups.setdefault((owner, value.rest), []).append(cell)
        company = sum(type(each.members) is type(holding.members) for each in self.held) > 1
        lowest = holding is self.maps[0] or bool(self.seated)
        # Only one column of a ground's symbol shows beside a piece.
        narrow = all(len(self.looks(rest)[1]) == 1 for owner, rest in groups if owner is None)
        kind = Ground if company and lowest and narrow and not wedges else Piece
        for (owner, rest), cells in sorted(groups.items(), key=lambda item: str(item[0])):
            name = rest if rest[:1].isalpha() else f"{holding.name} {rest}".strip()
            if owner is None:
                yield kind(name, cells, *self.looks(rest), len(cells))
            else:
                yield self.owned(owner, name if rest else "", rest, cells)

    def wedges(self, values: dict[Any, _Value]) -> Iterator[Wedge]:
        lands: dict[str, list[Any]] = {}
        for cell, value in values.items():
            for number, side in enumerate(value.sides):
                if side is not None:
                    lands.setdefault(word(side), []).append((*cell, number))
        for name, sides in sorted(lands.items()):
            colour, symbol = self.looks(name)
            small = symbol.lower()  # capitals are left to the pieces
            yield Wedge(name, sides, colour, symbol if small in self.looks.symbols else small)
        if turns := [(*cell, v.turn) for cell, v in values.items() if v.turn is not None]:
            yield Wedge("the side that it is turned to", turns, "grey", "*")

    def owned(self, seat: int, name: str, kind: str, cells: Any) -> Piece:
        second = self.kinds(kind)[1][-1].lower() if kind else ""
        plain = Piece.of_seat(seat, cells, f"seat {seat} {name}".strip())
        return replace(plain, symbol=plain.symbol + second, count=len(cells))


def _clash(some: list[Layer], others: list[Layer]) -> bool:
    """A piece leaves the ground under it in sight, but not another piece."""
    return not {type(layer) for layer in some}.isdisjoint(type(layer) for layer in others)


def _of_owners(holding: Holding) -> bool:
    return any(each.removesuffix("s") in OWNERS for each in holding.name.split())
