"""The plain functions that stand for a rule. Each line of them keeps its number in the file.

The function for a wait is the rest of the source from there, with the first lap of each enclosing
loop peeled off. It begins by resuming the rule that it awaited, so that a traceback or a debugger
shows the callers as Python would.
"""

import __future__

import ast
from collections.abc import Callable, Sequence
from types import CellType, CodeType, FunctionType
from typing import Any

from boardcore.engine.waiting.outline import Outline, Stop
from boardcore.engine.waiting.pauses import UNSET, Pause
from boardcore.engine.waiting.source import codes_in
from boardcore.engine.waiting.syntax import TABLE, Awaited, blocks, changed, load, written

_RULE, _INNER, _LAP = "<rule>", "<inner>", "<first lap>"
_HELPERS = {"<Pause>": Pause, "<unset>": UNSET, "<locals>": locals, "<type>": type}


class Functions:
    """Each is compiled when it is first needed. `points` stand for the outline's stops."""

    def __init__(self, outline: Outline, points: Sequence[object]) -> None:
        self._outline = outline
        self._numbers = {stop.wait: number for number, stop in enumerate(outline.stops)}
        self._cells = {**_HELPERS, **{f"<wait {n}>": point for n, point in enumerate(points)}}

    def start(self) -> Callable[..., Any]:
        """Takes the table, and the outline's `parameters`."""
        outline = self._outline
        return self._function(
            None, [TABLE, *outline.parameters], lambda: self._emitted(outline.body)
        )

    def resume(self, stop: Stop) -> Callable[..., Any]:
        """Takes the table, the pause of the rule that it awaited, the reply, and what it held."""

        def body() -> list[ast.stmt]:
            wait = stop.wait
            rest = self._emitted(_rest(self._outline.body, wait) or [])
            if wait.question:
                return [*self._restored(stop), *rest]
            text = f"REPLY = {TABLE}._resume(INNER, REPLY)"
            resumed = written(text, wait, REPLY=wait.target, INNER=_INNER)
            return [*self._restored(stop), *resumed, *self._paused(stop), *rest]

        return self._function(stop.label, [TABLE, _INNER, stop.wait.target, *stop.held], body)

    def value(self, stop: Stop, name: str, value: ast.expr) -> Callable[..., Any]:
        """Evaluates some of a question's arguments. Takes the table, and what the rule holds."""

        def body() -> list[ast.stmt]:
            return [*self._restored(stop), *written("return VALUE", stop.wait, VALUE=value)]

        return self._function((stop.label, name), [TABLE, *stop.held], body)

    def _function(
        self, key: object, parameters: list[str], body: Callable[[], list[ast.stmt]]
    ) -> Callable[..., Any]:
        codes = self._outline.compiled
        if key not in codes:
            codes[key] = self._compiled(parameters, body())
        cells = tuple(CellType(self._cells[name]) for name in codes[key].co_freevars)
        return FunctionType(codes[key], self._outline.scope, closure=cells)

    def _compiled(self, parameters: list[str], body: list[ast.stmt]) -> CodeType:
        original, tree = self._outline.code, self._outline.tree
        outer: Any = written("def outer():\n def inner(): pass", tree)[0]
        inner = outer.body[0]
        inner.name, inner.body = _RULE, body or inner.body
        for node, names in (outer, self._cells), (inner, parameters):
            node.args.args = [ast.copy_location(ast.arg(name), node) for name in names]
        flags = original.co_flags & __future__.annotations.compiler_flag
        module = compile(ast.Module([outer], []), original.co_filename, "exec", flags, True)
        code = next(each for each in codes_in(module) if each.co_name == _RULE)
        return _renamed(code, original)

    def _emitted(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        made: list[ast.stmt] = []
        for node in statements:
            if isinstance(node, Awaited):
                made += self._waiting(self._outline.stops[self._numbers[node]])
            elif isinstance(node, ast.Match):
                cases = [changed(case, body=self._emitted(case.body)) for case in node.cases]
                made.append(changed(node, cases=cases))
            elif blocks(node):
                body, orelse = map(self._emitted, blocks(node))
                made.append(changed(node, body=body, orelse=orelse))
            else:
                made.append(node)
        return made

    def _waiting(self, stop: Stop) -> list[ast.stmt]:
        wait, call = stop.wait, stop.wait.value
        if wait.question:
            assert isinstance(call, ast.Call)
            asked = call.args[1] if stop.eager else ast.copy_location(ast.Constant(None), call)
            text = f"return {TABLE}._put(POINT, WHOM, ASKED, HELD)"
            return written(text, wait, WHOM=call.args[0], ASKED=asked, **self._holding(stop))
        text, holes = f"REPLY = {TABLE}._await(VALUE)", {"VALUE": call}
        if isinstance(call, ast.Call) and not call.keywords:  # this spares making a coroutine
            arguments = ast.copy_location(ast.Tuple(call.args, ast.Load()), call)
            text, holes = (
                f"REPLY = {TABLE}._call(RULE, GIVEN)",
                {"RULE": call.func, "GIVEN": arguments},
            )
        return [*written(text, wait, REPLY=wait.target, **holes), *self._paused(stop)]

    def _paused(self, stop: Stop) -> list[ast.stmt]:
        return written(
            f"if TYPE(REPLY) is PAUSE: return {TABLE}._hold(POINT, REPLY, HELD)",
            stop.wait,
            TYPE="<type>",
            PAUSE="<Pause>",
            REPLY=stop.wait.target,
            **self._holding(stop),
        )

    def _holding(self, stop: Stop) -> dict[str, Any]:
        values: list[ast.expr] = []
        for name in stop.held:
            if name in self._outline.may_be_unset:
                text = f"LOCALS().get({name!r}, UNSET)"
                found: Any = written(text, stop.wait, LOCALS="<locals>", UNSET="<unset>")[0]
                values.append(found.value)
            else:
                values.append(load(name, stop.wait))
        held = ast.copy_location(ast.Tuple(values, ast.Load()), stop.wait)
        return {"POINT": f"<wait {self._numbers[stop.wait]}>", "HELD": held}

    def _restored(self, stop: Stop) -> list[ast.stmt]:
        made = list(stop.helpers)
        for name in sorted(self._outline.may_be_unset.intersection(stop.held)):
            made += written("if NAME is UNSET: del NAME", stop.wait, NAME=name, UNSET="<unset>")
        return made


def _renamed(code: CodeType, original: CodeType) -> CodeType:
    """With the rule's name. A rule that is defined inside it gets back its very own code."""
    nested = {
        (each.co_name, each.co_firstlineno): each
        for each in original.co_consts
        if isinstance(each, CodeType) and not each.co_name.startswith("<")
    }

    def own(constant: object) -> object:
        if isinstance(constant, CodeType):
            twin = nested.get((constant.co_name, constant.co_firstlineno))
            return twin if twin and twin.co_freevars == constant.co_freevars else constant
        return constant

    return code.replace(
        co_name=original.co_name,
        co_qualname=original.co_qualname,
        co_consts=tuple(map(own, code.co_consts)),
    )


def _rest(statements: list[ast.stmt], wait: Awaited) -> list[ast.stmt] | None:
    """What is left to run of these statements after a wait among them; None if it is not there."""
    for number, node in enumerate(statements, 1):
        if node is wait:
            return statements[number:]
        for block in blocks(node):
            if (left := _rest(block, wait)) is not None:
                if isinstance(node, ast.While) and block is node.body:
                    left = _peeled(node, left)
                return [*left, *statements[number:]]
    return None


def _peeled(loop: ast.While, first_lap: list[ast.stmt]) -> list[ast.stmt]:
    """The first lap stays inside the loop, so that its `break` and `continue` still work."""
    start, peeled = written(
        "LAP = True\nwhile LAP or TEST:\n if LAP:\n  LAP = False\n  FIRST\n else:\n  BODY",
        loop,
        LAP=_LAP,
        TEST=loop.test,
        FIRST=first_lap,
        BODY=loop.body,
    )
    return [start, changed(peeled, orelse=loop.orelse)]
