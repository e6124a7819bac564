"""Which locals a rule still needs after each wait. Only those are held, so the rest may be secret.

A name is live at a place if some path from there reads it before setting it. In doubt it is live.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from boardcore.engine.waiting.syntax import Awaited

Names = frozenset[str]
_NONE: Names = frozenset()
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Uses(NamedTuple):
    reads: Names = _NONE
    """Before it sets them itself."""
    sets: Names = _NONE
    """For certain."""

    def then(self, later: "Uses", *, surely: bool = True) -> "Uses":
        sets = self.sets | later.sets if surely else self.sets
        return Uses(self.reads | (later.reads - self.sets), sets)


def uses(*nodes: ast.AST | None) -> Uses:
    """Of some expressions, patterns or simple statements that run one after another."""
    total = Uses()
    for node in filter(None, nodes):
        total = total.then(_uses(node))
    return total


def _uses(node: ast.AST) -> Uses:
    match node:
        case ast.Name(name, ast.Store()):
            return Uses(sets=frozenset([name]))
        case ast.Name(name):
            return Uses(frozenset([name]))
        case ast.Assign(targets, value):
            return uses(value, *targets)
        case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
            return uses(value, target) if value else Uses()
        case ast.AugAssign(ast.Name(name), _, value):
            return Uses(frozenset([name])).then(uses(value))
        case ast.BoolOp(_, [first, *others]):
            return uses(first).then(uses(*others), surely=False)
        case ast.Compare(left, _, [right, *others]):
            return uses(left, right).then(uses(*others), surely=False)
        case ast.IfExp(test, one, other):
            return uses(test).then(Uses(uses(one).reads | uses(other).reads))
        case ast.Dict(keys, values):
            return uses(*[each for pair in zip(keys, values, strict=True) for each in pair])
        case (
            ast.MatchAs(name=str(name))
            | ast.MatchStar(str(name))
            | ast.MatchMapping(rest=str(name))
        ):
            return uses(*ast.iter_child_nodes(node)).then(Uses(sets=frozenset([name])))
        case ast.alias(name, alias):
            return Uses(sets=frozenset([alias or name.partition(".")[0]]))
    if isinstance(node, _COMPREHENSIONS):
        own = uses(*[each.target for each in node.generators]).sets
        return Uses(uses(node.generators[0].iter).reads | (_all_reads(node) - own))
    if isinstance(node, _FUNCTIONS):
        return _function_uses(node)
    if isinstance(node, ast.Assert | ast.Try | ast.TryStar | ast.ClassDef):
        return Uses(_all_reads(node))
    return uses(*ast.iter_child_nodes(node))


def _all_reads(node: ast.AST) -> Names:
    """With no regard to order."""
    reads = _NONE
    for inner in ast.iter_child_nodes(node):
        is_block = isinstance(inner, ast.stmt | ast.excepthandler | ast.match_case)
        is_simple = isinstance(inner, ast.AugAssign | _FUNCTIONS) or not is_block
        reads |= _uses(inner).reads if is_simple else _all_reads(inner)
    return reads


def _function_uses(node: _FUNCTIONS) -> Uses:
    own = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
    if isinstance(node, ast.Lambda):
        return Uses(uses(node.args).reads | (uses(node.body).reads - own))
    reads = uses(node.args, *node.decorator_list, node.returns).reads
    own |= set(_bound(node.body))
    return Uses(reads | (_all_reads(node) - own), frozenset([node.name]))


def _bound(nodes: list[ast.stmt] | Iterator[ast.AST]) -> Iterator[str]:
    """Each name, as often as these statements set it or delete it."""
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias | ast.pattern):
            yield from _uses(node).sets
        elif not isinstance(node, ast.Lambda | _COMPREHENSIONS):
            yield from _bound(ast.iter_child_nodes(node))


def definitions(body: list[ast.stmt], parameters: list[str]) -> dict[str, ast.stmt]:
    """A rule's own helpers, which cannot be held, but can be defined again after a wait."""
    times = Counter([*_bound(body), *parameters])
    found: dict[str, ast.stmt] = {}
    for node in (inner for statement in body for inner in ast.walk(statement)):
        match node:
            case ast.Assign([ast.Name(name)], ast.Lambda(arguments)):
                pass
            case ast.FunctionDef(name, arguments, _, []):
                pass
            case ast.AsyncFunctionDef(name, arguments, _, []):
                pass
            case _:
                continue
        if times[name] == 1 and not (arguments.defaults or any(arguments.kw_defaults)):
            found[name] = node
    return found


class Liveness:
    def __init__(self, helpers: dict[str, ast.stmt], eager: set[ast.expr]) -> None:
        """`eager` has the questions whose arguments are evaluated only once."""
        self._helpers, self._eager = helpers, eager
        self.during: dict[Awaited, Names] = {}

    def block(
        self, body: list[ast.stmt], after: Names, broken: Names = _NONE, again: Names = _NONE
    ) -> Names:
        """What is live before it, given what is after it, after a `break` and at a `continue`."""
        for node in reversed(body):
            after = self._statement(node, after, broken, again)
        return after

    def _before(self, after: Names, *nodes: ast.AST | None) -> Names:
        reads, sets = uses(*nodes)
        # A helper reads the rule's locals when it is called, and not when it is defined.
        pending = list(reads & self._helpers.keys())
        for name in pending:
            more = uses(self._helpers[name]).reads - reads
            reads |= more
            pending += more & self._helpers.keys()
        return reads | (after - sets)

    def _statement(self, node: ast.stmt, after: Names, broken: Names, again: Names) -> Names:
        def inside(body: list[ast.stmt]) -> Names:
            return self.block(body, after, broken, again)

        match node:
            case Awaited():
                after -= {node.target}
                self.during[node] = self._before(after, *self._lazy(node))
                return self._before(after, node.value)
            case ast.If(test, body, orelse):
                return self._before(inside(body) | inside(orelse), test)
            case ast.While(test, body, orelse):
                endless = isinstance(test, ast.Constant) and test.value
                return self._loop(body, after, _NONE if endless else inside(orelse), test, None)
            case ast.For(target, over, body, orelse):
                return self._before(self._loop(body, after, inside(orelse), None, target), over)
            case ast.Match(subject, cases):
                tried = after
                for case in reversed(cases):
                    if _always_matches(case):
                        tried = _NONE
                    tried |= self._before(inside(case.body), case.pattern, case.guard)
                return self._before(tried, subject)
            case ast.With(items, body):  # it may swallow an error, and so skip any statement
                return self._before(inside(body) | after, *items)
            case ast.Try() | ast.TryStar():
                return self._before(after | broken | again, node)
            case ast.Break():
                return broken
            case ast.Continue():
                return again
            case ast.Return() | ast.Raise():
                return self._before(_NONE, node)
        if node in self._helpers.values():
            return after - uses(node).sets
        return self._before(after, node)

    def _lazy(self, wait: Awaited) -> list[ast.AST]:
        if not wait.question or wait.value in self._eager:
            return []
        assert isinstance(wait.value, ast.Call)
        return [*wait.value.args[1:], *wait.value.keywords]

    def _loop(
        self,
        body: list[ast.stmt],
        after: Names,
        ended: Names,
        test: ast.expr | None,
        target: ast.expr | None,
    ) -> Names:
        top = _NONE
        while True:
            lap = self._before(self.block(body, top, after, top), target)
            if (grown := self._before(lap | ended, test)) <= top:
                return top
            top |= grown


def _always_matches(case: ast.match_case) -> bool:
    return isinstance(case.pattern, ast.MatchAs) and not (case.pattern.pattern or case.guard)
