"""Checks a game's flow and decisions once, at load, and readies them for the runner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from boardcore.engine.flow.discovery import Discovery
from boardcore.engine.flow.effects import Effect, Triggers, When
from boardcore.engine.flow.frames import Asking, Site
from boardcore.engine.flow.nodes import (
    LAST_TURNS,
    ByTurns,
    FinishingTurns,
    Node,
    Phase,
    Repeat,
    Together,
    UntilAllPass,
    needed,
)
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.codec import ActionKind
from boardcore.engine.moves.decision import Decision, Sealed
from boardcore.engine.moves.events import CORE_EVENTS, Event
from boardcore.engine.schema.copying import check_message
from boardcore.engine.schema.game_schema import Schema
from boardcore.errors import RulesError
from boardcore.support import reject_generators
from boardcore.support.messages import kebab, quoted

_EAGER_RULES = ("prompt", "asks", "apply", "why_not", "complete", "resolve", "allows", "pay")


def _is_decision(step: object) -> bool:
    return isinstance(step, Decision) or (isinstance(step, type) and issubclass(step, Decision))


def _instance(step: Any) -> Decision:
    if not _is_decision(step):
        raise RulesError(f"{quoted(step)} is not a Decision")
    if isinstance(step, Decision):
        return step
    try:
        decision: Decision = step()
    except TypeError as error:
        raise RulesError(f"{step.__name__} needs its fields filled in here: {error}") from None
    return decision


class Program:
    """A flow tree with a path for each step, and the game's decisions, events and effects."""

    def __init__(self, game: Any, schema: Schema) -> None:
        self._schema, self._layout = schema, schema.layout
        self._everywhere = tuple(map(_instance, game.free_everywhere))
        self.askings: dict[type[Decision], Asking] = {}
        self.actions: dict[str, ActionKind] = {}
        """By tag."""
        self.events: dict[str, type[Event]] = {_tag(event): event for event in CORE_EVENTS}
        self.effects: dict[Effect | str, Site] = {}
        """By the object, and by name."""
        self.sites: dict[str, Site] = {}
        """By path. An effect's begins with its name after an @."""
        self.nodes: dict[str, Node] = {}
        """As they were written, by path."""
        self.misfits: dict[object, str] = {}
        """Why each of some things in the game's modules cannot be this game's."""
        flow = game.flow()
        steps = list(flow) if isinstance(flow, list | tuple | Iterator) else [flow]
        self.root = self._site(Node(*steps), "", "", seated=False)
        for cls in game.follow_ups:
            if not (isinstance(cls, type) and issubclass(cls, Decision)):
                raise RulesError(f"follow_ups lists {quoted(cls)}, which is no Decision class")
        for listed in (*game.follow_ups, *game.events):
            self._add(listed)
        discovery = Discovery(game, [*steps, *_added_by(game.expansions)])
        for each in discovery.found:
            # A rule that uses a misfit is told why it is one. But a trigger is never asked for.
            if each in discovery.held or (isinstance(each, When) and not discovery.has_neighbours):
                self._add(each)
            else:
                self._add_if_it_fits(each)
        whens = [effect for effect in self.effects if isinstance(effect, When)]
        self.triggers = Triggers(sorted(whens, key=lambda when: when.name), self._layout)
        self._functions, self._queued = discovery.functions(), dict[object, Site]()
        self._names = {function: name for name, function in self._functions.items() if function}

    def _add(self, found: Any) -> None:
        if isinstance(found, Effect):
            self._add_effect(found)
        elif issubclass(found, Decision):
            self._asking(found)
        else:
            check_message(found)
            if self.events.setdefault(_tag(found), found) is not found:
                raise RulesError("two event classes have the same name; the core's count too")

    def _add_if_it_fits(self, found: Any) -> None:
        tables = self.askings, self.actions, self.effects, self.sites, self.nodes
        sizes = list(map(len, tables))
        try:
            self._add(found)
        except Exception as error:  # it may read anything of the game that it was written for
            self.misfits[found] = self.misfits[getattr(found, "name", found)] = str(error)
            for table, size in zip(tables, sizes, strict=True):
                while len(table) > size:
                    table.popitem()

    def unknown(self, thing: object, what: str, remedy: str) -> RulesError:
        """The error for a rule that uses a decision, an event or an effect which the game lacks."""
        if thing in self.misfits:
            return RulesError(f"the {what} was left out of this game: {self.misfits[thing]}")
        return RulesError(f"unknown {what}: {remedy}")

    def _add_effect(self, effect: Effect) -> None:
        if other := self.effects.get(effect.name):
            raise RulesError(
                f"two effects are both named {effect.name!r} "
                f"({other.step._declared_at}, {effect._declared_at})"
            )
        if isinstance(effect, When):
            Triggers([effect], self._layout)
        site = self._site(effect, f"@{effect.name}", effect.name, seated=True)
        self.effects[effect] = self.effects[effect.name] = site

    def queued(self, function: Any) -> Site:
        """The site that holds a function while it waits for `t.then` to call it."""
        if function not in self._queued:
            if isinstance(function, Node):
                raise RulesError(
                    f"t.then cannot queue a {type(function).__name__} ({function._declared_at}), "
                    "since no save could name it: put it in an Effect"
                )
            if (name := self._names.get(function)) is None:
                name = getattr(function, "__qualname__", quoted(function))
                raise RulesError(
                    f"t.then cannot queue {name}, since no save could name it: give a function "
                    "with a name of its own, a Decision, or an Effect that was made at load"
                )
            path = f"@@{name}"
            call = self._call(function, path, name, seated=True)
            node, code = Node(function), function.__code__
            node._declared_at = f"{code.co_filename}:{code.co_firstlineno}"
            self._queued[function] = Site(
                "group", path, name, node, children=(call,), fleeting=True
            )
        return self._queued[function]

    def site(self, path: str) -> Site | None:
        function = self._functions.get(path[2:]) if path.startswith("@@") else None
        return self.sites.get(path) if function is None else self.queued(function)

    def _asking(self, cls: type[Decision]) -> Asking:
        if cls not in self.askings:
            check_message(cls)
            if _tag(cls) in map(_tag, self.askings):
                raise RulesError(f"two decision classes are both named {_tag(cls)!r}")
            free = tuple(map(_instance, cls.free))
            taken = {*_offered(cls), *(a for extra in free for a in _offered(type(extra)))}
            free += tuple(e for e in self._everywhere if taken.isdisjoint(_offered(type(e))))
            self.askings[cls] = asking = _asking(cls, free)
            for action in asking.handlers:
                self._add_action(action)
        return self.askings[cls]

    def _add_action(self, cls: type[Action]) -> None:
        if _tag(cls) not in self.actions:
            self.actions[_tag(cls)] = ActionKind(cls, self._schema.values_of, self._schema.game)
        elif self.actions[_tag(cls)].cls is not cls:
            raise RulesError(
                f"two action classes are both named {_tag(cls)!r}: "
                "rename one, or give a Pick another action="
            )

    def _site(self, step: Any, path: str, name: str, seated: bool) -> Site:
        if isinstance(step, Together):
            if isinstance(asked := step.steps[0], Node):
                self.nodes[path] = asked
                asked = asked._for_all(path, self._layout)
            decision = _instance(asked)
            asking = self._asking(type(decision))
            if decision.free:
                raise RulesError(f"{path}: a simultaneous decision cannot have free actions")
            if asking.free:
                asking = _asking(type(decision), ())
            site = Site("all", path, name, decision, asking=asking, order=step.order)
        elif isinstance(step, Node):
            self.nodes[path] = step
            node = step._bound(path, self._layout)
            site = self._group(node, path, name, seated or step.sets_seat)
        elif _is_decision(step):
            _need_seat(path, seated)
            decision = _instance(step)
            site = Site("ask", path, name, decision, asking=self._asking(type(decision)))
        else:
            site = self._call(step, path, name, seated)
        self.sites[path] = site
        return site

    def _call(self, step: Any, path: str, name: str, seated: bool) -> Site:
        if not callable(step) or isinstance(step, type):
            raise RulesError(
                f"{path} is {quoted(step)}: a step is a node, a Decision or a function"
                + ", so put * before a list" * isinstance(step, list | tuple)
            )
        reject_generators.check_function(step, path)
        if needed(step) not in (1, 2):
            raise RulesError(f"{path} must take (t) or (t, seat)")
        if needed(step) == 2:
            _need_seat(path, seated)
        return Site("call with seat" if needed(step) == 2 else "call", path, name, step)

    def _group(self, node: Node, path: str, name: str, seated: bool) -> Site:
        if not node.steps:
            raise RulesError(f"{path or 'the flow'} has no steps ({node._declared_at})")
        reject_generators.check_methods(node, ("again", "condition", "until"), path)
        children = []
        taken: Counter[str] = Counter()
        for step in node.steps:
            child = _name_of(step)
            taken[child] += 1
            if taken[child] > 1:
                child += f"#{taken[child]}"
            children.append(self._site(step, f"{path}/{child}".lstrip("/"), child, seated))
        return Site(
            "group",
            path,
            name,
            node,
            children=tuple(children),
            sets_seat=node.sets_seat,
            **_shortcut(node),
            title=node.name if isinstance(node, Phase | Repeat) else None,
            title_once_noted=LAST_TURNS if isinstance(node, FinishingTurns) else None,
            counted=isinstance(node, Repeat),
            effect=isinstance(node, Effect),
            drops_passers=isinstance(node, UntilAllPass),
        )


