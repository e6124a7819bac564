"""The rules of one loaded game that wait: their names, and a point for each of their waits."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum
from inspect import CO_VARARGS, CO_VARKEYWORDS, getattr_static
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any

from msgspec import Struct

from boardcore.engine.drafting.pick import KEYWORDS
from boardcore.engine.flow.turn_order import TurnOrder
from boardcore.engine.moves.action import Done, Pass
from boardcore.engine.play.table import Table
from boardcore.engine.program.discovery import Discovery
from boardcore.engine.schema.game_schema import Schema
from boardcore.engine.waiting.forgotten import refuse_forgotten
from boardcore.engine.waiting.functions import Functions
from boardcore.engine.waiting.lowering import local_name
from boardcore.engine.waiting.outline import outline_of
from boardcore.engine.waiting.pauses import Holdables, Point
from boardcore.engine.waiting.source import codes_in, definition, is_async, lines_of, place
from boardcore.engine.waiting.syntax import TABLE, named_by
from boardcore.errors import RulesError

_OF_A_TABLE = {name for name in dir(Table) if not name.startswith("_")}
_CHECKED: dict[int, CodeType] = {}
"""By id, the code in which no `await` has been forgotten."""


class Rule:
    """One `async def`."""

    def __init__(self, code: CodeType, home: FunctionType, name: str) -> None:
        self.outline, self.name = outline_of(code, home), name
        self.start = Point(self, None, self.outline.parameters)
        self.points = {stop.label: Point(self, stop, stop.held) for stop in self.outline.stops}
        self._functions = Functions(self.outline, list(self.points.values()))
        self._keywords: dict[tuple[Point, str], Callable[..., Any] | None] = {}

    def compile(self, point: Point) -> Callable[..., Any]:
        functions = self._functions
        point.function = functions.resume(point.stop) if point.stop else functions.start()
        return point.function

    def arguments(self, point: Point) -> Callable[..., Any]:
        """What gives a question's options or, for a pick, the values of its keywords."""
        if point.arguments is None:
            assert point.stop is not None
            call = call_at(point)
            parts = call.args[1:]
            if point.stop.wait.question == "pick":
                given = keywords_at(point)
                parts = [
                    given.get(name) or ast.copy_location(ast.Constant(default), call)
                    for name, default in KEYWORDS.items()
                ]
            value = ast.copy_location(ast.Tuple(parts, ast.Load()), call)
            point.arguments = self._functions.value(point.stop, "", value)
        return point.arguments

    def keyword(self, point: Point, name: str) -> Callable[..., Any] | None:
        if (point, name) not in self._keywords:
            assert point.stop is not None
            value = keywords_at(point).get(name)
            self._keywords[point, name] = (
                self._functions.value(point.stop, name, value) if value else None
            )
        return self._keywords[point, name]

    def place(self, point: Point) -> str:
        return place(self.outline.code, point.stop and point.stop.wait)

    def cannot_hold(self, point: Point, name: str, what: str, advice: str) -> str:
        when = "across this wait" if point.stop else "while it waits to start"
        refusal = f"{self.name} cannot hold `{local_name(name)}` {when}, as it has {what}"
        return f"{self.place(point)}: {refusal}: {advice}"


def call_at(point: Point) -> ast.Call:
    assert point.stop is not None and isinstance(point.stop.wait.value, ast.Call)
    return point.stop.wait.value


def keywords_at(point: Point) -> dict[str | None, ast.expr]:
    call = call_at(point)
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    is_pick = point.stop is not None and point.stop.wait.question == "pick"
    return {"source": call.args[1], **given} if is_pick and call.args[1:] else given


