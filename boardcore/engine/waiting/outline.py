"""A rule as it is understood from its source: its waits, and the locals that each one holds."""

import ast
from collections import Counter
from hashlib import sha256
from types import CodeType, FunctionType
from typing import Any, NamedTuple, get_args

from boardcore.engine.moves.action import Action, Done, Pass
from boardcore.engine.moves.decision import Decision
from boardcore.engine.waiting.liveness import Liveness, definitions
from boardcore.engine.waiting.lowering import Lowering
from boardcore.engine.waiting.source import definition, lines_of
from boardcore.engine.waiting.syntax import (
    TABLE,
    Awaited,
    is_subclass,
    load,
    named_by,
    question_in,
)
from boardcore.engine.waiting.trees import walk
from boardcore.support.messages import kebab

_COMMON = ("text", "help", "name", "plays_itself")
_PICKS = ("source", "to", "at", "rest", "where", "count", "until", "optional", "then", "otherwise")
KEYWORDS = {
    "ask": (*_COMMON, "why_not", "free", "only_if"),
    "ask_all": ("text", "help", "name", "why_not"),
    "pick": (*_PICKS, "action", "sealed", *_COMMON),
}


class Stop(NamedTuple):
    """One wait of a rule."""

    wait: Awaited
    label: str
    """Its name in saves: what it asks for or calls, and never a line's number."""
    held: tuple[str, ...]
    helpers: tuple[ast.stmt, ...]
    """The rule's own functions that are needed from here on."""
    eager: bool
    """Whether it plainly asks a `Decision`, which is made just once."""


