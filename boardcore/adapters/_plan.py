"""The layout of a game's observations, worked out once for the compiled observer to follow."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import inf
from typing import Any, get_args

from boardcore import (
    Action,
    BoardcoreError,
    Decision,
    Game,
    Hidden,
    LoadError,
    RulesError,
    UntilAllPass,
)
from boardcore.adapters._arrangement import EVERYONE, Arrangement, plain
from boardcore.adapters._features import Features
from boardcore.adapters._traits import sum_writers
from boardcore.engine.inspection import compiled, keywords_of
from boardcore.engine.schema.annotations import field_types, is_struct, unwrap
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.boards import CELL
from boardcore.engine.tensors.writers import Remembered, Writer
from boardcore.support.messages import one_of, quoted

CHOICES = ("relative", "compact", "memory", "traits")
_OPENINGS = 32  # enough to meet each board of a game that deals one from a handful

Reads = dict[str, "Reads | None"]


def checked_observation(observation: str | Iterable[str]) -> tuple[str, ...]:
    """The words of an `observation=`, in a fixed order."""
    if isinstance(observation, str):
        observation = observation.replace(",", " ").split()
    if not isinstance(observation, list | tuple | set | frozenset):
        raise LoadError(f"observation is some of {', '.join(CHOICES)}, not {quoted(observation)}")
    for word in observation:
        if word not in CHOICES:
            raise LoadError(f"observation cannot be {quoted(word)}: {one_of(word, CHOICES)}")
    return tuple(word for word in CHOICES if word in observation)


class Plan:
    """Each `_at` is the first of a run of entries, one for each seat, or else a single entry."""

    def __init__(self, game: Game[Any], observation: tuple[str, ...]) -> None:
        self.game, self.observation = game, observation
        relative, compact = "relative" in observation, "compact" in observation
        openings = [game.start(seed) for seed in range(_OPENINGS)]
        features = Features(
            game,
            openings[0].state,
            _by_seat_elsewhere(game) if relative else None,
            revealed=None,
        )
        self._allot_flow(features)
        states = [match.state for match in openings]
        self.state = features.writer(compiled(game).state_type, "state", states)
        self._allot_own_planes(features, [game.planes(match.view(0)) for match in openings])
        self._allot_questions(features)
        self.extras: list[Writer] = []
        """Writers that take the whole state."""
        if "memory" in observation:
            self.extras += _memory_writers(features)
        if "traits" in observation:
            self.extras += sum_writers(features)

        self.allotted = [plain(entry.name) for entry in features.allotted]
        self.allotted_planes = [plain(entry.name) for entry in features.planes]
        self.features = Arrangement(
            features.allotted, game.players, relative=relative, compact=compact
        )
        if not features.width:  # no opening shows a grid, so planes have no size
            features.omitted += self.allotted_planes
            features.planes = [entry._replace(constant=1) for entry in features.planes]
        self.planes = Arrangement(
            features.planes,
            game.players,
            relative=relative and features.width > 0,
            compact=compact or not features.width,
        )
        self.omitted, self.dropped = tuple(features.omitted), features.dropped
        self.planes_shape = (len(self.planes.names), features.height, features.width)

    def _allot_flow(self, features: Features) -> None:
        sites = compiled(self.game).program.sites.values()
        passing = any(isinstance(site.step, UntilAllPass) for site in sites)
        # The viewer's own seat is never relative: actions name seats as they are.
        self.seat_at = features.entries("seat", range(self.game.players))[0]
        self.asked_at = features.seats("asked")[0]
        self.passed_at = features.seats("passed", viewers=EVERYONE if passing else 0)[0]
        self.over_at = features.entry("over")
        self.phases = features.entries("phase", [site.title for site in sites if site.title])
        repeats = dict.fromkeys(site.title for site in sites if site.counted)
        self.counts = {title: features.entry(f"counts.{title}", inf) for title in repeats}
        effects = [site.step.name for site in sites if site.effect]
        self.effects = features.entries("effect", effects, inf)
        self.effect_seat_at = features.seats("effect.seat", inf)[0] if effects else 0
        features.omitted += ["effects.given"] * bool(effects)

    def _allot_own_planes(self, features: Features, examples: list[Any]) -> None:
        method = self.game.planes
        self.has_own_planes = getattr(method, "__func__", None) is not Game.planes
        paths = getattr(method, "_depends_on", None)
        self.reads = None if paths is None else _reads(self.game, paths)
        named = getattr(method, "_fixed", None)
        fixed = set(examples[0] if paths == () else named(self.game) if named else ())
        if odd := fixed - examples[0].keys():
            raise RulesError(f"{self.game.name}: planes() has no {min(odd)!r}, which is in fixed=")
        self.own_planes = {}
        numbers: dict[Any, int] = {frozenset(): 0}  # equal planes get the same constant
        for name, first in examples[0].items():
            own = [planes[name] for planes in examples if name in planes]
            if name in fixed and any(cells != first for cells in own):
                raise RulesError(f"{self.game.name}: the plane {name!r} is not fixed: deals differ")
            constant = numbers.setdefault(frozenset(first), len(numbers)) if name in fixed else None
            self.own_planes[name] = features.plane(features.with_seat(name), own, constant)

    def _allot_questions(self, features: Features) -> None:
        program, codec = compiled(self.game).program, compiled(self.game).codec
        sites = program.sites.values()
        found = {}
        for cls in program.askings:
            tag = cls.__struct_config__.tag
            examples = [site.step for site in sites if type(site.step) is cls]
            flag = features.entry(f"question={tag}")
            found[cls] = flag, features.writer(cls, f"question.{tag}", examples)
        about_a_cell = set(filter(_names_a_cell, program.askings if features.width else ()))
        self.questions = {cls: (*pair, cls in about_a_cell) for cls, pair in found.items()}
        self.cell_plane = features.plane("question.cell") if about_a_cell else 0

        together = {type(site.step) for site in sites if site.kind_name == "all"}
        sealed: set[type[Action]] = set()
        for cls, asking in program.askings.items():
            if asking.sealed or cls in together:
                sealed.update(asking.handlers)
        kinds = [kind for kind in codec.kinds if kind.cls in sealed]
        actions = [k.at(n) for k in kinds if not k.groups for n in range(k.size)]
        self.answers = features.entries("answer", actions, inf)
        self.answer_fields = {}  # subsets are too many to have an entry each
        for said in (kind.cls for kind in kinds if kind.groups):
            name = f"answer.{said.__struct_config__.tag}"
            flag = features.entry(name, inf)
            self.answer_fields[said] = flag, features.writer(said, name, (), True)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_plan, (self.game, self.observation)

    def __deepcopy__(self, memo: object) -> "Plan":
        return self


@lru_cache(maxsize=16)
def shared_plan(game: Game[Any], observation: tuple[str, ...]) -> Plan:
    return Plan(game, observation)


def _names_a_cell(cls: type[Decision]) -> bool:
    """Whether two of its fields are a cell. One that is a `Cell` has a plane of its own."""
    return any(field.names == CELL.parts for field in board_fields(cls))


def _memory_writers(features: Features) -> Iterator[Writer]:
    """Allot, for each hidden zone, what those who do not see it can tell of it."""
    everyone = (2 << features.game.players) - 1
    groups: dict[Any, dict[Any, list[dict[Any, int]]]] = {}
    for zone, name in features.zone_names.items():
        if not (blind := everyone & ~zone.seen):
            continue
        if zone.pool is None:
            maybe = {}
            surely = features.entries(f"surely({name})", zone.among or (), inf, blind)
        else:
            maybe = features.labels(zone, f"maybe({name})", blind)
            surely = features.labels(zone, f"surely({name})", blind)
        depth = {}
        if zone.ordered and not zone.single:
            depth = (
                features.entries(f"depth({name})", zone.among or (), inf, blind)
                if zone.pool is None
                else features.labels(zone, f"depth({name})", blind, features.stock(zone).total())
            )
        groups.setdefault(zone.pool or zone, {})[zone] = [maybe, surely, depth]
    return map(Remembered, groups.values())


def _by_seat_elsewhere(game: Game[Any]) -> dict[str, bool]:
    """`Features.by_seat` for the nearest other number of players that takes the same options."""
    for players in sorted(game.player_counts, key=lambda n: (n == 1, abs(n - game.players))):
        if players != game.players:
            try:
                other = type(game)(players, expansions=game.expansions, **keywords_of(game))
                states = [other.start(seed).state for seed in range(2)]
            except BoardcoreError:
                continue
            features = Features(other, states[0])
            features.writer(compiled(other).state_type, "state", states)
            for cls in compiled(other).program.askings:
                features.writer(cls, f"question.{cls.__struct_config__.tag}", ())
            return features.by_seat
    return {}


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
