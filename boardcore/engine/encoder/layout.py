"""The layout of a game's observations, worked out once for the compiled observer to follow."""

from functools import lru_cache
from math import inf
from typing import Any

from msgspec.structs import replace

from boardcore.engine.encoder.arrangement import Arrangement, marked, plain
from boardcore.engine.encoder.entries import Entries
from boardcore.engine.encoder.growing import stray_writer
from boardcore.engine.encoder.own_planes import OwnPlanes
from boardcore.engine.encoder.values import writer_for
from boardcore.engine.encoder.waits import decision_at, waits_of
from boardcore.engine.encoder.writers import BoardFieldWriter, Writer
from boardcore.engine.encoder.zones import ZoneEntries
from boardcore.engine.flow.nodes import UntilAllPass
from boardcore.engine.game import Game
from boardcore.engine.inspection import compiled, schema_of
from boardcore.engine.moves.action import Action, field_word, template
from boardcore.engine.schema.board_fields import board_fields
from boardcore.engine.schema.forms import form_of
from boardcore.engine.schema.phrases import names_seats
from boardcore.grid import EndlessGrid
from boardcore.grid.growing._viewport import slots_of


class ObservationLayout:
    """Each `_at` is the first of a run of entries, one for each seat, or else a single entry."""

    def __init__(self, game: Game[Any], observation: tuple[str, ...]) -> None:
        self.game, self.observation = game, observation
        schema, entries = schema_of(game), Entries(game)
        self._allot_flow(entries)
        zones = ZoneEntries(entries, observation)
        self.state = writer_for(entries, schema.state, "state", [schema.opening], zones=zones)
        self.memory = zones.memory_writer()
        self.own_planes = OwnPlanes(entries)
        self._allot_questions(entries)
        self._allot_answers(entries)
        self._allot_waits(entries)
        self._allot_strays(entries)

        height = max((grid.height for grid in entries.grids), default=0)
        width = max((grid.width for grid in entries.grids), default=0)
        self.allotted_planes = [plain(entry.name) for entry in entries.planes]
        self.features = Arrangement(entries.allotted, game.players, observation)
        self.planes = Arrangement(entries.planes, game.players, observation)
        if not width:  # nothing says how large a plane is, so all are left out
            entries.omitted += self.allotted_planes
            self.planes.leave_out()
        self.omitted, self.dropped = tuple(dict.fromkeys(entries.omitted)), entries.dropped
        self.planes_shape = (len(self.planes.names), height, width)

    def _allot_flow(self, entries: Entries) -> None:
        sites, seats = compiled(self.game).program.sites.values(), range(self.game.players)
        # The viewer's own seat is never relative: actions name seats as they are.
        self.seat_at = entries.each("seat", seats)[0]
        self.asked_at = entries.each("asked", seats, are_seats=True)[0]
        constant = None if any(isinstance(site.step, UntilAllPass) for site in sites) else 0
        self.passed_at, *_ = (
            entries.entry(f"passed={marked(n)}", constant=constant) for n in seats
        )
        self.over_at = entries.entry("over")
        titles = [title for site in sites for title in (site.title, site.title_once_noted)]
        self.phases = entries.each("phase", filter(None, titles))
        repeats = dict.fromkeys(site.title for site in sites if site.counted)
        self.counts = {title: entries.entry(f"counts.{title}", inf) for title in repeats}
        self.effects = entries.each("effect", [s.step.name for s in sites if s.effect], inf)
        self.effect_seat_at = 0
        if self.effects:
            self.effect_seat_at = entries.each("effect.seat", seats, inf, are_seats=True)[0]
            entries.omit("effects.given")

    def _allot_questions(self, entries: Entries) -> None:
        program = compiled(self.game).program
        self.questions: dict[type, tuple[int, list[Writer]]] = {}
        """For each class, its flag and the writers that take it."""
        for cls in program.askings:
            tag = cls.__struct_config__.tag
            examples = [site.step for site in program.sites.values() if type(site.step) is cls]
            flag = entries.entry(f"question={tag}")
            form = form_of(cls)
            if hasattr(cls, "_worded"):  # its words are for people, and only a view has them
                kept = {name: each for name, each in form.fields.items() if not each.bookkeeping}
                form = replace(form, fields=kept)
            fields = writer_for(entries, form, f"question.{tag}", examples)
            self.questions[cls] = flag, [fields]
        # A cell that is spread over several fields names no board, so it needs all grids to agree.
        spread = [(cls, f) for cls in program.askings for f in board_fields(cls) if f.names[1:]]
        origins: set[Any] = {getattr(grid, "origin", None) for grid in entries.grids}
        if spread and len(origins) == 1 and None not in origins:
            plane, [origin] = entries.plane("question.cell"), origins
            for cls, field in spread:
                self.questions[cls][1].append(BoardFieldWriter(field, plane, origin))

    def _allot_answers(self, entries: Entries) -> None:
        program, codec = compiled(self.game).program, compiled(self.game).codec
        together = {type(site.step) for site in program.sites.values() if site.kind_name == "all"}
        points = [p for rule in program.rules.by_name.values() for p in rule.points.values()]
        together |= {decision_at(p) or type(p.decision) for p in points if p.asks_all}
        sealed: set[type[Action]] = set()
        for cls, asking in program.askings.items():
            if asking.sealed or cls in together:
                sealed.update(asking.handlers)
        self.answers: dict[Action, int] = {}
        self.answer_fields: dict[type, tuple[int, list[Writer]]] = {}
        for kind in (kind for kind in codec.kinds if kind.cls in sealed):
            form = form_of(kind.cls)
            if kind.groups or kind.endless:  # too many to have an entry each
                name = f"answer.{kind.cls.__struct_config__.tag}"
                flag = entries.entry(name, inf)
                self.answer_fields[kind.cls] = flag, [writer_for(entries, form, name, summed=True)]
                continue
            seats = [name for name, field in form.fields.items() if names_seats(field)]
            for action in map(kind.at, range(kind.size)):
                text = _with_seats_marked(entries, action, seats) if seats else action
                self.answers[action] = entries.entry(f"answer={text}", inf)

    def _allot_waits(self, entries: Entries) -> None:
        """Views leave out what rules hold, so it comes with memory, which needs a match too."""
        self.waits: dict[Any, Any] = {}
        self.rule_seat_at = 0
        if not compiled(self.game).program.rules.by_name:
            return
        if "memory" not in self.observation:
            entries.omit("held")
            return
        seats = range(self.game.players)
        self.rule_seat_at = entries.each("waits.seat", seats, inf, are_seats=True)[0]
        self.waits = waits_of(entries)

    def _allot_strays(self, entries: Entries) -> None:
        """An endless grid takes up the room of its viewport."""
        endless = sorted((g for g in entries.grids if isinstance(g, EndlessGrid)), key=repr)
        entries.grids = entries.grids.difference(endless).union(map(slots_of, endless))
        self.strays = [
            stray_writer(entries, f"stray[{n}]" if endless[1:] else "stray", grid)
            for n, grid in enumerate(endless)
        ]

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_layout, (self.game, self.observation)

    def __deepcopy__(self, memo: object) -> "ObservationLayout":
        return self


def _with_seats_marked(entries: Entries, action: Action, seats: list[str]) -> str:
    cls = type(action)
    words = {name: field_word(cls, name, getattr(action, name)) for name in cls.__struct_fields__}
    words |= {name: entries.word(getattr(action, name), is_seat=True) for name in seats}
    return template(cls).format_map(words)


@lru_cache(maxsize=16)
def shared_layout(game: Game[Any], observation: tuple[str, ...]) -> ObservationLayout:
    return ObservationLayout(game, observation)
