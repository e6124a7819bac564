"""The planes that a game adds with `Game.planes`, and the fields of the state that they read."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from boardcore.engine.encoder.entries import Entries
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled, schema_of
from boardcore.engine.play.match import laid_out
from boardcore.engine.play.seeing.view import make_view
from boardcore.engine.rng import Rng
from boardcore.engine.schema.forms import Form
from boardcore.engine.schema.marks import Hidden
from boardcore.errors import RulesError
from boardcore.support.messages import blame, one_of

Reads = dict[str, "Reads | None"]


class OwnPlanes:
    """Allots a plane for each name that the method gives for the state as `setup` makes it.

    given: whether the game has such a method.
    reads: the fields that its `depends_on` lists, or None if it needs a whole view.
    numbers: the plane of each name.
    fixed: the cells of each plane that is declared never to change.
    """

    def __init__(self, entries: Entries) -> None:
        game = entries.game
        method = game.planes
        self.given = getattr(method, "__func__", None) is not Game.planes
        paths, named = getattr(method, "_depends_on", None), getattr(method, "_fixed", None)
        self.reads = None if paths is None else _reads(game, paths)
        planes = _before_play(game) if self.given else {}
        fixed = list(planes if paths == () else named(game) if named else ())
        for odd in (name for name in fixed if name not in planes):
            raise RulesError(f"{game.name}: planes() has no {odd!r}, which is in fixed=")
        self.fixed = {name: planes[name] for name in fixed}
        self.numbers = {}
        constants: dict[Any, int] = {frozenset(): 0}  # equal planes get the same constant
        for name, cells in planes.items():
            constant = None
            if name in self.fixed:
                constant = constants.setdefault(frozenset(cells), len(constants))
            self.numbers[name] = entries.plane(_with_seat_marked(entries, name), [cells], constant)


def _before_play(game: Game[Any]) -> dict[str, Any]:
    engine = compiled(game)
    table = laid_out(engine, engine.copier(schema_of(game).opening), Rng(0))
    try:
        return dict(game.planes(make_view(table, 0)))
    except Exception as error:
        whose = f"{game.name}, whose planes() is first given the state as setup() makes it"
        raise blame(whose, error) from error


def _with_seat_marked(entries: Entries, name: str) -> str:
    """A name such as `players[2].deck` is by seat if the state's list of that name is."""
    if not (found := re.match(r"(?:state\.)?([\w.]+)\[([0-9]+)\]", name)):
        return name
    forms = [schema_of(entries.game).state]
    for step in found[1].split("."):
        forms = [form.fields[step] for form in forms if step in form.fields]
    seat = entries.word(int(found[2]), any(form.per_seat for form in forms))
    return name[: found.start(2)] + seat + name[found.end(2) :]


def _reads(game: Game[Any], paths: Iterable[str]) -> Reads:
    """The paths of a `depends_on` as a tree, down to values that never change."""
    tree: Reads = {}
    for path in paths:
        try:
            _add(tree, schema_of(game).state, path.split("."))
        except LookupError as error:
            raise RulesError(
                f"{game.name}: planes() cannot depend on {path!r}: {error.args[0]}"
            ) from None
    return tree


def _add(tree: Reads, form: Form, path: list[str]) -> None:
    fields = list(_changing_fields(form))
    if path and path[0] not in dict(fields):
        known = one_of(path[0], dict(fields)) if fields else "name the whole of a frozen value"
        raise LookupError(f"there is no field {path[0]!r}: {known}")
    for name, inner in fields:
        if not path or name == path[0]:
            tree[name] = branch = tree.get(name) or {}
            _add(branch, inner, path[1:])
            tree[name] = branch or None


def _changing_fields(form: Form) -> Iterator[tuple[str, Form]]:
    """Those of a Struct that is not frozen, also within lists, dicts and unions."""
    if isinstance(form.zone, Hidden):
        raise LookupError("it has a hidden zone, and the planes must be the same for every seat")
    if not form.frozen:
        yield from form.fields.items()
    for part in form.parts:
        yield from _changing_fields(part)
