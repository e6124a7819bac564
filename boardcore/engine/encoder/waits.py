"""The entries for rules that wait: where each one is, and what it holds."""

import ast
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from math import inf
from operator import or_
from typing import Annotated, Any

from boardcore.engine.encoder.entries import Entries
from boardcore.engine.encoder.values import writer_for
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.inspection import compiled
from boardcore.engine.program.rules import Rule, call_at, keywords_at
from boardcore.engine.saves.held_values import can_change, paths_in
from boardcore.engine.schema.forms import Form, form_for
from boardcore.engine.schema.marks import Among, Seat
from boardcore.engine.waiting.lowering import local_name
from boardcore.engine.waiting.pauses import UNSET, Point

Convert = Callable[[Any], Any] | None
Held = tuple[int, Writer, Convert]
"""A value's index among those of a pause, its writer, and what to make of it first."""


class Undeclared:
    """A local that has no entries. It is noted as dropped once it proves to tell something.

    It tells nothing if it is a part of the state, or always the rule's seat, or never changes.
    """

    def __init__(self, title: str, dropped: set[str]) -> None:
        self.is_settled = False
        self._title, self._dropped = title, dropped
        self._first: object = UNSET
        self._is_the_seat = self._is_constant = True

    def meet(self, value: object, seat: int, state: object) -> None:
        if can_change(value):
            self.is_settled = True
            if id(value) not in paths_in(state):
                self._dropped.add(self._title)
            return
        if self._first is UNSET:
            self._first = value
        if value is not self._first:
            self._is_constant &= isinstance(value, Hashable) and value == self._first
        self._is_the_seat &= type(value) is int and value == seat
        if not (self._is_the_seat or self._is_constant):
            self.is_settled = True
            self._dropped.add(self._title)


Wait = tuple[int, list[Held], list[tuple[int, Undeclared]]]
"""A point's flag, the values that are written there, and the others with their indexes."""


def point_name(point: Point) -> str:
    return f"{point.rule.name}:{point.stop.label if point.stop else ''}"


def waits_of(entries: Entries) -> dict[Point | str, Wait]:
    """By each point, and by its name."""
    found: dict[Point | str, Wait] = {}
    for rule in compiled(entries.game).program.rules.by_name.values():
        points = [rule.start, *rule.points.values()]
        writers, others = _locals(entries, rule, (name for each in points for name in each.names))
        for point in points:
            names = list(enumerate(point.names))
            found[point] = found[point_name(point)] = (
                entries.entry(f"waits={point_name(point)}", inf),
                [(n, *writers[name]) for n, name in names if name in writers],
                [(n, others[name]) for n, name in names if name in others],
            )
    return found


def _locals(
    entries: Entries, rule: Rule, names: Iterable[str]
) -> tuple[dict[str, tuple[Writer, Convert]], dict[str, Undeclared]]:
    """A loop is given by how far it has got, and not by what it runs through."""
    declared = dict(_answers(entries, rule)) | dict(_annotations(rule))
    writers, others = {}, {}
    for name in dict.fromkeys(names):
        title = f"held.{rule.name}.{local_name(name)}"
        hint, convert = declared.get(name, (int if name.startswith("<count of ") else None, None))
        form = None if hint is None else form_for(hint, title)
        if form is not None and _is_a_value(form):
            writers[name] = writer_for(entries, form, title), convert
        elif not name.startswith("<each "):
            others[name] = Undeclared(title, entries.dropped)
    return writers, others


def _is_a_value(form: Form) -> bool:
    """A part of the state is encoded where it lies."""
    return not any(inner.kind == "struct" and not inner.frozen for inner in form.within())


def _annotations(rule: Rule) -> Iterator[tuple[str, tuple[Any, Convert]]]:
    for node in ast.walk(rule.outline.tree):
        match node:
            case ast.arg(name, ast.expr() as hint) | ast.AnnAssign(ast.Name(name), hint):
                text = hint.value if isinstance(hint, ast.Constant) else ast.unparse(hint)
                try:
                    yield name, (eval(str(text), rule.outline.scope), None)
                except (NameError, AttributeError, TypeError):  # it is only for type checkers
                    continue


def _answers(entries: Entries, rule: Rule) -> Iterator[tuple[str, tuple[Any, Convert]]]:
    """The names that are set once, to the answer to a question."""
    nodes = list(ast.walk(rule.outline.tree))
    times = Counter(n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store)
    asked = [point for point in rule.points.values() if point.stop and point.stop.wait.question]
    points = {(call_at(point).lineno, call_at(point).col_offset): point for point in asked}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Await(call)) | ast.NamedExpr(
                ast.Name(name), ast.Await(call)
            ):
                point = points.get((call.lineno, call.col_offset))
                if point and times[name] == 1 and name not in rule.outline.parameters:
                    yield name, _answer(entries, point)


def _answer(entries: Entries, point: Point) -> tuple[Any, Convert]:
    assert point.stop is not None
    decision = decision_at(point)
    if decision is None:
        return None, None
    if point.stop.wait.question == "pick":
        [field] = decision.actions[0].__struct_fields__
        among = form_for(decision.actions[0], "").fields[field].among
        if among is None or among.pool is None:
            return None, None
        labels = compiled(entries.game).layout.pools[among.pool].labels

        label: Any = Annotated[int | str, Among(pool=among.pool)]
        if "count" in keywords_at(point):
            return list[label], lambda items: [labels[item] for item in items]
        return label | None, labels.get
    asking = compiled(entries.game).program.askings.get(decision)
    if asking is None or asking.sealed:
        return None, None
    action = reduce(or_, decision.actions) | None

    def known(answer: Any) -> Any:
        return answer if type(answer) in decision.actions else None  # a seat that was not asked

    if not point.asks_all:
        return action, known
    return dict[Seat, action], lambda by_seat: {s: known(a) for s, a in by_seat.items()}  # type: ignore[valid-type]


def decision_at(point: Point) -> Any:
    """The class of decision that a question asks; None if only play can tell."""
    if point.stop is not None and point.stop.eager:
        asked = call_at(point).args[1]
        named = point.rule.outline.named(asked.func if isinstance(asked, ast.Call) else asked)
        return named if isinstance(named, type) else type(named)
    return None if point.decision is None or point.sees_first else type(point.decision)
