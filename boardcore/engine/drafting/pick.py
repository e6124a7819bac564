"""`Pick`: a choice from a zone, ready-made, with no class to write."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from inspect import signature
from operator import index
from typing import Annotated, Any, ClassVar

import msgspec

from boardcore.engine.drafting import taking
from boardcore.engine.drafting.choose import Choose, Terms
from boardcore.engine.flow.frames import Frame
from boardcore.engine.flow.nodes import Amount, Condition, If, Node, Step, for_seat
from boardcore.engine.moves.action import DONE, PASS, Action, Done, Pass
from boardcore.engine.moves.decision import Decision, Offer
from boardcore.engine.schema.kinds import Selection
from boardcore.engine.schema.marks import Among
from boardcore.engine.schema.naming import check_labels, zones_named
from boardcore.engine.schema.pools import Layout
from boardcore.errors import RulesError
from boardcore.support.reject_generators import check_function, check_result

_UNLIMITED = 10**6


class Pick(Node):
    """Ask the seat to pick items of the zone `source`, and move them `to` another, if given.

    source: may also be a dict of zones, such as supply piles, unless the pick is sealed.
    at: the items' place in `to`, where 0 is the bottom; by default the top.
    rest: the zone for the items that are not picked; by default they stay.
    where: which items may be picked: a label, some labels, what `Kinds.where` selects, or a
    function `where(t, seat, item)`.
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
        rest: str | None = None,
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
        self._source, self._to, self._at, self._rest, self._then = source, to, at, rest, then
        if isinstance(where, int | str):
            where = [where]
        labels = not (where is None or callable(where) or isinstance(where, Selection))
        self._where: Any = dict.fromkeys(where) if labels else where  # type: ignore[arg-type]
        self._count: Any = for_seat(count)
        self._until: Any = for_seat(until)
        self._optional, self._action, self._sealed = optional, action, sealed
        self._text, self._plays_itself = text, plays_itself

    def _bound(self, path: str, layout: Layout) -> Node:
        def picked_nothing(t: Any) -> bool:
            return not _frame(t, path).data

        def clear_the_rest(t: Any, seat: int) -> None:
            for zone in zones_named(layout, self._source, seat):
                t.move_all(zone, layout.named(self._rest or "", seat))

        steps: list[Step] = [self._decision(path, layout, self._sealed)]
        if self._rest is not None:
            steps.append(clear_the_rest)
        if self.steps:
            steps.append(If(picked_nothing, *self.steps, name="otherwise"))
        return Node(*steps, name=self.name)

    def _for_all(self, path: str, layout: Layout) -> Decision:
        if self.steps:
            raise RulesError(f"{path}: a Pick in Together cannot have otherwise=")
        return self._decision(path, layout, sealed=True)

    def _decision(self, path: str, layout: Layout, sealed: bool) -> Decision:
        try:
            sources = zones_named(layout, self._source, 0)
            pool = layout.named(self._to, 0).pool if self._to else sources[0].pool
            rests = [layout.named(self._rest, 0)] if self._rest else []
            if pool is None or any(zone.pool is not pool for zone in (*sources, *rests)):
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
        public = all(zone.top_shown or zone.seen >> layout.players & 1 for zone in sources)
        if self._optional or (self._where is not None and not public):
            stops = (Done,) if sealed else (Pass,) if self._count == 1 else (Pass, Done)
        return _question(path, self._source, (action, *stops), text, sealed, self._plays_itself)

    def _terms(self, t: Any, path: str) -> Terms:
        only = None if callable(self._where) else self._where
        if isinstance(only, dict):
            pool = zones_named(t._engine.layout, self._source, 0)[0].pool
            assert pool is not None
            only = {item for item, label in pool.labels.items() if label in only}
        return Terms(
            self._source,
            self._to,
            self._rest if _is_for_all(t, path) else None,  # or else a step of its own clears it
            at=self._at,
            only=only,
            allows=self._where if callable(self._where) else None,
            how_many=self._bounds,
            ready_made=True,
        )

    def _bounds(self, t: Any, seat: int) -> tuple[int, int]:
        count = self._count(t, seat) if callable(self._count) else self._count
        most = _UNLIMITED if count is None else max(0, index(count))
        return 0 if self._optional else most, most

    def _is_asked(self, decision: Decision, t: Any, seat: int, wanted: int) -> bool:
        if self._until is not None and self._until(t, seat):
            return False
        return taking.can_pick(decision, t, seat) and wanted > 0

    def _follow_up(self, t: Any, seat: int, path: str, items: list[Any]) -> None:
        if items and self.steps:
            _frame(t, path).data = True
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
    """The running Pick's own frame, whose `data` notes that something was picked."""
    frames = (frame for frame in reversed(t._stack) if isinstance(frame, Frame))
    return next(frame for frame in frames if frame._site.path == path)


def _is_for_all(t: Any, path: str) -> bool:
    return bool(t._engine.program.sites[path].kind_name == "all")


def _pick(decision: Any, t: Any) -> Pick:
    pick: Pick = t._engine.program.nodes[decision.recipe[0]]
    return pick


class _Openly(Decision):
    """One item at a time. `left` is how many more, after the first; -1 is no limit."""

    left: int | None = None
    recipe: ClassVar[tuple[Any, ...]]
    source: ClassVar[str]

    def _terms(self, t: Any) -> Terms:
        return _pick(self, t)._terms(t, self.recipe[0])

    def _left(self, t: Any, seat: int) -> int:
        if self.left is None:
            return _pick(self, t)._bounds(t, seat)[1]
        return self.left if self.left > 0 else _UNLIMITED

    def asks(self, t: Any, seat: int) -> bool:
        return _pick(self, t)._is_asked(self, t, seat, self._left(t, seat))

    def options(self, t: Any, seat: int) -> Offer:
        offer = taking.offered(self, t, seat)
        if not offer or _pick(self, t)._optional:
            offer.append(PASS if self.left is None else DONE)
        return offer

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        return taking.refusal(self, t, seat, action, "pick", "picked")

    def apply(self, t: Any, seat: int, action: Any) -> None:
        if not isinstance(action, Done):
            left = self._left(t, seat) - 1
            item = taking.take_openly(self, t, seat, action)
            _pick(self, t)._follow_up(t, seat, self.recipe[0], [item])
            if left:
                t.ask(seat, type(self)(left if left < _UNLIMITED - 1 else -1))

    def __reduce__(self) -> tuple[Any, ...]:
        return _question, (*self.recipe, self.left)


class _Secretly(Choose):
    recipe: ClassVar[tuple[Any, ...]]

    def _terms(self, t: Any) -> Terms:
        return _pick(self, t)._terms(t, self.recipe[0])

    def how_many(self, t: Any, seat: int) -> tuple[int, int | None]:
        least, most = _pick(self, t)._bounds(t, seat)
        held = sum(map(len, self.chosen(t, seat)))
        return min(least, held), min(most, held)

    def asks(self, t: Any, seat: int) -> bool:
        pick = _pick(self, t)
        return pick._is_asked(self, t, seat, pick._bounds(t, seat)[1])

    def resolve(self, t: Any, seat: int, answer: tuple[Any, ...]) -> None:
        path, items = self.recipe[0], taking.take_sealed(self, t, seat)
        _pick(self, t)._follow_up(t, seat, path, items)
        if not items and not _is_for_all(t, path):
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
