"""`Pick`: a choice from a zone, ready-made, with no class to write."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from inspect import signature
from operator import index
from typing import Annotated, Any, ClassVar

import msgspec

from boardcore.engine.drafting.choose import Choose
from boardcore.engine.flow.frames import Frame
from boardcore.engine.flow.nodes import Amount, Condition, If, Node, Step, for_seat
from boardcore.engine.moves.action import DONE, PASS, Action, Among, Done, Pass, word
from boardcore.engine.moves.decision import Decision, Offer
from boardcore.engine.state.naming import check_labels, zones_named
from boardcore.engine.state.pools import Layout, Zone
from boardcore.errors import RulesError
from boardcore.support.reject_generators import check_function, check_result

_UNLIMITED = 10**6


class Pick(Node):
    """Ask the seat to pick items of the zone `source`, and move them `to` another, if given.

    source: may also be a dict of zones, such as supply piles, unless the pick is sealed.
    at: the items' place in `to`, where 0 is the bottom; by default the top.
    where: a label, some labels, or `where(t, seat, item)`: which items may be picked.
    count: how many, or a function that says; None is no limit. With fewer, it takes those.
    until: a condition that ends the picking, or skips it.
    optional: whether the seat may stop at any point, or pick nothing.
    then: `then(t, seat, item)` is called for each item, once it has moved.
    otherwise: steps to run if nothing was picked.
    action: the action's verb, as in `discard copper`, or a class with one field for the label.
    sealed: others see only what moves. Without it, they hear each pick, and see the item.
    text: the question in words.
    plays_itself: as for a `Decision`.
    """

    def __init__(
        self,
        source: str,
        *,
        to: str | None = None,
        at: int | None = None,
        where: Callable[[Any, int, Any], object] | Collection[Any] | int | None = None,
        count: Amount | None = 1,
        until: Condition | None = None,
        optional: bool = False,
        then: Callable[[Any, int, Any], object] | None = None,
        otherwise: Step | Sequence[Step] = (),
        action: str | type[Action] = "pick",
        sealed: bool = False,
        text: str | None = None,
        plays_itself: bool = False,
        name: str | None = None,
    ) -> None:
        steps: Any = otherwise if isinstance(otherwise, list | tuple) else [otherwise]
        super().__init__(*steps, name=name)
        for rule in where, until, then:
            check_function(rule, f"a function given to Pick ({self._declared_at})")
        for keyword, rule in ("where", where), ("then", then):
            if (callable(rule) or keyword == "then") and rule is not None and not _takes_item(rule):
                raise RulesError(
                    f"Pick's {keyword}= needs a function of (t, seat, item) ({self._declared_at})"
                )
        if not (count is None or callable(count) or hasattr(count, "__index__")):
            raise RulesError(f"Pick's count= is a number, a function or None ({self._declared_at})")
        if to == source:
            raise RulesError(f"Pick needs no to= for items that stay ({self._declared_at})")
        if at is not None and (to is None or not isinstance(at, int)):
            raise RulesError(f"Pick's at= is a number, for a place in to= ({self._declared_at})")
        self._source, self._to, self._at, self._then = source, to, at, then
        if isinstance(where, int | str):
            where = [where]
        self._where: Any = where if where is None or callable(where) else dict.fromkeys(where)
        self._count: Any = for_seat(count)
        self._until: Any = for_seat(until)
        self._optional, self._action, self._sealed = optional, action, sealed
        self._text, self._plays_itself = text, plays_itself

    def _bound(self, path: str, layout: Layout) -> Node:
        def picked_nothing(t: Any) -> bool:
            return not _frame(t, path).waiting

        otherwise = [If(picked_nothing, *self.steps, name="otherwise")] if self.steps else []
        return Node(self._decision(path, layout, self._sealed), *otherwise, name=self.name)

    def _for_all(self, path: str, layout: Layout) -> Decision:
        if self.steps:
            raise RulesError(f"{path}: a Pick in Together cannot have otherwise=")
        return self._decision(path, layout, sealed=True)

    def _decision(self, path: str, layout: Layout, sealed: bool) -> Decision:
        try:
            sources = zones_named(layout, self._source, 0)
            pool = layout.named(self._to, 0).pool if self._to else sources[0].pool
            if pool is None or any(zone.pool is not pool for zone in sources):
                raise RulesError("Pick needs zones of one pool")
            if sealed and sources[0].field.startswith(f"{self._source}["):
                raise RulesError(f"a sealed Pick takes one zone, such as {sources[0].field!r}")
            check_labels(self._where if isinstance(self._where, dict) else (), [pool])
        except RulesError as error:
            raise RulesError(f"{path}: {error} ({self._declared_at})") from None
        verb = self._action if isinstance(self._action, str) else self._action.__struct_config__.tag
        text = self._text or f"{verb} from {self._source}".replace("_", " ").capitalize()
        action = (verb, pool.name) if isinstance(self._action, str) else self._action
        if self._to is None and self._count != 1 and not sealed:
            raise RulesError(f"{path}: to pick several in the open, say where they go with to=")
        stops: tuple[type[Action], ...] = ()
        public = all(zone.seen >> layout.players & 1 for zone in sources)
        if self._optional or (self._where is not None and not public):
            stops = (Done,) if sealed else (Pass,) if self._count == 1 else (Pass, Done)
        return _question(path, self._source, (action, *stops), text, sealed, self._plays_itself)

    def _allows(self, t: Any, seat: int, item: Any) -> bool:
        if callable(self._where):
            return bool(self._where(t, seat, item))
        return self._where is None or _labels(t, self._source, seat)[item] in self._where

    def _wanted(self, t: Any, seat: int) -> int:
        count = self._count(t, seat) if callable(self._count) else self._count
        return _UNLIMITED if count is None else max(0, index(count))

    def _finish(self, t: Any, seat: int, path: str, items: list[Any], heard: bool = False) -> None:
        sources = _sources(t, self._source, seat)
        source = sources[0]
        if len(sources) > 1:  # then the pick is open, and of one item
            source = [zone for zone in sources if items[0] in zone.contents(t.state)][-1]
        target = source if self._to is None else t._engine.layout.named(self._to, seat)
        # What everyone has heard named, they also see, or their samples would not agree with it.
        shown = heard and not (t._known.sees(source) | t._known.sees(target)) >> len(t.seats) & 1
        if self._to is None:
            if shown:
                t.show(items[0], source)
        elif shown or self._at is not None:
            for item in items:
                t.move(item, source, target, at=self._at, shown=shown)
        else:
            t.move_all(source, target, items)
        if items and self.steps:
            _frame(t, path).waiting = (seat,)
        for item in items if self._then else ():
            check_result(self._then(t, seat, item))  # type: ignore[misc]


def _takes_item(rule: Any) -> bool:
    try:
        signature(rule).bind("t", "seat", "item")
    except TypeError:
        return False
    except ValueError:  # a compiled function need not say
        pass
    return True


def _frame(t: Any, path: str) -> Frame:
    """The running Pick's own frame, whose `waiting` notes that something was picked."""
    frames = (frame for frame in reversed(t._stack) if isinstance(frame, Frame))
    return next(frame for frame in frames if frame._site.path == path)


