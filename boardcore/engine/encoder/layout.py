"""The layout of a game's observations, worked out once for the compiled observer to follow."""

from functools import lru_cache
from math import inf
from typing import Any

from boardcore.engine.encoder.annotations import AnnotatedEntries, names_a_cell
from boardcore.engine.encoder.arrangement import EVERYONE, Arrangement, plain
from boardcore.engine.encoder.entries import Entries
from boardcore.engine.encoder.memory import memory_writers
from boardcore.engine.encoder.own_planes import OwnPlanes
from boardcore.engine.encoder.traits import sum_writers
from boardcore.engine.encoder.writers import Writer
from boardcore.engine.flow.nodes import UntilAllPass
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled
from boardcore.engine.moves.action import Action

_OPENINGS = 32  # enough to meet each board of a game that deals one from a handful


class ObservationLayout:
    """Each `_at` is the first of a run of entries, one for each seat, or else a single entry."""

    def __init__(self, game: Game[Any], observation: tuple[str, ...]) -> None:
        self.game, self.observation = game, observation
        relative, compact = "relative" in observation, "compact" in observation
        openings = [game.start(seed) for seed in range(_OPENINGS)]
        features = AnnotatedEntries(game, openings[0].state, relative=relative, compact=compact)
        self._allot_flow(features)
        states = [match.state for match in openings]
        self.state = features.writer(compiled(game).state_type, "state", states)
        self.own_planes = OwnPlanes(features, [game.planes(match.view(0)) for match in openings])
        self._allot_questions(features)
        self.extras: list[Writer] = []
        """Writers that take the whole state."""
        if "memory" in observation:
            self.extras += memory_writers(features)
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

    def _allot_flow(self, features: Entries) -> None:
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
        if effects:
            features.omit("effects.given")

    def _allot_questions(self, features: AnnotatedEntries) -> None:
        program, codec = compiled(self.game).program, compiled(self.game).codec
        sites = program.sites.values()
        found = {}
        for cls in program.askings:
            tag = cls.__struct_config__.tag
            examples = [site.step for site in sites if type(site.step) is cls]
            flag = features.entry(f"question={tag}")
            found[cls] = flag, features.writer(cls, f"question.{tag}", examples)
        about_a_cell = set(filter(names_a_cell, program.askings if features.width else ()))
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
        return shared_layout, (self.game, self.observation)

    def __deepcopy__(self, memo: object) -> "ObservationLayout":
        return self


@lru_cache(maxsize=16)
def shared_layout(game: Game[Any], observation: tuple[str, ...]) -> ObservationLayout:
    return ObservationLayout(game, observation)
