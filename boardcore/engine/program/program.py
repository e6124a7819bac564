"""Checks a game's flow and decisions once, at load, and readies them for the runner."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from boardcore.engine.flow.effects import Effect, Triggers, When
from boardcore.engine.flow.frames import Site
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
from boardcore.engine.flow.trigger_order import ChooseAnEffect
from boardcore.engine.moves.action import Action, Done, Pass
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import CORE_EVENTS, Event
from boardcore.engine.program.discovery import Discovery
from boardcore.engine.program.questions import Questions, instance_of, is_decision, tag_of
from boardcore.engine.program.rules import Rules
from boardcore.engine.program.waits import add_rules
from boardcore.engine.schema.copying import check_message
from boardcore.engine.schema.game_schema import Schema
from boardcore.errors import RulesError
from boardcore.support import reject_generators
from boardcore.support.messages import kebab, quoted


class Program:
    """A flow tree with a path for each step, and the game's decisions, events and effects."""

    def __init__(self, game: Any, schema: Schema) -> None:
        self.layout = schema.layout
        self.questions = Questions(game, schema)
        self.askings, self.actions = self.questions.askings, self.questions.actions
        self.events: dict[str, type[Event]] = {tag_of(event): event for event in CORE_EVENTS}
        self.effects: dict[Effect | str, Site] = {}
        """By the object, and by name."""
        self.sites: dict[str, Site] = {}
        """By path. One that only a rule can start begins with an @."""
        self.nodes: dict[str, Node] = {}
        """As they were written, by path. For a `Together`, that is any `Pick` inside it."""
        self._togethers: dict[str, Node] = {}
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
        roots = {"<flow>": steps, "<expansions>": _added_by(game.expansions)}
        self.discovery = Discovery(game, {**roots, "<zones>": schema.layout.zones})
        self._add_what_was_found(self.discovery)
        if self.triggers.in_any_order:
            game._effects_in_any_order = self.triggers.in_any_order
            self.questions.add(ChooseAnEffect)
        self.rules = Rules(game, self.discovery, schema)
        self.every_action = cache(self._every_action)
        add_rules(self)
        self._queued: dict[object, Site] = {}
        self._by_name = self.discovery.function_names()
        nodes = self.nodes | self._togethers
        self._by_name |= {path.lstrip("@"): node for path, node in nodes.items() if path}
        self._names = {step: name for name, step in reversed(self._by_name.items())}

    def _add_what_was_found(self, discovery: Discovery) -> None:
        decisions = [cls for cls in discovery.subclasses(Decision) if cls.actions]
        for each in (*decisions, *discovery.subclasses(Event)):
            self.if_it_fits(each, partial(self._add, each))
        for effect in discovery.effects:
            # A rule that uses a misfit is told why it is one. But a trigger is never asked for.
            is_ours = isinstance(effect, When) and not discovery.has_neighbours
            if is_ours or id(effect) in discovery.held:
                self._add(effect)
            else:
                self.if_it_fits(effect, partial(self._add, effect))
        whens = [effect for effect in self.effects if isinstance(effect, When)]
        self.triggers = Triggers(sorted(whens, key=lambda when: when.name), self.layout)
        nodes = discovery.instances(Node)
        placed = {*self.nodes.values(), *discovery.instances(Effect)}
        placed |= {step for node in nodes for step in node.steps if isinstance(step, Node)}
        for node in (node for node in nodes if node not in placed):
            path = f"@{discovery.name_of(node)}"
            self.if_it_fits(node, partial(self._site, node, path, node.name, seated=True))

    def _add(self, found: Any) -> None:
        if isinstance(found, Effect):
            self._add_effect(found)
        elif issubclass(found, Decision):
            self.questions.add(found)
        else:
            check_message(found)
            if self.events.setdefault(tag_of(found), found) is not found:
                raise RulesError("two event classes have the same name; the core's count too")

    def if_it_fits(self, found: Any, add: Callable[[], object]) -> bool:
        tables: list[dict[Any, Any]] = [self.askings, self.actions]
        tables += self.effects, self.sites, self.nodes, self._togethers
        sizes = list(map(len, tables))
        try:
            add()
        except Exception as error:  # it may read anything of the game that it was written for
            self.misfits[found] = self.misfits[getattr(found, "name", found)] = str(error)
            for table, size in zip(tables, sizes, strict=True):
                while len(table) > size:
                    table.popitem()
            return False
        return True

    def _every_action(self) -> list[type[Action]]:
        """Those of the game's modules, for a wait whose call does not say which it offers."""
        found: list[type[Action]] = []
        for cls in (*self.discovery.subclasses(Action), Pass, Done):
            add = partial(self.questions.add_action, cls)
            if self.discovery.has_neighbours or cls.__subclasses__():
                found += [cls] if self.if_it_fits(cls, add) else []
            else:
                add()
                found.append(cls)
        return sorted(found, key=tag_of)

    def unknown(self, thing: object, what: str, remedy: str) -> RulesError:
        """The error for a rule that uses a decision, an event or an effect which the game lacks."""
        if thing in self.misfits:
            return RulesError(f"the {what} was left out of this game: {self.misfits[thing]}")
        return RulesError(f"unknown {what}: {remedy}")

    def stray(self, decision: type[Decision], action: type[Action]) -> RulesError:
        """The error for a question that has offered an action which it cannot take."""
        offers = f"{decision.__name__} offers a {action.__name__}"
        if not hasattr(decision, "_worded"):
            return RulesError(f"{offers}, which its `actions` does not list")
        why = self.misfits.get(action, "define it at the top of one of the game's modules")
        return RulesError(f"{offers}, which is no action of this game: {why}")

    def _add_effect(self, effect: Effect) -> None:
        if other := self.effects.get(effect.name):
            raise RulesError(
                f"two effects are both named {effect.name!r} "
                f"({other.step._declared_at}, {effect._declared_at})"
            )
        if isinstance(effect, When):
            Triggers([effect], self.layout)
        site = self._site(effect, f"@{effect.name}", effect.name, seated=True)
        self.effects[effect] = self.effects[effect.name] = site

    def queued(self, step: Any) -> Site:
        """The site that holds a function or a node which a rule has queued."""
        if step not in self._queued:
            if (name := self._names.get(step)) is None:
                raise self._unnamed(step)
            path, node = f"@@{name}", Node(step)
            if isinstance(step, Node):
                inner = self.sites.get(name) or self.sites[f"@{name}"]
                node._declared_at = step._declared_at
            else:
                inner = self._call(step, path, name, seated=True)
                node._declared_at = f"{step.__code__.co_filename}:{step.__code__.co_firstlineno}"
            self._queued[step] = Site(
                "group",
                path,
                name,
                node,
                children=(inner,),
                rotation="once",
                fleeting=not isinstance(step, Node),
            )
        return self._queued[step]

    def _unnamed(self, step: Any) -> RulesError:
        if step in self.misfits:
            return self.unknown(step, type(step).__name__, "")
        if isinstance(step, Node):
            return RulesError(
                f"cannot queue this {type(step).__name__} ({step._declared_at}), since no save "
                "could name it: make it once, and keep it in the game or in one of its modules"
            )
        return RulesError(
            f"cannot queue {getattr(step, '__qualname__', quoted(step))}, since no save could "
            "name it: give a step that was made when the game loaded, or the call of an `async def`"
        )

    def site(self, path: str) -> Site | None:
        step = self._by_name.get(path[2:]) if path.startswith("@@") else None
        return self.sites.get(path) if step is None else self.queued(step)

    def _site(self, step: Any, path: str, name: str, seated: bool) -> Site:
        if isinstance(step, Together):
            self._togethers[path] = step
            if isinstance(asked := step.steps[0], Node):
                self.nodes[path] = asked
                asked = asked._for_all(path, self.layout)
            decision = instance_of(asked)
            self.questions.add(type(decision))
            asking = self.questions.without_free(type(decision), f"{path}: ")
            site = Site("all", path, name, decision, asking=asking, order=step.order)
        elif isinstance(step, Node):
            self.nodes[path] = step
            node = step._bound(path, self.layout)
            site = self._group(node, path, name, seated or step.sets_seat)
        elif is_decision(step):
            _need_seat(path, seated)
            decision = instance_of(step)
            site = Site("ask", path, name, decision, asking=self.questions.add(type(decision)))
        else:
            site = self._call(step, path, name, seated)
        self.sites[path] = site
        return site

    def _call(self, step: Any, path: str, name: str, seated: bool) -> Site:
        if not callable(step) or isinstance(step, type):
            raise RulesError(
                f"{path} is {quoted(step)}: a step is a node, a Decision or a function"
                + (", so put * before a list" if isinstance(step, list | tuple) else "")
            )
        reject_generators.check_step(step, path)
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


def _added_by(expansions: Sequence[Any]) -> dict[str, object]:
    for expansion in expansions:
        for stray in (each for each in expansion.effects if not isinstance(each, Effect)):
            raise RulesError(
                f"expansion {expansion.name}: effects= takes each Effect and When, "
                f"not a {type(stray).__name__}"
            )
    return {each.name: (each.rules, each.effects) for each in expansions}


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
    if is_decision(step):
        return str(step.__struct_config__.tag).partition("_:")[0]
    return kebab(getattr(step, "__name__", type(step).__name__).strip("<>"))


def _need_seat(path: str, seated: bool) -> None:
    if not seated:
        raise RulesError(
            f"{path} is for one seat, but nothing says whose turn it is: "
            "put it inside EachPlayer, Turns, UntilAllPass or Window"
        )