def _tag(cls: Any) -> str:
    return str(cls.__struct_config__.tag)


def _added_by(expansions: Sequence[Any]) -> Iterator[object]:
    for expansion in expansions:
        for stray in (each for each in expansion.effects if not isinstance(each, Effect)):
            raise RulesError(
                f"expansion {expansion.name}: effects= takes each Effect and When, "
                f"not a {type(stray).__name__}"
            )
        yield from (expansion.rules, expansion.effects)


def _offered(cls: type[Decision]) -> Sequence[type[Action]]:
    name = f"{cls.__module__}.{cls.__name__}"
    reject_generators.check_methods(cls, _EAGER_RULES, cls.__name__)
    if not isinstance(cls.actions, tuple | list) or not cls.actions:
        raise RulesError(f"{name} must list what it offers, as in `actions = (Mark,)`")
    for action in cls.actions:
        if not (isinstance(action, type) and issubclass(action, Action)):
            raise RulesError(f"{name}.actions lists {quoted(action)}, not an Action class")
    return cls.actions


def _asking(cls: type[Decision], free: tuple[Decision, ...]) -> Asking:
    name = f"{cls.__module__}.{cls.__name__}"
    if any(isinstance(extra, Sealed) for extra in free):
        raise RulesError(f"{name}: free actions are public, so they cannot be Sealed")
    if cls.plays_itself is True and issubclass(cls, Sealed):
        raise RulesError(f"{name}: a sealed answer cannot play itself")
    handlers: dict[type[Action], Decision | None] = {}
    for extra in (None, *free):
        for action in _offered(cls if extra is None else type(extra)):
            if action in handlers:
                raise RulesError(f"{name} and its free decisions offer {action.__name__} twice")
            handlers[action] = extra
    return Asking(cls, issubclass(cls, Sealed), cls.asks is not Decision.asks, handlers, free)


def _shortcut(node: Node) -> dict[str, Any]:
    """What lets the runner do a built-in `again` itself, without calling it."""
    if isinstance(node, ByTurns) and type(node).again is ByTurns.again:
        return {"rotation": node._rotation, "order": node.order, "until": node.until}
    return {"rotation": "once"} if type(node).again is Node.again else {}


def _name_of(step: Any) -> str:
    if isinstance(step, Together) and step.name == "together":
        step = step.steps[0]
    if isinstance(step, Node):
        return step.name
    if _is_decision(step):
        return str(step.__struct_config__.tag).partition("_:")[0]
    return kebab(getattr(step, "__name__", type(step).__name__).strip("<>"))


def _need_seat(path: str, seated: bool) -> None:
    if not seated:
        raise RulesError(
            f"{path} is for one seat, but nothing says whose turn it is: "
            "put it inside EachPlayer, Turns, UntilAllPass or Window"
        )
