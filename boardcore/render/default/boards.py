"""The default picture's boards: a layer, a colour and a symbol for everything on them."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from boardcore.engine.schema.boards import SIDE
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.phrases import NAMED, phrase
from boardcore.engine.schema.words import word
from boardcore.grid import CellMap, CentredGrid, EdgeSet, Graph, HexGrid, Lattice, PlaceSet, TileMap
from boardcore.language.text import Text
from boardcore.render.colours import COLOURS, mix, natural
from boardcore.render.default.board_fields import Holding, by_surface
from boardcore.render.default.tiles import terrain_looks, tile_layers
from boardcore.render.lettering import columns
from boardcore.render.model import Badge, Board, Ground, Layer, Part, Picture, Piece, Wedge
from boardcore.render.tile_parts import PartPiece, TiledBoard, TileLayer

LONGEST_KEY = 16


def margin_for(board: Any, *, mapped: bool = False) -> int | None:
    """Crop a board that is there to grow on: a centred grid, or a large hexagon."""
    if isinstance(board, HexGrid) and board.origin[0] == board.origin[1]:
        return 1 if -board.origin[0] > (5 if mapped else 10) else None
    return 1 if isinstance(board, CentredGrid) else None


class _Value(NamedTuple):
    """A map's value, taken apart."""

    seat: int | None = None
    sides: Sequence[Any] = ()
    turn: int | None = None
    rest: str = ""


def _read(form: Form, value: Any, count: int) -> _Value:
    """`count` is how many sides a cell has."""
    if form.of_value(value).seat:
        return _Value(seat=value)
    if isinstance(value, tuple) and len(value) == count:
        return _Value(sides=value)
    if not isinstance(value, Struct):
        return _Value(rest=phrase(form, value))
    sides = getattr(value, "sides", ())
    if not isinstance(sides, tuple | list | str) or len(sides) != count:
        sides = ()
    seat, turn, said = None, None, []
    for name, field in form_of(type(value)).fields.items():
        entry = getattr(value, name)
        field = field.of_value(entry)
        if field.bookkeeping or entry is None or entry is False or entry is sides:
            continue
        if field.seat and seat is None:
            seat = entry
        elif field.member is SIDE:
            turn = entry % count
        else:
            said.append(name if entry is True else phrase(field, entry))
    return _Value(seat, sides, None if sides else turn, " ".join(said))


class _Looks:
    """Gives each name a colour and a symbol that no other has, while there are enough."""

    def __init__(self, seats: int) -> None:
        self.colours, self.symbols = list(COLOURS[:seats]), set(ascii_uppercase[:seats])
        self.seats = len(self.colours)
        self.known: dict[str, tuple[str, str]] = {}

    def uses(self, colour: str) -> tuple[int, bool]:
        """A seat's colour is the last to be used twice."""
        return self.colours.count(colour), colour in self.colours[: self.seats]

    def keep(self, looks: dict[str, tuple[str, str]]) -> None:
        """Take note of some that were given elsewhere."""
        self.known |= looks
        self.colours += [colour for colour, _ in looks.values()]
        self.symbols.update(symbol for _, symbol in looks.values())

    def __call__(self, name: str, *, foreseen: bool = False) -> tuple[str, str]:
        """A name that was not foreseen picks by its hash, so its colour lasts as others come."""
        if name not in self.known and re.fullmatch("-?[0-9]{1,9}", name):
            shade = mix("yellow", "brown", min(1, abs(int(name)) / 5))
            self.known[name] = shade, name if len(name) < 3 else "#"
        elif name not in self.known:
            unused = (each for each in natural(name) if each not in self.colours[self.seats :])
            start = 0 if foreseen else crc32(name.encode(errors="replace")) % len(COLOURS)
            colour = next(unused, min(COLOURS[start:] + COLOURS[:start], key=self.uses))
            digit = name[-1] if name[-1:].isdigit() else ""
            liked = digit + name.upper() + ascii_uppercase + ascii_lowercase
            free = (s for s in liked if s.isalnum() and columns(s) == 1 and s not in self.symbols)
            self.known[name] = colour, next(free, "?")
            self.colours.append(colour)
            self.symbols.add(self.known[name][1])
        return self.known[name]


def boards(found: list[Holding], players: int, *, shared: bool) -> list[list[Part]]:
    """Boards with their keys. Holdings share a board unless one would hide another."""
    return [
        board
        for surface, held in by_surface(found).items()
        for board in _Dresser(surface, held, players, shared).boards()
    ]


def map_picture(values: CellMap[Any] | TileMap) -> Picture:
    """A map by itself, with a key to its values."""
    anything = Form(kind="other", type=Any, where="a value")
    form = replace(anything, kind="map", parts=(anything,))
    return Picture(boards([Holding("value", form, values)], 0, shared=False)[0])


