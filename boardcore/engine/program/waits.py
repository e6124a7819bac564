"""Adds the rules that wait to a game's program, with a decision for each of their questions."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from inspect import iscoroutinefunction
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NoReturn

from boardcore.engine.drafting.pick import awaited_pick
from boardcore.engine.flow.frames import Site
from boardcore.engine.flow.nodes import UntilAllPass, Window
from boardcore.engine.moves.action import Action, Done, Pass
from boardcore.engine.moves.decision import Decision
from boardcore.engine.program.questions import tag_of
from boardcore.engine.program.rules import Rule, call_at, is_rule, keywords_at, uses_the_table
from boardcore.engine.schema.naming import check_labels, zones_named
from boardcore.engine.schema.pools import Layout, Pool
from boardcore.engine.waiting.pauses import Point
from boardcore.engine.waiting.question import wait_class
from boardcore.engine.waiting.source import codes_in, is_async
from boardcore.engine.waiting.syntax import UNKNOWN
from boardcore.engine.waiting.trees import walk
from boardcore.errors import RulesError
from boardcore.language.text import Text

if TYPE_CHECKING:
    from boardcore.engine.program.program import Program


def add_rules(program: "Program") -> None:
    """A faulty rule stops the load, unless it may be another game's, or no rule at all."""
    rules, discovery = program.rules, program.discovery
    candidates = list(rules.candidates())
    needed = _needed(program) if candidates else set()
    for code, home, name in candidates:
        add = partial(_add_rule, program, code, home, name)
        if id(code) in needed or (uses_the_table(code) and not discovery.has_neighbours):
            add()
        elif not program.if_it_fits(code, add):
            rules.misfits[id(code)] = program.misfits[code]
    for home in discovery.functions if candidates else ():
        for code in codes_in(home.__code__):
            if not is_async(code) and (id(code) in needed or not discovery.has_neighbours):
                rules.check_awaits(code, home)
    for step in _steps(program):
        if iscoroutinefunction(step) and id(_unwrapped(step).__code__) not in rules.starts:
            raise rules.unknown(_unwrapped(step).__code__)
    for site in program.sites.values():
        _check_passing(program, site)
    for site in program.sites.values():
        start = rules.direct.get(site.step) if type(site.step) is FunctionType else None
        if start is not None and not site.step.__defaults__:
            site.call_instead(start.function or start.rule.compile(start))
    rules.holding.classes.update(kind.cls for kind in program.actions.values())


def _add_rule(program: "Program", code: CodeType, home: FunctionType, name: str) -> None:
    rule, questions = Rule(code, home, name), program.questions
    program.rules.check_awaits(code, home)
    for point in rule.points.values():
        assert point.stop is not None
        if point.stop.wait.question and not point.stop.eager:
            reader = _WaitReader(point, {*map(tag_of, program.askings)})
            if point.stop.wait.question == "pick":
                point.decision = reader.pick(program.layout)
            else:
                point.decision = reader.ask(program.every_action, questions.everywhere)
            point.asking = reader.checked(partial(questions.add, type(point.decision)))
            if point.asks_all:
                point.asking = questions.without_free(type(point.decision), "")
    program.rules.add(rule, home)


def _steps(program: "Program") -> Iterator[Any]:
    """The functions that the core itself calls as steps."""
    yield from (site.step for site in program.sites.values() if site.kind_name.startswith("call"))
    for cls in program.askings:
        yield from (cls.apply, getattr(cls, "resolve", None))


def _needed(program: "Program") -> set[int]:
    """The ids of the code that the game holds, and of all that this code names."""
    discovery = program.discovery
    functions = [each for each in discovery.functions if id(each) in discovery.held]
    found: set[int] = set()
    for function in functions:  # which grows
        for code in codes_in(function.__code__):
            if id(code) not in found:
                found.add(id(code))
                named = map(function.__globals__.get, code.co_names)
                functions += [f for f in named if type(f) is FunctionType and is_rule(f.__code__)]
    return found


def _unwrapped(step: Any) -> Any:
    while isinstance(step, partial):
        step = step.func
    return step


def _check_passing(program: "Program", site: Site) -> None:
    """To answer `pass` inside a rule is not yet to pass one's turn, which is easily forgotten."""
    if not isinstance(site.step, UntilAllPass | Window):
        return
    steps, rules = list(site.children), []
    for step in steps:  # which grows
        if step.kind_name == "ask":
            return
        if iscoroutinefunction(step.step):
            rules.append(program.rules.starts[id(_unwrapped(step.step).__code__)].rule)
        steps += [] if step.sets_seat else step.children
    nodes = (node for rule in rules for node in walk(rule.outline.tree))
    if rules and not any(isinstance(node, ast.Return) and node.value for node in nodes):
        raise RulesError(
            f"{rules[0].place(rules[0].start)}: nobody could ever pass in {site.path}: "
            f"where the seat passes, {rules[0].name} must `return bc.PASS`"
        )


