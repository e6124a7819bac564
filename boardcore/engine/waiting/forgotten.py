"""Finds a question or a rule that is called with no `await`, and so would never happen."""

import ast
from collections.abc import Callable, Iterator
from types import CodeType

from boardcore.engine.waiting.source import Definition, is_async, place
from boardcore.engine.waiting.syntax import TABLE, question_in
from boardcore.errors import RulesError

_QUEUEING = ("ask", "then", "run")


def refuse_forgotten(code: CodeType, tree: Definition, is_rule: Callable[[ast.expr], bool]) -> None:
    """A plain function may return the call of a rule, which queues it, or give it to `t.then`."""
    waits = is_async(code)
    for parent, call in _calls(tree):
        if isinstance(parent, ast.Await):
            continue
        name, question = ast.unparse(call.func), question_in(call)
        if question and waits:
            advice = "write `await` before it"
            if question == "ask":
                advice += ", or queue the question with t.then"
        elif question in ("pick", "ask_all"):
            advice = f"make {code.co_name} an `async def`, and write `await` before the call"
        elif is_rule(call.func) and waits and not _is_queued(parent):
            advice = "write `await` before it"
        elif is_rule(call.func) and not waits and not _is_handed_on(parent):
            advice = (
                f"make {code.co_name} an `async def` and await it, "
                f"or queue it with t.then({name}(...))"
            )
        else:
            continue
        raise RulesError(f"{place(code, call)}: {name} is never awaited: {advice}")


def _calls(node: ast.AST) -> Iterator[tuple[ast.AST, ast.Call]]:
    """Each with what uses its value. A nested function has its own turn."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Call):
            yield node, child
        if not isinstance(child, Definition | ast.Lambda):
            for parent, call in _calls(child):
                is_branch = isinstance(parent, ast.IfExp) and call is not parent.test
                yield (node if parent is child and is_branch else parent), call


def _is_queued(parent: ast.AST) -> bool:
    match parent:
        case ast.Call(ast.Attribute(ast.Name(owner), method)):
            return owner == TABLE and method in _QUEUEING
    return False


def _is_handed_on(parent: ast.AST) -> bool:
    return isinstance(parent, ast.Return | ast.Call | ast.List | ast.ListComp | ast.Tuple)
