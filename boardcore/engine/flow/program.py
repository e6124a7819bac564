"""Checks a game's flow and decisions once, at load, and readies them for the runner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from boardcore.engine.flow.effects import Effect, Triggers, When
from boardcore.engine.flow.frames import Asking, Site
from boardcore.engine.flow.handling import note_handled_zones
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
from boardcore.engine.flow.reach import search
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision, Sealed
from boardcore.engine.state.annotations import copier_for
from boardcore.engine.state.pools import Layout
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
    """A flow tree with a path for each step, and every decision, event and effect in reach."""

    def __init__(self, game: Any, layout: Layout) -> None:
        self._layout = layout
        self._everywhere = tuple(map(_instance, game.free_everywhere))
        self.askings: dict[type[Decision], Asking] = {}
        self.sites: dict[str, Site] = {}
        """By path. An effect's begins with its name after an @."""
        self.nodes: dict[str, Node] = {}
        """As they were written, by path."""
        self.last_turns: dict[Site, Site] = {}
        """Where each `Turns(finish=...)` plays its last turns."""
        flow = game.flow()
        steps = list(flow) if isinstance(flow, list | tuple | Iterator) else [flow]
        self.root = self._site(Node(*steps), "", "", seated=False)
        for cls in game.follow_ups:
            if not (isinstance(cls, type) and issubclass(cls, Decision)):
                raise RulesError(f"follow_ups lists {quoted(cls)}, which is no Decision class")
            self._asking(cls)
        self._own = set(self.askings)
        found = search(game, [*steps, *game.follow_ups, *self._everywhere])
        note_handled_zones(layout, found.rules)
        self.events = tuple(dict.fromkeys([*game.events, *found.events]))
        self.effects: dict[Effect | str, Site] = {}
        """By the object, and by name."""
        for effect in found.effects:
            self._add_effect(effect)
        for cls in found.decisions:
            self._asking(cls)
        self.triggers = Triggers([e for e in found.effects if isinstance(e, When)], layout)
        self._functions, self._queued = found.functions, dict[object, Site]()
        tags = Counter(cls.__struct_config__.tag for cls in self.askings)
        if tags and (top := tags.most_common(1)[0])[1] > 1:
            raise RulesError(f"two decision classes are both named {top[0]!r}")

    def _add_effect(self, effect: Effect) -> None:
        if other := self.effects.get(effect.name):
            raise RulesError(
                f"two effects are both named {effect.name!r} "
                f"({other.step._declared_at}, {effect._declared_at})"
            )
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
            name = getattr(function, "__qualname__", quoted(function))
            if self._functions.get(name) != function:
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

    @property
    def actions(self) -> list[type[Action]]:
        """In the order of their ids: by tag, but those that only the search has found come last."""
        own = {action for cls in self._own for action in self.askings[cls].handlers}
        every = dict.fromkeys(a for asking in self.askings.values() for a in asking.handlers)
        return sorted(every, key=lambda cls: (cls not in own, str(cls.__struct_config__.tag)))

    def _asking(self, cls: type[Decision]) -> Asking:
        if cls not in self.askings:
            copier_for(cls, f"{cls.__module__}.{cls.__name__}")
            free = tuple(map(_instance, cls.free))
            taken = {*_offered(cls), *(a for extra in free for a in _offered(type(extra)))}
            free += tuple(e for e in self._everywhere if taken.isdisjoint(_offered(type(e))))
            self.askings[cls] = _asking(cls, free)
        return self.askings[cls]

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
            if isinstance(node, FinishingTurns):
                last, steps = f"{path}#last", site.children
                self.last_turns[site] = self.sites[last] = Site(
                    "group", last, name, node, children=steps, sets_seat=True, title=LAST_TURNS
                )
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
            counted=isinstance(node, Repeat),
            effect=isinstance(node, Effect),
            drops_passers=isinstance(node, UntilAllPass),
        )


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