def _sources(t: Any, name: str, seat: int) -> tuple[Zone, ...]:
    return zones_named(t._engine.layout, name, seat)


def _items(t: Any, name: str, seat: int) -> list[Any]:
    return [item for zone in _sources(t, name, seat) for item in zone.contents(t.state)]


def _labels(t: Any, name: str, seat: int) -> dict[Any, Any]:
    pool = _sources(t, name, seat)[0].pool
    assert pool is not None
    return pool.labels


def _pick(decision: Any, t: Any) -> Pick:
    pick: Pick = t._engine.program.nodes[decision.recipe[0]]
    return pick


def _is_asked(decision: Any, t: Any, seat: int, wanted: int) -> bool:
    """Where others cannot see the zone, a seat with nothing to pick is asked all the same."""
    pick, public = _pick(decision, t), True
    if pick._until is not None and pick._until(t, seat):
        return False
    for zone in _sources(t, decision.source, seat):
        seen = t._known.sees(zone)
        if not seen >> seat & 1 and zone.contents(t.state):
            raise RulesError(
                f"{decision.recipe[0]}: seat {seat} cannot see {zone.name} to pick from it"
            )
        public &= seen >> len(t.seats) & 1
    items = _items(t, decision.source, seat)
    return bool(items and wanted) and (not public or any(pick._allows(t, seat, i) for i in items))