class _Dresser:
    def __init__(self, surface: Any, held: list[Holding], players: int, shared: bool) -> None:
        self.surface, self.held = surface, held
        self.maps = [each for each in held if isinstance(each.held, CellMap)]
        # On a seat's own board, colours are better spent on telling its things apart.
        by_seat = shared or (players > 1 and len(held) == 1 and not self.maps)
        self.seated = [each for each in held if by_seat and each.seat is not None]
        forms = [form for each in self.maps for form in each.form.within()]
        self.tiled = [each for each in held if isinstance(each.held, TileMap)]
        has_seats = self.seated or self.tiled or any(form.seat for form in forms)
        self.looks = _Looks(players if has_seats else 0)
        for each in self.tiled:
            self.looks.keep(terrain_looks(each.held.tileset))
        self.kinds = _Looks(0)
        """For the second character of a seat's piece."""
        # What is declared gets its looks first, so that they stay the same throughout a match.
        words = [word(each) for form in forms for each in _declared(form)]
        sets = [each.name for each in held if each not in (*self.maps, *self.tiled, *self.seated)]
        for name in sorted(words + sets, key=lambda name: not any(natural(name))):
            self.looks(name, foreseen=True)
        self.ambiguous = {each.group for each in held if each.group and each.name in words}
        """The dicts whose keys are also a map's values, so that the key must tell them apart."""

    def boards(self) -> list[list[Part]]:
        stacks: list[list[tuple[Holding, list[Layer]]]] = []
        for each in self.held:
            layers = self.layers(each)
            if (stack := next((s for s in stacks if self.fits(each, layers, s)), None)) is None:
                stacks.append(stack := [])
            stack.append((each, layers))
        return [self.keyed(stack) for stack in stacks]

    def layers(self, holding: Holding) -> list[Layer]:
        if holding.unseen:
            return []
        if holding in self.tiled:
            return list(tile_layers(holding.held))
        return list(self.of_map(holding)) if holding in self.maps else [self.of_set(holding)]

    def fits(
        self, holding: Holding, layers: list[Layer], stack: list[tuple[Holding, list[Layer]]]
    ) -> bool:
        if isinstance(self.surface, Graph):
            return True
        hidden = [other for other, under in stack if holding.hides(other) and _clash(layers, under)]
        return all(holding.declared_shared and other.declared_shared for other in hidden)

    def keyed(self, stack: list[tuple[Holding, list[Layer]]]) -> list[Part]:
        layers = [layer for _, some in stack for layer in some]
        layers.sort(key=lambda layer: (isinstance(layer, Piece), isinstance(layer, Wedge)))
        laid = list(_side_by_side(layers))
        lands = [holding.held for holding, _ in stack if holding in self.tiled]
        margin = margin_for(self.surface, mapped=bool(self.maps or lands))
        board = Board(self.surface, laid, margin)
        if lands:
            board = TiledBoard(self.surface, laid, margin, land=lands[0])
        if len(layers) > LONGEST_KEY:  # a number explains itself
            layers = [each for each in layers if not each.symbol.isdigit()]
        return [board, *(_sample(each) for each in layers if not isinstance(each, TileLayer))]

    def of_set(self, holding: Holding) -> Layer:
        name, members = holding.name, holding.held
        if holding.seat is not None and holding in self.seated:
            alike = {each.name for each in self.seated if type(each.members) is type(members)}
            return self.owned(holding.seat, name, name if len(alike) > 1 else "", members)
        # What is nobody's must not look like a seat's piece.
        is_site = isinstance(self.surface, Lattice) and not holding.pawn
        under = self.seated and not self.tiled and (is_site or not isinstance(self.surface, Graph))
        title = f"{holding.group}: {name}" if holding.group in self.ambiguous else name
        return (Ground if under else Piece)(title, members, *self.looks(name), len(members))

    def of_map(self, holding: Holding) -> Iterator[Layer]:
        form, count = holding.form.parts[0], len(holding.board.sides)
        values = {cell: _read(form, value, count) for cell, value in holding.held.items()}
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
        kind = Ground if company and lowest and narrow and not (wedges or self.tiled) else Piece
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
            yield Wedge(Text("the side that it is turned to"), turns, "grey", "*")

    def owned(self, seat: int, name: str, kind: str, cells: Any) -> Piece:
        second = self.kinds(kind)[1][-1].lower() if kind else ""
        plain = Piece.of_seat(seat, cells, name and NAMED.format(name=Text.seat(seat), value=name))
        return replace(plain, symbol=plain.symbol + second, count=len(cells))


def _declared(form: Form) -> Sequence[Any]:
    """The words that a map's value can be, if it lists them."""
    if form.type is str and form.among and isinstance(form.among.values, tuple):
        return form.among.values
    return form.choices if form.kind == "choice" else ()


def _sample(layer: Layer) -> Layer:
    if isinstance(layer, PartPiece):
        return Piece(layer.name, (), layer.colour, layer.symbol, layer.count)
    return replace(layer, cells=())


def _side_by_side(layers: list[Layer]) -> Iterator[Layer]:
    """A piece on a cell that has one already is drawn as a badge, so that both show."""
    taken: set[Any] = set()
    for layer in layers:
        crowded = set()
        if isinstance(layer, Piece) and not isinstance(layer.cells, PlaceSet | EdgeSet):
            crowded = taken.intersection(layer.cells)
            taken.update(layer.cells)
        yield replace(layer, cells=set(layer.cells) - crowded) if crowded else layer
        if crowded:
            yield Badge(layer.name, crowded, layer.colour, layer.symbol)


def _clash(some: list[Layer], others: list[Layer]) -> bool:
    """A piece leaves the ground under it in sight, but not another piece."""
    return not {type(layer) for layer in some}.isdisjoint(type(layer) for layer in others)
