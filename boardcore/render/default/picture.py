"""The default picture: each field of the state is drawn as its form says."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from msgspec.structs import replace

from boardcore import Game, Known, RulesError, Text, TurnOrder, Unseen, View
from boardcore.engine.inspection import schema_of, zones
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.phrases import KEYED, is_bookkeeping, phrase
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.routes import Route
from boardcore.engine.schema.words import word
from boardcore.language.text import COMMA
from boardcore.render.default.board_fields import (
    Holding,
    nothing_on,
    on_shared_boards,
    spots_named,
    united,
)
from boardcore.render.default.boards import boards
from boardcore.render.default.items import MOST_CARDS, Die, Listing
from boardcore.render.default.zones import slots_part, zone_part
from boardcore.render.model import Board, Card, Chart, Counter, Layer, Panel, Part, Picture
from boardcore.render.secret_values import entry_form, value_named
from boardcore.support.messages import one_of, quoted

_KIND_ORDER = (Board, Layer, Counter, Card, Chart, Panel)
SHORT_LIST = 4


def default_picture(game: Game[Any], view: View[Any]) -> Picture:
    return Picture(default_parts(game, view))


def default_parts(game: Game[Any], view: View[Any], *, without: Iterable[str] = ()) -> list[Part]:
    """The parts of the default picture, for a `Game.picture` that draws only some fields itself.

    `without` names those fields of the state, and they are left out.
    """
    state = schema_of(game).state
    omitted = [without] if isinstance(without, str) else list(without)
    for name in omitted:
        if name not in state.fields:
            known = one_of(str(name), state.fields)
            raise RulesError(f"the state has no field {quoted(name)}: {known}")
    fold = _StateFold(game, view)
    for route, value in Route(state).inside(view.state):
        if route.field not in omitted:
            fold.add(route, value, fold.table)
    fold.lay_boards()
    now = list(_under_way(view))
    return [Panel("", now), *fold.table.parts()] if now else fold.table.parts()


def _under_way(view: View[Any]) -> Iterator[Part]:
    """The effects, and any dice that the open question keeps."""
    if view.question:
        for route, value in Route(form_of(type(view.question))).inside(view.question):
            if not is_bookkeeping(route.form) and (dice := _dice(_title(route), route.form, value)):
                yield dice
    names = [
        effect if seat is None else Text("{effect} ({who})", effect=effect, who=Text.seat(seat))
        for effect, seat in ((each.effect, each.seat) for each in view.effects)
    ]
    if names:
        yield Counter(Text("under way"), Text(", then ").join(reversed(names)))


@dataclass
class _OpenPanel:
    """A panel that is still being filled."""

    title: str = ""
    seat: int | None = None
    share: float = 1
    members: "list[Part | _OpenPanel]" = field(default_factory=list)
    holdings: list[Holding] = field(default_factory=list)

    def inner(self, title: str, seat: int | None = None, share: float = 1) -> "_OpenPanel":
        self.members.append(panel := _OpenPanel(title, seat, share))
        return panel

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        for each in self.members:
            if not isinstance(each, _OpenPanel):
                parts.append(each)
            elif inner := each.parts():
                parts.append(Panel(each.title, inner, each.seat, each.share))
        return sorted(parts, key=lambda p: [isinstance(p, k) for k in _KIND_ORDER].index(True))


class _StateFold:
    def __init__(self, game: Game[Any], view: View[Any]) -> None:
        self.game, self.viewer, self.known = game, view.seat, view.known
        self.zones = {zone.path: zone for zone in zones(game)}
        self.table = _OpenPanel()
        self.areas: dict[int, _OpenPanel] = {}
        self.held: list[tuple[Holding, _OpenPanel]] = []

    def area(self, seat: int) -> _OpenPanel:
        if seat not in self.areas:
            title = Text.seat(seat)
            if seat == self.viewer:
                title = Text("{who} (you)", who=title)
            self.areas[seat] = self.table.inner(title, seat, 0.5 if self.game.players > 1 else 1)
        return self.areas[seat]

    def add(self, route: Route, value: Any, panel: _OpenPanel, name: str = "") -> None:
        form, name = route.form.of_value(value), name or _title(route)
        if is_bookkeeping(route.form):
            return
        if isinstance(value, Unseen) and not (zone := self.zones[route.path]).pool:
            self.add_secret(route, zone, value, panel, name)
        elif form.kind in ("set", "map", "tiles"):
            self.hold(route, form, value, panel)
        elif form.per_seat and "[" not in route.name:  # it lies in no other list or dict
            for number, (inner, entry) in enumerate(route.inside(value)):
                self.add_to_area(inner, entry, self.area(number), name)
        elif part := self.part(route, value, name):
            panel.members.append(part)
            self.hold_pawns(route, value, panel)
        else:
            panel = panel.inner(name)
            for inner, entry, seat in _entries(route, value):
                self.add(inner, entry, panel, "" if seat is None else Text.seat(seat))

    def add_secret(
        self, route: Route, zone: Zone, value: Unseen, panel: _OpenPanel, name: str
    ) -> None:
        """A hidden value is drawn as far as the viewer has seen it. Its board is always there."""
        known, form = self.known.get(zone.name, Known()), entry_form(self.game, zone)
        seen = [value_named(self.game, zone, item) for item in known.holds]
        if zone.single and seen:
            self.add(route, seen[0], panel, name)
            return
        told = Text("unseen") if zone.single and value.count else phrase(form, value)
        if seen:
            told = KEYED.format(name=told, value=COMMA.join(phrase(form, each) for each in seen))
        panel.members.append(Counter(name, told, zone=zone.name))
        form = form.of_value(value)
        if seen:
            self.hold(route, form, united(self.game, form, seen), panel)
        else:
            self.hold(route, form, nothing_on(self.game, form), panel, unseen=True)

    def add_to_area(self, route: Route, value: Any, area: _OpenPanel, name: str) -> None:
        if route.form.of_value(value).kind != "struct" or isinstance(value, TurnOrder):
            self.add(route, value, area, name)
            return
        for inner, entry in route.inside(value):
            self.add(inner, entry, area)

    def part(self, route: Route, value: Any, name: str) -> Part | None:
        """None for what must be drawn entry by entry."""
        form, zone = route.form.of_value(value), self.zones.get(route.path)
        known = self.known.get(zone.name) if zone else None
        if value is None or (isinstance(value, Unseen) and value.top is None and not known):
            return Counter(name, phrase(form, value), zone=zone.name if zone else "")
        if zone and zone.grouped and value:
            groups = [zone_part(self.game, zone, f"#{n}", each) for n, each in enumerate(value)]
            return Panel(name, groups)
        if zone and zone.pool:
            return zone_part(self.game, zone, name, value, known)
        if slots := self.slots(route, value):
            return slots_part(self.game, name, slots)
        if isinstance(value, TurnOrder):
            return Counter(name, Text(" → ").join(map(Text.seat, value)))
        if dice := _dice(name, route.form, value):
            return replace(dice, zone=zone.name) if zone else dice
        if zone and value and any(each.kind in ("set", "map") for each in form.within()):
            return None
        return _plain(name, form, value) if zone or _is_plain(form, value) else None

    def slots(self, route: Route, value: Any) -> list[tuple[Zone, Any, Known | None]]:
        """The entries of a list or a dict, if each is a zone with room for one item."""
        form, found = route.form.of_value(value), []
        if form.kind not in ("list", "dict") or form.per_seat or form.parts[0].seat:
            return []
        for inner, entry in route.inside(value):
            zone = self.zones.get(inner.path)
            if not (zone and zone.pool and zone.single):
                return []
            found.append((zone, entry, self.known.get(zone.name)))
        return found

    def hold_pawns(self, route: Route, value: Any, panel: _OpenPanel) -> None:
        """A field that names a spot is a piece there, and a list of them is one kind of piece."""
        form = route.form.of_value(value)
        if isinstance(value, Unseen) or not any(each.member for each in form.within()):
            return
        if form.kind == "member":
            self.hold(route, form, spots_named(self.game, form, [value]), panel)
        elif [part.kind for part in form.parts] == ["member"] and not form.per_seat:
            self.hold(route, form.parts[0], spots_named(self.game, form.parts[0], value), panel)
        else:
            for inner, entry, _ in _entries(route, value):
                self.hold_pawns(inner, entry, panel)

    def hold(
        self, route: Route, form: Form, held: Any, panel: _OpenPanel, *, unseen: bool = False
    ) -> None:
        if held is not None:
            in_struct = route.owner is not None and "]." in route.name
            is_entry = route.name.endswith("]") and isinstance(route.path[-1], str | Enum)
            group = route.field.partition("[")[0].replace("_", " ") if is_entry else ""
            holding = Holding(_title(route), form, held, route.owner, in_struct, group, unseen)
            self.held.append((holding, panel))

    def lay_boards(self) -> None:
        shared = on_shared_boards([holding for holding, _ in self.held])
        homes: dict[int, _OpenPanel] = {}
        for holding, panel in self.held:
            if holding in shared or (holding.pawn and holding.seat is None):
                panel = self.table
            elif holding.seat is not None:
                panel = self.area(holding.seat)
            homes.setdefault(id(panel), panel).holdings.append(holding)
        for panel in homes.values():
            drawn = boards(panel.holdings, self.game.players, shared=panel is self.table)
            panel.members += drawn[0] if len(drawn) == 1 else [Panel("", each) for each in drawn]


def _entries(route: Route, value: Any) -> Iterator[tuple[Route, Any, int | None]]:
    """Each field or entry of a value, and its seat if that is what its index or its key is."""
    form = route.form.of_value(value)
    by_seat = form.per_seat or (form.kind == "dict" and form.parts[0].seat)
    for inner, entry in route.inside(value):
        if by_seat:
            yield inner._replace(owner=inner.path[-1], field=route.field), entry, inner.path[-1]
        else:
            yield inner, entry, None


def _title(route: Route) -> str:
    """A field's name or a dict's key. A bare number says too little, so it has the field's too."""
    step = route.path[-1]
    text = word(step) if isinstance(step, str | Enum) else route.field
    return text.replace("_", " ").replace("[", " ").replace("]", "")