class _Openly(Decision):
    """One item at a time. `left` is how many more, after the first; -1 is no limit."""

    left: int | None = None
    recipe: ClassVar[tuple[Any, ...]]
    source: ClassVar[str]

    def _left(self, t: Any, seat: int) -> int:
        if self.left is None:
            return _pick(self, t)._wanted(t, seat)
        return self.left if self.left > 0 else _UNLIMITED

    def _offered(self, t: Any, seat: int) -> dict[Any, Any]:
        pick, labels = _pick(self, t), _labels(t, self.source, seat)
        return {labels[i]: i for i in _items(t, self.source, seat) if pick._allows(t, seat, i)}

    def asks(self, t: Any, seat: int) -> bool:
        return _is_asked(self, t, seat, self._left(t, seat))

    def options(self, t: Any, seat: int) -> Offer:
        offered = self._offered(t, seat)
        stop = [PASS if self.left is None else DONE]
        return self.actions[0].each(offered), *stop * (_pick(self, t)._optional or not offered)

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        if isinstance(action, Pass | Done):
            return None
        [label] = msgspec.structs.astuple(action)
        held = label in map(_labels(t, self.source, seat).get, _items(t, self.source, seat))
        return "it cannot be picked here" if held else f"there is no {word(label)} to pick"

    def apply(self, t: Any, seat: int, action: Any) -> None:
        if not isinstance(action, Done):
            [label] = msgspec.structs.astuple(action)
            left, item = self._left(t, seat) - 1, self._offered(t, seat)[label]
            _pick(self, t)._finish(t, seat, self.recipe[0], [item], heard=True)
            if left:
                t.ask(seat, type(self)(left if left < _UNLIMITED - 1 else -1))

    def __reduce__(self) -> tuple[Any, ...]:
        return _question, (*self.recipe, self.left)


class _Secretly(Choose):
    recipe: ClassVar[tuple[Any, ...]]

    def asks(self, t: Any, seat: int) -> bool:
        return _is_asked(self, t, seat, _pick(self, t)._wanted(t, seat))

    def allows(self, t: Any, seat: int, item: Any) -> bool:
        return _pick(self, t)._allows(t, seat, item)

    def how_many(self, t: Any, seat: int) -> tuple[int, int | None]:
        pick = _pick(self, t)
        wanted = min(pick._wanted(t, seat), len(_items(t, self.source, seat)))
        return 0 if pick._optional else wanted, wanted

    def resolve(self, t: Any, seat: int, answer: tuple[Any, ...]) -> None:
        # In the zone's order, so that the order of picking stays private.
        items = sorted(self.chosen(t, seat)[0], key=_items(t, self.source, seat).index)
        _pick(self, t)._finish(t, seat, self.recipe[0], items)
        if not items and t._engine.program.sites[self.recipe[0]].kind_name != "all":
            t._pass()  # as an open pick of nothing does

    def __reduce__(self) -> tuple[Any, ...]:
        return _question, self.recipe


def _question(
    path: str, source: str, actions: Any, text: str, sealed: bool, plays_itself: bool, *fields: Any
) -> Decision:
    return _decision_class(path, source, actions, text, sealed, plays_itself)(*fields)


# Cached, so that the views and actions of two loads of one game are equal.
@cache
def _decision_class(
    path: str, source: str, actions: Any, text: str, sealed: bool, plays_itself: bool
) -> type[Decision]:
    picking, *stops = actions
    members = {
        "recipe": (path, source, actions, text, sealed, plays_itself),
        "actions": (_action_class(*picking) if isinstance(picking, tuple) else picking, *stops),
        "text": text.replace("{", "{{").replace("}", "}}"),
        "source": source,
        "target": source,
        "plays_itself": plays_itself,
    }
    base: Any = _Secretly if sealed else _Openly
    made: Any = msgspec.defstruct(path, [], bases=(base,), namespace=members, tag=f"pick_:{path}")
    made.__module__ = __name__
    return made  # type: ignore[no-any-return]


@cache
def _action_class(verb: str, pool: str) -> Any:
    def reduce(action: Any) -> tuple[Any, ...]:
        return _action, (verb, pool, action.item)

    fields: Any = [("item", Annotated[int | str, Among(pool=pool)])]
    name = verb.title().replace("-", "").replace(" ", "")
    members = {"__reduce__": reduce}
    return msgspec.defstruct(name, fields, bases=(Action,), namespace=members, tag=verb)


def _action(verb: str, pool: str, item: Any) -> Any:
    return _action_class(verb, pool)(item)
