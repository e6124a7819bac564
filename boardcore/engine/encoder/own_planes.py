"""The planes that a game adds with `Game.planes`, and the fields of the state that they read."""

from collections.abc import Iterable
from typing import Any, get_args

from boardcore.engine.encoder.annotations import AnnotatedEntries
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled
from boardcore.engine.schema.annotations import field_types, is_struct, unwrap
from boardcore.engine.schema.marks import Hidden
from boardcore.errors import RulesError
from boardcore.support.messages import one_of

Reads = dict[str, "Reads | None"]


class OwnPlanes:
    """Allots a plane for each name in `examples`, which are what the method gave in some openings.

    given: whether the game has such a method.
    reads: the fields that its `depends_on` lists, or None if it needs a whole view.
    numbers: the plane of each name.
    """

    def __init__(self, features: AnnotatedEntries, examples: list[Any]) -> None:
        game = features.game
        method = game.planes
        self.given = getattr(method, "__func__", None) is not Game.planes
        paths = getattr(method, "_depends_on", None)
        self.reads = None if paths is None else _reads(game, paths)
        named = getattr(method, "_fixed", None)
        fixed = set(examples[0] if paths == () else named(game) if named else ())
        if odd := fixed - examples[0].keys():
            raise RulesError(f"{game.name}: planes() has no {min(odd)!r}, which is in fixed=")
        self.numbers = {}
        constants: dict[Any, int] = {frozenset(): 0}  # equal planes get the same constant
        for name, first in examples[0].items():
            own = [planes[name] for planes in examples if name in planes]
            if name in fixed and any(cells != first for cells in own):
                raise RulesError(f"{game.name}: the plane {name!r} is not fixed: deals differ")
            constant = None
            if name in fixed:
                constant = constants.setdefault(frozenset(first), len(constants))
            self.numbers[name] = features.plane(features.with_seat(name), own, constant)


def _reads(game: Game[Any], paths: Iterable[str]) -> Reads:
    """The paths of a `depends_on` as a tree, down to values that never change."""
    tree: Reads = {}
    for path in paths:
        try:
            _add(tree, compiled(game).state_type, path.split("."))
        except LookupError as error:
            raise RulesError(
                f"{game.name}: planes() cannot depend on {path!r}: {error.args[0]}"
            ) from None
    return tree


def _add(tree: Reads, hint: Any, path: list[str]) -> None:
    fields = [pair for cls in _changing(hint) for pair in field_types(cls).items()]
    if path and path[0] not in dict(fields):
        known = one_of(path[0], dict(fields)) if fields else "name the whole of a frozen value"
        raise LookupError(f"there is no field {path[0]!r}: {known}")
    for name, inner in fields:
        if not path or name == path[0]:
            tree[name] = branch = tree.get(name) or {}
            _add(branch, inner, path[1:])
            tree[name] = branch or None


def _changing(hint: Any) -> list[Any]:
    """The Structs that are not frozen, in an annotation of lists, dicts and unions."""
    bare, marks = unwrap(hint)
    if any(isinstance(mark, Hidden) for mark in marks):
        raise LookupError("it has a hidden zone, and the planes must be the same for every seat")
    if is_struct(bare):
        return [] if bare.__struct_config__.frozen else [bare]
    return [cls for inner in get_args(bare) for cls in _changing(inner)]