class _WaitReader:
    """Reads from a question's call all that must be known before play."""

    def __init__(self, point: Point, tags: set[str]) -> None:
        """`tags` are those of the game's decisions so far."""
        assert point.stop is not None
        self._point, self._stop, self._given = point, point.stop, keywords_at(point)
        self._rule: Rule = point.rule
        self._name = self._fixed("name", self._stop.label.partition("#")[0])
        goes_by_name = "name" in self._given and self._name not in tags
        self._tag = self._name if goes_by_name else f"{self._rule.name}:{self._stop.label}"

    def ask(
        self, every_action: Callable[[], list[type[Action]]], everywhere: tuple[Decision, ...]
    ) -> Decision:
        """If the call does not spell its actions out, it may offer any that is not a free one's."""
        options = call_at(self._point).args[1:]
        free = self._fixed("free", ())
        free = tuple(free) if isinstance(free, list | tuple) else (free,)
        actions = self._rule.outline.offered(*options)
        if actions is None:
            extras = () if self._point.asks_all else (*free, *everywhere)
            taken = {action for extra in extras for action in getattr(extra, "actions", ())}
            actions = [action for action in every_action() if action not in taken]
            # A Decision takes no keywords, so with any, these can only be options.
            is_bare = len(options) == 1 and not self._given
            self._point.sees_first = is_bare and not isinstance(
                options[0], ast.Starred | ast.Lambda
            )
        plays_itself = self._fixed("plays_itself", False)
        words = self._name
        if words in ("ask", "ask-all"):
            words = self._rule.outline.code.co_name
        text = self._text(words)
        return wait_class(self._tag, self._name, text, tuple(actions), free, plays_itself)()

    def pick(self, layout: Layout) -> Decision:
        source, action = self._known("source"), self._fixed("action", "pick")
        pool, sealed = self._pool(layout), self._fixed("sealed", False)
        if isinstance(where := self._known("where"), str):
            self.checked(lambda: check_labels([where], [pool]))
        stops: tuple[type[Action], ...] = ()
        if self._given.keys() & {"optional", "where"}:
            stops = (Done,) if sealed else (Pass, Done) if "count" in self._given else (Pass,)
        verb = action if isinstance(action, str) else action.__struct_config__.tag
        return awaited_pick(
            self._tag,
            source if isinstance(source, str) else "",
            ((verb, pool.name) if isinstance(action, str) else action, *stops),
            self._text(f"{verb} from {source}" if isinstance(source, str) else verb),
            sealed,
            self._fixed("plays_itself", False),
            (self._name, "count" in self._given, bool(self._given.keys() & {"rest", "otherwise"})),
        )

    def _pool(self, layout: Layout) -> Pool:
        names = [name for name in map(self._known, ("source", "to", "rest")) if type(name) is str]
        zones = self.checked(lambda: [z for name in names for z in zones_named(layout, name, 0)])
        pools = {zone.pool for zone in zones} or {*layout.pools.values()}
        if not zones and len(pools) != 1:
            self._refuse("spell out the name of one of its zones, so that its pool is known")
        if len(pools) != 1 or (pool := pools.pop()) is None:
            self._refuse("t.pick needs zones of one pool")
        assert isinstance(pool, Pool)
        return pool

    def _text(self, default: str) -> str | None:
        if "text" not in self._given:
            return default.replace("-", " ").replace("_", " ").strip().capitalize()
        return text if isinstance(text := self._known("text"), str) else None

    def _known(self, name: str) -> Any:
        """A keyword's value, if it is a constant, a global, or a tuple or a list of such."""

        def value(node: ast.expr | None) -> Any:
            if isinstance(node, ast.Tuple | ast.List):
                parts = tuple(map(value, node.elts))
                return UNKNOWN if any(part is UNKNOWN for part in parts) else parts
            if isinstance(node, ast.Constant):
                return node.value
            match node:
                case ast.Call(maker, [ast.Constant(str(words))], []) if value(maker) is Text:
                    return Text(words)
            return UNKNOWN if node is None else self._rule.outline.named(node)

        return value(self._given.get(name))

    def _fixed(self, name: str, default: Any) -> Any:
        if name not in self._given:
            return default
        if (value := self._known(name)) is UNKNOWN:
            self._refuse(f"{name}= is read when the game loads: give a constant or a global")
        return value

    def checked(self, check: Callable[[], Any]) -> Any:
        try:
            return check()
        except RulesError as error:
            self._refuse(str(error))

    def _refuse(self, why: str) -> NoReturn:
        raise RulesError(f"{self._rule.place(self._point)}: {why}") from None