class Rules:
    def __init__(self, game: Any, discovery: Discovery, schema: Schema) -> None:
        self._game, self._discovery = game, discovery
        self.by_name: dict[str, Rule] = {}
        self.starts: dict[int, Point] = {}
        """By the id of a rule's code."""
        self.direct: dict[FunctionType, Point] = {}
        """By function, for those whose arguments are just the table and some others, in order."""
        self.misfits: dict[int, str] = {}
        """By the id of its code, why an `async def` cannot be one of this game's rules."""
        self.holding = Holdables(discovery.components(), _classes(discovery, schema))

    def candidates(self) -> Iterator[tuple[CodeType, FunctionType, str]]:
        """Each `async def` that takes a table, with the function that has it, and its name."""
        found = {
            id(code): (code, function)
            for function in self._discovery.functions
            for code in codes_in(function.__code__)
            if is_rule(code)
        }
        times = Counter(code.co_qualname for code, _ in found.values())
        for code, function in found.values():
            name = code.co_qualname.replace(".<locals>", "")
            if times[code.co_qualname] > 1:
                name = f"{PurePath(code.co_filename).stem}.{name}"
            alike = sum(other.partition("#")[0] == name for other in self.by_name)
            yield code, function, f"{name}#{alike + 1}" if alike else name

    def add(self, rule: Rule, home: FunctionType) -> None:
        code = rule.outline.code
        self.by_name[rule.name], self.starts[id(code)] = rule, rule.start
        is_plain = not (code.co_flags & (CO_VARARGS | CO_VARKEYWORDS) or code.co_kwonlyargcount)
        if (
            home.__code__ is code
            and is_plain
            and code.co_varnames[0] == TABLE
            and not code.co_freevars
        ):
            self.direct[home] = rule.start

    def check_awaits(self, code: CodeType, home: FunctionType) -> None:
        """Only a function that names a rule or a question needs to be read."""
        scope, own = home.__globals__, {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        if id(code) in _CHECKED or code.co_name.startswith("<") or TABLE not in own:
            return
        homes = [scope, *(vars(v) for name in code.co_names if _has_names(v := scope.get(name)))]
        cls = _class_of(code, scope) or type(self._game)

        def names_a_rule(node: ast.expr) -> bool:
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
                return _is_rule_function(getattr_static(cls, node.attr, None))
            return _is_rule_function(named_by(node, scope, own))

        named = [each.get(name) for name in code.co_names for each in homes]
        named += [getattr_static(cls, name, None) for name in code.co_names]
        if is_async(code):
            refuse_forgotten(code, outline_of(code, home).tree, names_a_rule)
        elif any(map(_is_rule_function, named)) and (lines := lines_of(home)):
            refuse_forgotten(code, definition(code, lines), names_a_rule)
        _CHECKED[id(code)] = code

    def unknown(self, code: CodeType) -> RulesError:
        """The error for the call of an `async def` that is none of the game's rules."""
        if id(code) in self.misfits:
            return RulesError(self.misfits[id(code)])
        if not is_rule(code):
            return RulesError(
                f"{place(code)}: {code.co_qualname} is no rule: "
                f"a rule that waits takes the table as an argument named {TABLE}"
            )
        return RulesError(
            f"{place(code)}: {code.co_qualname} was not found when the game loaded: "
            "define it, or import it, at the top of one of the game's modules"
        )


def is_rule(code: CodeType) -> bool:
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return is_async(code) and TABLE in (*arguments, *code.co_freevars)


def uses_the_table(code: CodeType) -> bool:
    """A program may have a coroutine of its own beside its game, with a `t` that is no table."""
    return not _OF_A_TABLE.isdisjoint(code.co_names)


def _is_rule_function(value: object) -> bool:
    return type(value) is FunctionType and is_rule(value.__code__)


def _has_names(value: object) -> bool:
    return issubclass(type(value), type | type(ast))


def _class_of(code: CodeType, scope: dict[str, Any]) -> type | None:
    owner = scope.get(code.co_qualname.partition(".")[0])
    return owner if isinstance(owner, type) else None


def _classes(discovery: Discovery, schema: Schema) -> set[type]:
    """Those whose instances a rule may make and hold, since a save can make them again."""
    found = {TurnOrder, Pass, Done, *discovery.instances(type)}
    found |= {type(member) for member in discovery.instances(Enum)}
    found |= {form.type for form in schema.state.within() if isinstance(form.type, type)}
    return {cls for cls in found if issubclass(cls, Struct | Enum) or hasattr(cls, "_fields")}
