"""Finds the zones of a fresh state, and what must keep its shape to hold them."""

from collections import Counter
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.marks import OWNER, Hidden, Public
from boardcore.engine.schema.routes import Path, Route
from boardcore.errors import RulesError
from boardcore.support.messages import quoted

MOST_GOODS = 10**6
"""Of one kind in one zone."""


class ZoneSpec(NamedTuple):
    """One zone of a state."""

    name: str
    path: Path
    field: str
    owner: int | None
    mark: Hidden | Public
    holds: Literal["one", "list", "groups", "counts"]
    items: Counter[Any]
    """What `setup` put there."""
    optional: bool = False
    """Whether it is a pile of a dict that `setup` may leave out."""


class Holder(NamedTuple):
    """What lies on the way to zones, with the length, keys or type that it must keep."""

    name: str
    path: Path
    shape: int | frozenset[Any] | type
    optional: bool = False
    """Whether it may lack some of those keys."""


def find_zones(game: Any, form: Form, state: Any) -> list[ZoneSpec | Holder]:
    # The keys of a dict of piles may be a pool's labels, which a first pass has to find.
    pools: dict[str, Any] = {}
    for spec in _Finder(game, None).within(Route(form), state):
        if isinstance(spec, ZoneSpec) and (name := spec.mark.pool):
            labels = pools.setdefault(name, SimpleNamespace(labels={})).labels
            labels |= {item: game.label(name, item) for item in spec.items}
    for pool in pools.values():
        pool.labels = {item: pool.labels[item] for item in in_order(pool.labels)}
    return list(_Finder(game, pools).within(Route(form), state))


def in_order(items: Any) -> list[Any]:
    return sorted(items, key=lambda item: (isinstance(item, str), item))


class _Finder:
    def __init__(self, game: Any, pools: dict[str, Any] | None) -> None:
        self.game, self.pools = game, pools

    def within(self, route: Route, value: Any) -> Iterator[ZoneSpec | Holder]:
        form, name = route.form, route.name
        if form.zone:
            yield self.zone(route, form.zone, value)
            return
        if not form.holds_zones:
            return
        if form.kind == "union":
            if any(member.zone for member in form.parts):
                raise RulesError(f"{name}: put the mark outside, as Annotated[int | None, ...]")
            yield Holder(name, route.path, type(value))
            yield from self.within(route._replace(form=form.of_value(value)), value)
            return
        if form.kind == "dict" and form.parts[0].among and form.parts[1].zone:
            yield from self.chosen_piles(route, value)
            return
        if form.kind == "dict":
            if not value or form.parts[0].holds_zones:
                raise RulesError(f"{name} holds zones, so setup() must make each, empty if need be")
            yield Holder(name, route.path, frozenset(value))
        elif form.kind == "list":
            yield Holder(name, route.path, len(value))
        elif form.kind != "struct" or form.frozen:
            raise RulesError(
                f"{name} holds zones, so it must be a list, a dict or a Struct that is not frozen"
            )
        for inner, entry in route.inside(value):
            yield from self.within(inner, entry)

    def chosen_piles(self, route: Route, piles: dict[Any, Any]) -> Iterator[ZoneSpec | Holder]:
        """A zone for each key that the dict could have."""
        key, pile = route.form.parts
        assert key.among is not None and pile.zone is not None
        listed = piles if self.pools is None else key.among._listed(self.game, self.pools)
        keys = dict.fromkeys(listed)
        for stray in (each for each in piles if each not in keys):
            raise RulesError(f"{route.name} has the key {quoted(stray)}, which its Among lacks")
        yield Holder(route.name, route.path, frozenset(keys), optional=True)
        for each in keys:
            if each not in piles and pile.kind != "list":
                raise RulesError(f"{route.name} lacks {quoted(each)}: only lists may be left out")
            spec = self.zone(route.to_key(each, pile), pile.zone, piles.get(each, []))
            yield spec._replace(optional=spec.holds == "list")

    def zone(self, route: Route, mark: Hidden | Public, value: Any) -> ZoneSpec:
        form, name = route.form, route.name
        owner = None if route.doubtful else route.owner
        if any(inner.zone for inner in form.within() if inner is not form):
            raise RulesError(f"{name} is a zone with zones inside it: keep one of the two marks")
        if isinstance(mark, Hidden):
            self.check_viewers(name, mark, owner)
        holds: Any = {"list": "list", "dict": "counts"}.get(form.kind, "one")
        if isinstance(mark, Hidden) and mark.deal and holds == "counts":
            holds = "one"
        if holds == "list" and form.parts[0].kind == "list":
            holds = "groups"
            if isinstance(mark, Hidden):
                raise RulesError(
                    f"{name}: only a Public zone has groups; mark the inner lists Hidden"
                )
        if isinstance(mark, Hidden) and mark.top_shown and holds != "list":
            raise RulesError(f"{name} shows its top item, so it must be a list")
        if holds == "counts" and mark.pool is None:
            raise RulesError(f'{name} counts goods, so it needs a pool, as in Hidden("goods")')
        if mark.pool is None and holds == "list" and type(value) is not list:
            raise RulesError(f"the zone {name} must be a list")
        items = Counter[Any]() if mark.pool is None else _items(name, holds, value)
        return ZoneSpec(name, route.path, route.field, owner, mark, holds, items)

    def check_viewers(self, name: str, mark: Hidden, owner: int | None) -> None:
        if isinstance(mark.seen_by, int):
            if not 0 <= mark.seen_by < self.game.players:
                raise RulesError(
                    f"{name} is seen by seat {mark.seen_by}, which the game does not have"
                )
        elif mark.seen_by is not None and owner is None:
            viewer = "its OWNER" if mark.seen_by is OWNER else "OTHERS"
            raise RulesError(
                f"{name} is seen by {viewer}, so it must lie in a list with one entry per player: "
                "declare that list as PerSeat[...]. "
                "If only one seat has such a secret, give its number as seen_by"
            )


def _items(name: str, holds: str, value: Any) -> Counter[Any]:
    if holds == "counts":
        if type(value) is not dict or not all(map(_is_count, value.items())):
            raise RulesError(
                f"the zone {name} must be a dict from names to numbers from 0 to {MOST_GOODS:,}"
            )
        return Counter(value)
    groups = value if holds == "groups" else [value]
    if holds == "one":
        groups = [[] if value is None else [value]]
    if type(groups) is not list or not all(map(_is_list_of_items, groups)):
        raise RulesError(
            f"the zone {name} must be a list of ints or strs, or one of them; "
            "for a secret of another kind, use among= or deal="
        )
    return Counter(item for group in groups for item in group)


def _is_count(pair: tuple[Any, Any]) -> bool:
    name, count = pair
    return type(name) is str and type(count) is int and 0 <= count <= MOST_GOODS


def _is_list_of_items(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, int | str) for item in value)