class Outline:
    def __init__(self, code: CodeType, home: FunctionType) -> None:
        """`home` is the function itself, or the one that defines it."""
        self.code, self.scope = code, home.__globals__
        self.compiled: dict[object, CodeType] = {}
        """The code of the functions that stand for it, as far as they have been needed."""
        self.tree = definition(code, lines_of(home))
        self._nodes = walk(self.tree)
        self._questions = [
            node.value
            for node in self._nodes
            if isinstance(node, ast.Await)
            and isinstance(node.value, ast.Call)
            and question_in(node.value)
        ]
        arguments = [each.arg for each in walk(self.tree.args) if isinstance(each, ast.arg)]
        given = *code.co_varnames[: len(arguments)], *code.co_freevars
        self.parameters = tuple(name for name in given if name != TABLE)
        """What starts it, besides the table: its arguments, and those of the function around it."""
        lowering = self._lowering = Lowering(code)
        self.own = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._check()
        statements = [self._with_plain_super(each) for each in self.tree.body]
        self.body = lowering.block(statements)
        self.own |= set(lowering.made)

        helpers = definitions(statements, [*given])
        eager: set[ast.expr] = {call for call in self._questions if self._asks_a_decision(call)}
        liveness = Liveness(helpers, eager)
        live = liveness.block(self.body, frozenset())
        self.may_be_unset = (self.own & live) - {*given} | self._deleted()
        self.stops = self._stops(liveness, helpers, eager)
        waits = [(stop.label, stop.held) for stop in self.stops]
        self.digest = sha256(repr([self.parameters, waits]).encode()).hexdigest()[:8]

    def named(self, node: ast.AST) -> Any:
        return named_by(node, self.scope, self.own)

    def offered(self, *nodes: ast.expr) -> list[type[Action]] | None:
        """The classes of action in some options, if the source or annotations spell all out."""
        found: dict[type[Action], None] = {}
        for node in nodes:
            if (classes := self._offered(node)) is None:
                return None
            found |= dict.fromkeys(classes)
        return list(found)

    def _offered(self, node: ast.expr) -> list[type[Action]] | None:
        match node:
            case ast.Starred(inner) | ast.ListComp(inner) | ast.GeneratorExp(inner):
                return self.offered(inner)
            case ast.Lambda(_, inner):
                return self.offered(inner)
            case ast.List(parts) | ast.Tuple(parts) | ast.BoolOp(ast.Or(), parts):
                return self.offered(*parts)
            case ast.IfExp(_, one, other):
                return self.offered(one, other)
            case ast.Call(ast.Attribute(maker, "each")) | ast.Call(maker):
                if type(named := self.named(maker)) is FunctionType:
                    return _actions_in(_returned_by(named))
                return [named] if is_subclass(named, Action) else None
        return [cls] if issubclass(cls := type(self.named(node)), Action) else None

    def _check(self) -> None:
        for node in self._nodes:
            if type(node) in (ast.Global, ast.Nonlocal):
                word = type(node).__name__.lower()
                self._lowering.refuse(
                    node, f"a rule that waits cannot use `{word}`: keep the value in the state"
                )
            if isinstance(node, ast.Name) and node.id == TABLE and type(node.ctx) is not ast.Load:
                self._lowering.refuse(node, f"`{TABLE}` is the table here: choose another name")
        for call in self._questions:
            self._check_question(call)

    def _check_question(self, call: ast.Call) -> None:
        method, refuse = question_in(call) or "", self._lowering.refuse
        for keyword in call.keywords:
            if keyword.arg not in KEYWORDS[method]:
                known = ", ".join(f"{name}=" for name in KEYWORDS[method])
                refuse(call, f"t.{method} cannot take {keyword.arg or '**'}: it takes {known}")
        if not call.args or isinstance(call.args[0], ast.Starred):
            refuse(call, f"t.{method} first needs to be told whom to ask")
        if len(call.args) + sum(keyword.arg == "source" for keyword in call.keywords) < 2:
            refuse(call, f"t.{method} needs something to offer, after the seat")
        if method == "pick" and len(call.args) > 2:
            refuse(call, "t.pick takes a seat and a zone, and then keywords such as to=")
        for node in walk(call):
            if isinstance(node, ast.NamedExpr):
                refuse(node, "a question's arguments cannot set a name: do that a line earlier")

    def _asks_a_decision(self, call: ast.Call) -> bool:
        if question_in(call) == "pick" or len(call.args) != 2:
            return False
        asked = call.args[1]
        named = self.named(asked.func if isinstance(asked, ast.Call) else asked)
        if not (is_subclass(named, Decision) or issubclass(type(named), Decision)):
            return False
        for keyword in call.keywords:
            self._lowering.refuse(
                call, f"a Decision takes no {keyword.arg}= here: set it in the class"
            )
        return True

    def _with_plain_super(self, statement: ast.stmt) -> ast.stmt:
        """`super()` finds its arguments only in a function that is written inside the class."""
        if "__class__" in self.parameters:
            for node in walk(statement):
                match node:
                    case ast.Call(ast.Name("super"), []):
                        node.args = [load("__class__", node), load(self.code.co_varnames[0], node)]
        return statement

    def _deleted(self) -> set[str]:
        names = [node for node in self._nodes if isinstance(node, ast.Name)]
        return {node.id for node in names if isinstance(node.ctx, ast.Del)}

    def _stops(
        self, liveness: Liveness, helpers: dict[str, ast.stmt], eager: set[ast.expr]
    ) -> list[Stop]:
        stops, times = [], Counter[str]()
        for wait in sorted(liveness.during, key=lambda wait: (wait.lineno, wait.col_offset)):
            live, label = liveness.during[wait], self._label(wait)
            times[label] += 1
            stops.append(
                Stop(
                    wait,
                    label if times[label] == 1 else f"{label}#{times[label]}",
                    tuple(sorted((self.own & live) - helpers.keys() - {TABLE})),
                    tuple(node for name, node in helpers.items() if name in live),
                    wait.value in eager,
                )
            )
        return stops

    def _label(self, wait: Awaited) -> str:
        call = wait.value
        if not isinstance(call, ast.Call):
            return "step"
        if not wait.question:
            return _last_name(call.func) or "step"
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        for word in given.get("name"), given.get("action"):
            if word is not None:
                return str(word.value) if isinstance(word, ast.Constant) else _last_name(word)
        classes = [] if wait.question == "pick" else self.offered(*call.args[1:]) or []
        words = [str(cls.__struct_config__.tag) for cls in classes if cls not in (Pass, Done)]
        if self._asks_a_decision(call):
            return _last_name(call.args[1])
        return "-or-".join(words) or kebab(wait.question)


def _returned_by(function: FunctionType) -> object:
    try:
        return function.__annotations__.get("return")
    except NameError:  # from Python 3.14, an annotation may name what only a type checker imports
        return None


def _actions_in(hint: object) -> list[type[Action]] | None:
    """Those of an annotation such as `list[Each[Bid] | Pass]`; None if it allows any other."""
    if is_subclass(hint, Action):
        return None if hint is Action or hint.__subclasses__() else [hint]
    parts = [_actions_in(part) for part in get_args(hint) if part is not ...]
    if not parts or None in parts:
        return None
    return [cls for part in parts for cls in part or ()]


def _last_name(node: ast.expr) -> str:
    match node:
        case ast.Call(function):
            return _last_name(function)
        case ast.Name(name) | ast.Attribute(_, name):
            return kebab(name)
    return ""


_OUTLINES: dict[int, Outline] = {}


def outline_of(code: CodeType, home: FunctionType) -> Outline:
    """Every load of a game shares them. Code objects compare by value, so they go by identity."""
    if id(code) not in _OUTLINES:
        _OUTLINES[id(code)] = Outline(code, home)
    return _OUTLINES[id(code)]
