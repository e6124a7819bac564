"""`Pick`: a choice from a zone, ready-made, with no class to write."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from inspect import signature
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import msgspec
from msgspec.structs import astuple, replace

from boardcore.engine.drafting import taking
from boardcore.engine.drafting.choose import Choose
from boardcore.engine.flow.frames import Frame
from boardcore.engine.flow.nodes import Amount, Condition, If, Node, Step, needed
from boardcore.engine.moves.action import Action, Done, Pass
from boardcore.engine.moves.decision import Decision
from boardcore.engine.schema.kinds import Selection
from boardcore.engine.schema.marks import Among, Bookkeeping
from boardcore.engine.schema.naming import check_labels, zones_named
from boardcore.engine.schema.pools import Layout
from boardcore.engine.waiting.question import Wait, worded, words_of
from boardcore.errors import RulesError
from boardcore.support.reject_generators import check_function, check_step

KEYWORDS = {
    "source": "",
    "to": None,
    "at": None,
    "where": None,
    "count": 1,
    "until": None,
    "optional": False,
    "then": None,
}
"""What `taking` is told of a `Pick` or a `t.pick`, in this order, with the defaults."""


class Pick(Node):
    """Ask the seat to pick items of the zone `source`, and move them `to` another, if given.

    source: may also be a dict of zones, such as supply piles, unless the pick is sealed.
    at: the items' place in `to`, where 0 is the bottom; by default the top.
    rest: the zone for the items that are not picked; by default they stay.
    where: which items may be picked: a label, some labels, what `Kinds.where` selects, or a
    function of `(item)` or `(t, seat, item)`.
    count: how many, or a function that says; None is no limit. With fewer, it takes those.
    until: a condition that ends the picking, or skips it.
    optional: whether the seat may stop at any point, or pick nothing.
    then: `then(t, seat, item)` is called for each item, once it has moved.
    otherwise: steps to run if nothing was picked.
    action: the action's verb, as in `discard copper`, or a class with one field for the label.
    sealed: others see only what moves. Without it, they hear each pick, and see the item.
    text: the question in words.
    help: a line that explains it to a newcomer.
    plays_itself: as for a `Decision`.
    """

    def __init__(
        self,
        source: str,
        *,
        to: str | None = None,
        at: int | None = None,
        rest: str | None = None,
        where: Callable[..., object] | Collection[Any] | int | None = None,
        count: Amount | None = 1,
        until: Condition | None = None,
        optional: bool = False,
        then: Callable[[Any, int, Any], object] | None = None,
        otherwise: Step | Sequence[Step] = (),
        action: str | type[Action] = "pick",
        sealed: bool = False,
        text: str | None = None,
        help: str = "",
        plays_itself: bool = False,
        name: str | None = None,
    ) -> None:
        steps: Any = otherwise if isinstance(otherwise, list | tuple) else [otherwise]
        super().__init__(*steps, name=name)
        for rule in where, until:
            check_function(rule, f"a function given to Pick ({self._declared_at})")
        check_step(then, f"a function given to Pick ({self._declared_at})")
        for keyword, rule in ("where", where), ("then", then):
            is_short = keyword == "where" and not (callable(rule) and needed(rule) != 1)
            if not (rule is None or is_short or _takes_item(rule)):
                raise RulesError(
                    f"Pick's {keyword}= needs a function of (t, seat, item) ({self._declared_at})"
                )
        if not (count is None or callable(count) or hasattr(count, "__index__")):
            raise RulesError(f"Pick's count= is a number, a function or None ({self._declared_at})")
        if to == source:
            raise RulesError(f"Pick needs no to= for items that stay ({self._declared_at})")
        if at is not None and (to is None or not isinstance(at, int)):
            raise RulesError(f"Pick's at= is a number, for a place in to= ({self._declared_at})")
        self._source, self._to, self._rest, self._count = source, to, rest, count
        if isinstance(where, int | str):
            where = [where]
        self._labels: tuple[Any, ...] = ()
        if not (where is None or callable(where) or isinstance(where, Selection)):
            where = self._labels = tuple(where)
        self._where = where
        self._keywords = source, to, at, where, count, until, optional, then
        self._optional, self._action, self._sealed = optional, action, sealed
        self._text, self.help, self._plays_itself = text, help, plays_itself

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
            check_labels(self._labels, [pool])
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
        recipe = path, self._source, (action, *stops), text, sealed, self._plays_itself
        return _decision_class(*recipe, None)()

    def _note_a_pick(self, t: Any, path: str) -> None:
        if self.steps:
            _frame(t, path).data = True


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


class _Picking(Decision):
    """What the decisions of `Pick` and `t.pick` share. The rest is compiled, in `taking`."""

    recipe: ClassVar[tuple[Any, ...]]
    _is_a_pick: ClassVar[bool] = True
    if not TYPE_CHECKING:
        asks = taking.asks_to_pick

    def prompt(self, game: Any) -> str:
        return self.text or ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _decision, (self.recipe, astuple(self))


class _Openly(_Picking):
    """One item at a time. `left` is how many more, after the first; -1 is no limit."""

    left: int | None = None
    if not TYPE_CHECKING:
        options, apply = taking.open_options, taking.take_openly

    def why_not(self, t: Any, seat: int, action: Any) -> str | None:
        return taking.refusal(self, t, seat, action)


class _Secretly(_Picking, Choose):
    def how_many(self, t: Any, seat: int) -> tuple[int, int | None]:
        return taking.how_many(self, t, seat)

    def allows(self, t: Any, seat: int, item: Any) -> bool:
        return taking.allows(self, t, seat, item)


class _OfAWait:
    """Makes a decision that of a `t.pick`, whose keywords are those of the open wait."""

    __slots__ = ()
    recipe: ClassVar[tuple[Any, ...]]

    def prompt(self: Any, game: Any) -> str:
        return words_of(self) or self.text or ""

    def __repr__(self: Any) -> str:
        return Wait.__repr__(self)

    def _worded(self: Any, t: Any) -> Any:
        source, text = self.recipe[1], self.recipe[3]
        if source and text:
            return self
        source = source or taking.name_of(t, t._keyword("source"))
        if text:
            return replace(self, source=source)
        return worded(self, t._keyword("text"), source=source)

    def _conclude(self, t: Any, seat: int, items: tuple[Any, ...]) -> Any:
        """What the rule is told."""
        _, several, has_more = self.recipe[-1]
        if has_more and (rest := t._keyword("rest")) is not None:
            layout = t._engine.layout
            for zone in zones_named(layout, taking.name_of(t, t._keyword("source")), seat):
                t.move_all(zone, layout.named(taking.name_of(t, rest), seat))
        if has_more and not items and (steps := t._keyword("otherwise")):
            t.then(*(steps if isinstance(steps, list | tuple) else [steps]), seat=seat)
        if several:
            return list(items)
        return items[0] if items else None


def _decision(recipe: tuple[Any, ...], fields: tuple[Any, ...]) -> Decision:
    return _decision_class(*recipe)(*fields)


# Cached, so that the views and actions of two loads of one game are equal.
@cache
def _decision_class(
    path: str,
    source: str,
    actions: Any,
    text: str | None,
    sealed: bool,
    plays_itself: bool,
    awaited: tuple[str, bool, bool] | None,
) -> type[Decision]:
    """`awaited` has a wait's name, whether it has count=, and whether rest= or otherwise=."""
    picking, *stops = actions
    members = {
        "recipe": (path, source, actions, text, sealed, plays_itself, awaited),
        "actions": (_action_class(*picking) if isinstance(picking, tuple) else picking, *stops),
        "text": text,
        "plays_itself": plays_itself,
    }
    unshown: Any = Bookkeeping
    bases: Any = (_Secretly if sealed else _Openly,)
    if awaited is None:
        members |= {"source": source, "target": source}
        made = msgspec.defstruct(path, [], bases=bases, namespace=members, tag=f"pick_:{path}")
    else:
        fields: Any = [("words", unshown[str | None], None), ("source", unshown[str], source)]
        members |= {"name": awaited[0]}
        made = msgspec.defstruct(
            path,
            fields,
            bases=(_OfAWait, *bases),
            namespace=members,
            tag=path,
            omit_defaults=True,
            dict=True,
        )
    made.__module__ = __name__
    return made  # type: ignore[return-value]


def awaited_pick(*recipe: Any) -> Decision:
    return _decision_class(*recipe)()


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
