"""Makes each `await` of a rule a statement of its own, and each loop around one a `while`."""

import ast
from types import CodeType
from typing import NoReturn

from boardcore.engine.waiting.source import place
from boardcore.engine.waiting.syntax import (
    TABLE,
    Awaited,
    awaits,
    changed,
    load,
    question_in,
    written,
)
from boardcore.errors import RulesError

_FIRST = "await into a name first, on a line of its own"
_BLOCKS = {
    "Try": "a rule cannot wait inside `try`: catch errors before the wait, or after it",
    "TryStar": "a rule cannot wait inside `try`: catch errors before the wait, or after it",
    "With": "a rule cannot wait inside `with`: end the block before the wait",
    "AsyncWith": "a rule cannot use `async with`: it waits only for players and other rules",
    "AsyncFor": "a rule cannot use `async for`: write a plain `for`, and await inside it",
}
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Lowering:
    """The names that it makes are in angle brackets, so that no author's can clash with them."""

    def __init__(self, code: CodeType) -> None:
        self._code = code
        self.made: list[str] = []

    def refuse(self, node: ast.AST, why: str) -> NoReturn:
        raise RulesError(f"{place(self._code, node)}: {why}")

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in statements for new in self._statement(statement)]

    def _name(self, words: str) -> str:
        alike = sum(name.startswith(f"<{words}>") for name in self.made)
        self.made.append(f"<{words}>{alike + 1}" if alike else f"<{words}>")
        return self.made[-1]

    def _statement(self, node: ast.stmt) -> list[ast.stmt]:
        if not awaits(node):
            return [node]
        before: list[ast.stmt] = []
        match node:
            case ast.If(test, body, orelse):
                test = self._value(test, before)
                node = changed(node, test=test, body=self.block(body), orelse=self.block(orelse))
            case ast.Match():
                node = self._match(node, before)
            case ast.While():
                return self._while(node)
            case ast.For():
                return self._for(node)
            case ast.Expr(ast.Await() as wait):
                self._wait(wait, before, keeps_reply=False)
                return before
            case ast.AugAssign(target) if not isinstance(target, ast.Name):
                self.refuse(
                    node, f"this reads {ast.unparse(target)} before the wait, not after: {_FIRST}"
                )
            case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Return():
                node = changed(node, value=node.value and self._value(node.value, before))
                if awaits(node):
                    self.refuse(node, f"what is assigned to cannot wait: {_FIRST}")
            case _:
                self.refuse(node, _BLOCKS.get(type(node).__name__, f"this cannot wait: {_FIRST}"))
        return [*before, node]

    def _match(self, node: ast.Match, before: list[ast.stmt]) -> ast.Match:
        subject = self._value(node.subject, before)
        for guard in (case.guard for case in node.cases if case.guard and awaits(case.guard)):
            self.refuse(guard, "a case's guard cannot wait: use an `if` inside the case")
        cases = [changed(case, body=self.block(case.body)) for case in node.cases]
        return changed(node, subject=subject, cases=cases)

    def _while(self, node: ast.While) -> list[ast.stmt]:
        if not awaits(node.test):
            return [changed(node, body=self.block(node.body), orelse=self.block(node.orelse))]
        if not node.orelse:
            text = "while True:\n if not TEST: break\n BODY"
            return self.block(written(text, node, TEST=node.test, BODY=node.body))
        text = (
            "BROKE = True\n"
            "while True:\n if not TEST: BROKE = False; break\n BODY\n"
            "if not BROKE: ELSE"
        )
        broke = self._name("broke")
        return self.block(
            written(text, node, TEST=node.test, BODY=node.body, ELSE=node.orelse, BROKE=broke)
        )

    def _for(self, node: ast.For) -> list[ast.stmt]:
        if awaits(node.target):
            self.refuse(node, f"what is assigned to cannot wait: {_FIRST}")
        before: list[ast.stmt] = []
        over, words = self._value(node.iter, before), ast.unparse(node.target)
        *start, loop = written(
            f"ITEMS = {TABLE}._listed(OVER); DONE = 0\n"
            "while DONE < ITEMS.__len__():\n TARGET = ITEMS[DONE]; DONE += 1\n BODY",
            node,
            ITEMS=self._name(f"each {words}"),
            DONE=self._name(f"count of {words}"),
            OVER=over,
            TARGET=node.target,
            BODY=self.block(node.body),
        )
        return [*before, *start, changed(loop, orelse=self.block(node.orelse))]

    def _wait(self, node: ast.Await, before: list[ast.stmt], keeps_reply: bool = True) -> ast.Name:
        if question_in(node.value):
            for inner in ast.walk(node.value):
                if isinstance(inner, ast.Await):
                    self.refuse(inner, f"a question's arguments cannot wait: {_FIRST}")
        value = self._value(node.value, before)
        wait = Awaited(self._name("answer"), value, keeps_reply)
        before.append(wait)
        return load(wait.target, node)

    def _value(self, node: ast.expr, before: list[ast.stmt]) -> ast.expr:
        """An expression with no wait, to follow the statements that this adds to `before`."""
        if not awaits(node):
            return node
        match node:
            case ast.Await():
                return self._wait(node, before)
            case ast.IfExp() | ast.BoolOp():
                return self._choice(node, before)
            case ast.NamedExpr(target, value):
                value = self._value(value, before)
                before += written("NAME = VALUE", node, NAME=target, VALUE=value)
                return load(target.id, node)
            case ast.UnaryOp(_, operand):
                return changed(node, operand=self._value(operand, before))
            case ast.Attribute(value) | ast.Starred(value):
                return changed(node, value=self._value(value, before))
            case ast.BinOp(left, _, right):
                left, right = self._in_order([left, right], before)
                return changed(node, left=left, right=right)
            case ast.Compare(left, _, [right, *more]) if not any(map(awaits, more)):
                left, right = self._in_order([left, right], before)
                return changed(node, left=left, comparators=[right, *more])
            case ast.Subscript(value, index):
                value, index = self._in_order([value, index], before)
                return changed(node, value=value, slice=index)
            case ast.Tuple(entries) | ast.List(entries):
                return changed(node, elts=self._in_order(entries, before))
            case ast.Call():
                return self._call(node, before)
        why = f"this cannot wait: {_FIRST}"
        if isinstance(node, _COMPREHENSIONS):
            why = "a comprehension cannot wait: write a `for` loop"
        raise RulesError(f"{place(self._code, node)}: {why}")

    def _choice(self, node: ast.IfExp | ast.BoolOp, before: list[ast.stmt]) -> ast.expr:
        name = self._name("either")
        if isinstance(node, ast.IfExp):
            text = "if TEST: NAME = ONE\nelse: NAME = OTHER"
            steps = written(text, node, NAME=name, TEST=node.test, ONE=node.body, OTHER=node.orelse)
        else:
            text = "NAME = ONE\nif NAME: REST"
            if isinstance(node.op, ast.Or):
                text = "NAME = ONE\nif not NAME: REST"
            steps = written("NAME = ONE", node, NAME=name, ONE=node.values[-1])
            for value in reversed(node.values[:-1]):
                steps = written(text, node, NAME=name, ONE=value, REST=steps)
        before += self.block(steps)
        return load(name, node)

    def _call(self, node: ast.Call, before: list[ast.stmt]) -> ast.Call:
        # A bound method cannot be held, but its object can.
        method = node.func if isinstance(node.func, ast.Attribute) else None
        given = [each.value for each in node.keywords]
        head, *values = self._in_order(
            [method.value if method else node.func, *node.args, *given], before
        )
        given = values[len(node.args) :]
        return changed(
            node,
            func=changed(method, value=head) if method else head,
            args=values[: len(node.args)],
            keywords=[changed(k, value=v) for k, v in zip(node.keywords, given, strict=True)],
        )

    def _in_order(self, nodes: list[ast.expr], before: list[ast.stmt]) -> list[ast.expr]:
        """What Python evaluates ahead of a wait is evaluated ahead of it here too, and held."""
        values = []
        for number, node in enumerate(nodes):
            value, later = self._value(node, before), nodes[number + 1 :]
            if any(map(awaits, later)) and not _is_constant(value, later):
                if isinstance(value, ast.Starred):
                    self.refuse(node, f"a wait cannot follow a starred value: {_FIRST}")
                name = self._name(ast.unparse(value))
                before += written("NAME = VALUE", node, NAME=name, VALUE=value)
                value = load(name, node)
            values.append(value)
        return values


def _is_constant(node: ast.expr, later: list[ast.expr]) -> bool:
    walruses = [n for each in later for n in ast.walk(each) if isinstance(n, ast.NamedExpr)]
    if isinstance(node, ast.Name):
        return all(each.target.id != node.id for each in walruses)
    return isinstance(node, ast.Constant)


def local_name(name: str) -> str:
    """A held name as an author would know it."""
    return name[1:].rpartition(">")[0] if name.startswith("<") else name
