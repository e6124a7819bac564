"""What a state has on boards, whose it is, and whether the seats share those boards."""

from itertools import combinations
from typing import Any, NamedTuple

from boardcore import Game
from boardcore.engine.schema.boards import board_for
from boardcore.engine.schema.forms import Form
from boardcore.grid import CellMap, EdgeSet, Graph, Lattice, PlaceSet, TileMap


class Holding(NamedTuple):
    """A set or a map in a state, or the set of the cells, places or edges that a field names."""

    name: str
    form: Form
    held: Any
    seat: int | None = None
    in_struct: bool = False
    """Whether it lies in a Struct that is the seat's own."""
    group: str = ""
    """The name of the dict that it is an entry of, if any."""

    @property
    def pawn(self) -> bool:
        """Whether it is a field that names spots. Several of those may name the same one."""
        return self.form.kind == "member"

    @property
    def declared_shared(self) -> bool | None:
        return self.form.on.shared if self.form.on else None

    @property
    def members(self) -> Any:
        return self.held.cells if isinstance(self.held, CellMap | TileMap) else self.held

    @property
    def board(self) -> Any:
        return self.held.graph if isinstance(self.held, PlaceSet | EdgeSet) else self.held.grid

    def hides(self, other: "Holding") -> bool:
        """Whether both want the same cell or edge. A place has room for any number of pieces."""
        mine, theirs = self.members, other.members
        if type(mine) is not type(theirs) or isinstance(mine, PlaceSet) or self.pawn or other.pawn:
            return False
        return self.board == other.board and not mine.isdisjoint(theirs)


def spots_named(game: Game[Any], form: Form, values: Any) -> Any:
    """The set of some cells, places or edges; None if they are not such, or have no board."""
    if not (form.member and form.on):
        return None
    board, found = board_for(form.member, form.on, game), None
    for value in values:
        if value is not None:
            one = form.member.set_of(board, value)
            found = one if found is None else found | one
    return found


def by_surface(found: list[Holding]) -> dict[Any, list[Holding]]:
    """Those of each board. The cells of a lattice lie on it too."""
    lattices = {each.board.board: each.board for each in found if isinstance(each.board, Lattice)}
    surfaces: dict[Any, list[Holding]] = {}
    for each in found:
        surfaces.setdefault(lattices.get(each.board, each.board), []).append(each)
    return surfaces


def on_shared_boards(found: list[Holding]) -> list[Holding]:
    """Those that lie in the middle of the table, on a board that all seats play on."""
    seats = {each.seat for each in found} - {None}
    shared: list[Holding] = []
    for surface, held in by_surface(found).items():
        declared = {each.declared_shared for each in held} - {None}
        # A field that says nothing follows the others on its board, if those agree.
        usual = declared.pop() if len(declared) == 1 else _is_shared(surface, held, len(seats))
        for each in held:
            if usual if each.declared_shared is None else each.declared_shared:
                shared.append(each)
    return shared


def _is_shared(surface: Any, held: list[Holding], seats: int) -> bool:
    """The rule for a board of which nothing is declared."""
    seated = [each for each in held if each.seat is not None]
    if len({each.seat for each in seated}) < max(1, min(2, seats)):
        return False  # It is no seat's, or each seat has a board of a different shape.
    if any(
        a.form is b.form and a.name == b.name and a.hides(b) for a, b in combinations(seated, 2)
    ):
        return False
    return isinstance(surface, Graph) or not all(each.in_struct and not each.pawn for each in held)
