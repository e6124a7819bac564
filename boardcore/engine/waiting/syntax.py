"""Small helpers for reading and building syntax trees."""

import ast
from collections.abc import Mapping, Sequence
from copy import copy
from inspect import getattr_static
from types import ModuleType
from typing import Any, TypeGuard, TypeVar

_N = TypeVar("_N", bound=ast.AST)

TABLE = "t"
"""What a rule that waits must call its table."""
QUESTIONS = ("ask", "ask_all", "pick")
"""The methods of the table whose arguments are evaluated afresh."""
UNKNOWN: Any = object()


class Awaited(ast.stmt):
    """`target = await value`: the only form of `await` that is left after lowering."""

    def __init__(self, target: str, value: ast.expr, keeps_reply: bool) -> None:
        self.target, self.value, self.keeps_reply = target, value, keeps_reply
        self.question = question_in(value)
        ast.copy_location(self, value)


def question_in(node: ast.AST) -> str | None:
    """For a call such as `t.ask(...)`, the name of the method."""
    match node:
        case ast.Call(func=ast.Attribute(ast.Name(owner), method)):
            return method if owner == TABLE and method in QUESTIONS else None
    return None


def awaits(node: ast.AST) -> bool:
    """Whether it waits. A nested `async def` is another rule."""
    if isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith | Awaited):
        return True
    if isinstance(node, ast.comprehension) and node.is_async:
        return True
    return not isinstance(node, ast.AsyncFunctionDef) and any(
        map(awaits, ast.iter_child_nodes(node))
    )


def blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The lists of statements directly inside one that can hold a wait."""
    if isinstance(statement, ast.Match):
        return [case.body for case in statement.cases]
    if isinstance(statement, ast.If | ast.While | ast.For):
        return [statement.body, statement.orelse]
    return []


def changed(node: _N, **fields: Any) -> _N:
    twin = copy(node)
    vars(twin).update(fields)
    return twin


def load(name: str, at: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name(name, ast.Load()), at)


def store(name: str, at: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name(name, ast.Store()), at)


def written(text: str, at: ast.AST, **holes: ast.expr | str | Sequence[ast.stmt]) -> list[ast.stmt]:
    """Statements that seem to stand at `at`. A hole is a name, an expression or some statements."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            hole = holes.get(node.id, node)
            return changed(node, id=hole) if isinstance(hole, str) else hole

        def visit_Expr(self, node: ast.Expr) -> Any:
            filled = self.visit(node.value)
            return changed(node, value=filled) if isinstance(filled, ast.expr) else list(filled)

    tree = ast.parse(text)
    for node in ast.walk(tree):
        if "lineno" in node._attributes:
            ast.copy_location(node, at)
            node.end_lineno, node.end_col_offset = _end_of_first_line(at)  # type: ignore[attr-defined]
    statements: list[ast.stmt] = Filler().visit(tree).body
    return statements


def _end_of_first_line(node: Any) -> tuple[int, int]:
    return node.lineno, node.end_col_offset if node.end_lineno == node.lineno else node.col_offset


def named_by(node: ast.AST, scope: Mapping[str, Any], own: set[str]) -> Any:
    """What a global such as `Bid` or `bc.PASS` stands for, or else `UNKNOWN`. Nothing is run."""
    if isinstance(node, ast.Name) and node.id not in own:
        return scope.get(node.id, UNKNOWN)
    if isinstance(node, ast.Attribute):
        owner = named_by(node.value, scope, own)
        if issubclass(type(owner), ModuleType | type):
            return getattr_static(owner, node.attr, UNKNOWN)
    return UNKNOWN


def is_subclass(value: object, base: type) -> TypeGuard[type[Any]]:
    return issubclass(type(value), type) and issubclass(value, base)  # type: ignore[arg-type]