def _is_plain(form: Form, value: Any) -> bool:
    """Whether it can be said in a few words."""
    if form.kind in ("list", "tuple", "dict") and value:
        return not any(
            f.dice or f.zone or f.kind in ("struct", "set", "map", "tiles") for f in form.within()
        )
    return form.kind != "struct"


def _dice(name: str, form: Form, value: Any) -> Counter | None:
    rolled = value if isinstance(value, list | tuple) else [value]
    if not (rolled and all(type(face) in (int, str) for face in rolled)):
        return None
    if form.per_seat or not any(each.dice for each in form.within()):
        return None
    dice = tuple(Die(face) for face in rolled) if len(rolled) <= MOST_CARDS else ()
    return Listing(name, " ".join(f"[{face}]" for face in rolled), cards=dice)


def _plain(name: str, form: Form, value: Any) -> Part:
    """A chart where a player needs to see the positions of the entries, or else a counter."""
    if form.kind == "list" and not form.per_seat and len(value) > 1:
        entry = form.parts[0]
        if entry.kind == "list" and all(1 < len(row) == len(value[0]) for row in value):
            rows = [[y, *(phrase(entry.parts[0], v) for v in row)] for y, row in enumerate(value)]
            return Panel(name, [Chart([["", *range(len(value[0]))], *rows])], share=0.5)
        short = all(isinstance(each, int | str | None) and len(word(each)) < 7 for each in value)
        if short and len(value) > SHORT_LIST:
            return Panel(name, [_numbered(["·" if v is None else phrase(entry, v) for v in value])])
    if form.kind == "dict" and len(value) > SHORT_LIST:
        key, entry = form.parts
        return Panel(name, [Counter(phrase(key, k), phrase(entry, v)) for k, v in value.items()])
    return Counter(name, phrase(form, value))


def _numbered(cells: list[str]) -> Chart:
    if len(cells) <= 12:
        return Chart([list(range(len(cells))), cells])
    rows = [[start, *cells[start : start + 10]] for start in range(0, len(cells), 10)]
    return Chart([["", *(f"+{n}" for n in range(10))], *rows])
