"""The schema of one loaded game: its state's form, its zones and pools, and its kinds of item."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from boardcore.engine.schema.copying import copier_for
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.kinds import WORDING, Kinds, is_plain
from boardcore.engine.schema.marks import Among
from boardcore.engine.schema.pools import Layout
from boardcore.engine.schema.routes import Route
from boardcore.engine.schema.viewports import Viewports
from boardcore.engine.schema.zones import find_zones
from boardcore.errors import RulesError
from boardcore.grid import CellSet, Polyhex, Polyomino, TileKind
from boardcore.support.messages import one_of, quoted


class Schema:
    """Made once, at load, from the declarations and the state that `setup` returns."""

    def __init__(self, game: Any, state: Any, kinds: Mapping[str, Kinds[Any]]) -> None:
        if not isinstance(state, Struct) or state.__struct_config__.frozen:
            raise RulesError("setup() must return a msgspec Struct that is not frozen")
        self.game, self.kinds = game, kinds
        declared = form_of(type(state))
        copier = copier_for(declared)
        assert copier is not None
        self.copier = copier
        self.opening: Any = copier(state)
        """A state as `setup` makes it, for its shape. Nothing may change it."""
        self.state = _settled(declared, [state], game.players)
        """The state's form, in which every list is known to be by seat or not."""
        self._names_seats = {f for f in self.state.within() if any(map(_is_of_seats, f.within()))}
        for fault in self.faults(state):
            raise RulesError(f"setup() is at fault: {fault}")
        self.layout = Layout(game, find_zones(game, self.state, state), state)
        self.layout.name_all_goods(self.opening)
        self._check_kinds()
        self.viewports = Viewports(self.state, game)

    def values_of(self, among: Among) -> Sequence[Any]:
        """The range that a mark gives in this game."""
        if among.zone is not None:
            fields = {zone.field.partition("[")[0]: None for zone in self.layout.zones}
            if among.zone not in fields and not self.layout.has(among.zone):
                raise RulesError(f"there is no zone {among.zone!r}: {one_of(among.zone, fields)}")
        return among._listed(self.game, self.layout.pools)

    def faults(self, value: Any, route: Route | None = None) -> Iterator[str]:
        """Each `Seat` of a state that is no seat, and each `PerSeat` of the wrong length."""
        route, players = route or Route(self.state), self.game.players
        form = route.form.of_value(value)
        if form not in self._names_seats:
            return
        if form.seat and value not in range(players):
            yield f"{route.name} is a Seat, but there is no seat {quoted(value)}"
        if form.per_seat and not form.assumed and len(value) != players:
            yield f"{route.name} is PerSeat, but has {len(value)} entries for {players} players"
        for inner, entry in route.inside(value):
            yield from self.faults(entry, inner)

    def _check_kinds(self) -> None:
        pools = self.layout.pools
        for name, kinds in self.kinds.items():
            if name not in pools:
                raise RulesError(f"no zone has the Kinds' pool {name!r}: {one_of(name, pools)}")
            for item in (item for item in pools[name].items if item not in kinds):
                raise RulesError(
                    f"pool {name!r} has the item {quoted(item)}, which is no id of its Kinds: "
                    'fill zones with ids, as in rng.shuffled(CARDS) or CARDS.of("name")'
                )


def kinds_of(attributes: Mapping[str, Any]) -> dict[str, Kinds[Any]]:
    """Those that a game keeps among its attributes, by pool."""
    found: dict[str, Kinds[Any]] = {}
    for kinds in attributes.values():
        if isinstance(kinds, Kinds) and found.setdefault(kinds.pool, kinds) is not kinds:
            raise RulesError(f"the game has two Kinds for the pool {kinds.pool!r}")
    return found


def properties(kind: Any) -> dict[str, Any]:
    """What a kind is like, for its face and for learners: its numbers, words and shapes."""
    fields = form_of(type(kind)).fields
    left_out = (
        *WORDING,
        *(TileKind.__struct_fields__ if isinstance(kind, TileKind) else ["copies"]),
    )
    return {
        name: value
        for name in fields
        if name not in left_out and not fields[name].bookkeeping
        if is_plain(value := getattr(kind, name))
        or isinstance(value, CellSet | Polyomino | Polyhex)
    }


def _is_of_seats(form: Form) -> bool:
    return form.seat or bool(form.per_seat and not form.assumed)


def _settled(form: Form, values: list[Any], players: int, in_list: bool = False) -> Form:
    """Apply the rule for undeclared lists, given all the values that a fresh state has there.

    Such a list is by seat if it is as long as the players, lies in no other list, is not a zone or
    some dice, and has no list within it that is declared to be by seat.
    """
    if form.kind == "struct":
        fields = {
            name: _settled(field, [getattr(value, name) for value in values], players, in_list)
            for name, field in form.fields.items()
        }
        return replace(form, fields=fields)
    if form.kind == "union":
        parts = [
            _settled(part, [v for v in values if form.of_value(v) is part], players, in_list)
            for part in form.parts
        ]
        return replace(form, parts=tuple(parts))
    if form.zone or not (form.kind in ("list", "dict") or form.open_ended):
        return form
    if form.kind == "dict":
        entries = [entry for value in values for entry in value.values()]
        key, entry = form.parts
        return replace(form, parts=(key, _settled(entry, entries, players, in_list)))
    if form.per_seat is None:
        free = not (in_list or form.dice or any(inner.per_seat for inner in form.within()))
        by_length = free and {len(value) for value in values} == {players}
        form = replace(form, per_seat=by_length, assumed=by_length)
    entries = [entry for value in values for entry in value]
    return replace(form, parts=(_settled(form.parts[0], entries, players, in_list=True),))
