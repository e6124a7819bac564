"""Reads a game's and a match's private parts for the other packages. None of it is public."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from boardcore.engine.flow.frames import Frame, Question
from boardcore.engine.flow.nodes import Window
from boardcore.engine.game import Game
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.events import Event, Moved
from boardcore.engine.moves.seating import Seating
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.match import Match, from_seed
from boardcore.engine.play.seeing.view import under_way
from boardcore.engine.play.table import Table
from boardcore.engine.rng import Rng
from boardcore.engine.saves.held_values import Waiting
from boardcore.engine.saves.snapshot import is_false_memory, questions_of
from boardcore.engine.schema.game_schema import Schema
from boardcore.engine.schema.marks import Among
from boardcore.engine.schema.pools import Pool, Zone
from boardcore.language.catalogues import standard
from boardcore.support.enums import encode


def compiled(game: Game[Any]) -> Engine:
    """What was derived at load: the state's type, the layout, the program and the codec."""
    return game._engine


def schema_of(game: Game[Any]) -> Schema:
    return game._engine.schema


def seating_of(game: Game[Any]) -> Seating:
    return game._seating


def zones(game: Game[Any]) -> tuple[Zone, ...]:
    return game._engine.layout.zones


@lru_cache(maxsize=4096)
def zones_called(game: Game[Any], name: str) -> tuple[Zone, ...]:
    """Those of any seat that have this name, or that lie in a list or a dict which has."""
    return tuple(z for z in zones(game) if name in (z.name, z.field, z.field.partition("[")[0]))


def pools(game: Game[Any]) -> dict[str, Pool]:
    return game._engine.layout.pools


def wrap_steps(game: Game[Any], wrapped: Callable[[str, Any], Any]) -> None:
    """Replace each function in this game's flow with `wrapped(name, function)`, for good."""
    for site in game._engine.program.sites.values():
        if site.kind_name.startswith("call"):
            site.call_instead(wrapped(site.name, site.step))


def values_of(game: Game[Any], among: Among) -> Sequence[Any]:
    return game._engine.schema.values_of(among)


def keywords_of(game: Game[Any]) -> dict[str, Any]:
    """The options and replaced tables that load it again."""
    return game._settings()


def loaded_rows(game: Game[Any], table: str) -> list[dict[str, str]]:
    """A table's cells as the game read them, if it did. The file may have changed since."""
    return game._all_rows[table]._records() if table in game._all_rows else []


def table_translations(game: Game[Any]) -> dict[str, dict[str, str]]:
    """By language, what the game's tables give for each cell that they translate."""
    found: dict[str, dict[str, str]] = {}
    for row in (row for rows in game._all_rows.values() for row in rows):
        for heading, words in row._translated.items():
            column, _, lang = heading.rpartition(":")
            if words and row[column]:
                found.setdefault(standard(lang), {}).setdefault(row[column], words)
    return found


def replaced_tables(game: Game[Any]) -> tuple[str, ...]:
    return tuple(game._custom)


def table_of(match: Match[Any]) -> Table[Any, Any]:
    """The `t` that rules are handed. Only read it."""
    return match._table


def start_as_format_1(game: Game[Any], seed: int, actions: int) -> Match[Any]:
    """A match whose opening and first `actions` actions go as they did in releases 1.0 and 1.1."""
    return from_seed(game._engine, seed, actions)


def seed_of(match: Match[Any]) -> int | None:
    return match._origin if isinstance(match._origin, int) else None


def answer_of(match: Match[Any], seat: int) -> tuple[Action, ...]:
    return match._table.answer(seat)


def is_follow_up(match: Match[Any]) -> bool:
    """Whether the open question belongs to a move that is under way: a rule or an effect put it."""
    stack = match._table._stack
    if stack and isinstance(top := stack[-1], Question) and top.site is None and not top.first:
        return True
    return any(isinstance(frame, Frame) and frame._site.queued for frame in stack)


def is_sealed(match: Match[Any]) -> bool:
    stack = match._table._stack
    return bool(stack and isinstance(top := stack[-1], Question) and top.answers)


def is_simultaneous(match: Match[Any]) -> bool:
    """Whether several seats were asked the open question, though some may have answered."""
    stack = match._table._stack
    return bool(stack and isinstance(top := stack[-1], Question) and top.asked[1:])


def is_window(match: Match[Any]) -> bool:
    """Whether a `Window` put the open question."""
    match match._table._stack[-2:]:
        case [Frame() as frame, Question() as question]:
            is_its_own = question.site is not None or question.first
            return is_its_own and isinstance(frame._site.step, Window)
    return False


@lru_cache(maxsize=256)
def has_windows(game: Game[Any]) -> bool:
    return any(isinstance(site.step, Window) for site in game._engine.program.sites.values())


def sees_a_secret(match: Match[Any], seat: int) -> bool:
    """Whether the seat sees anything in a zone that a spectator does not."""
    sight, own, public = match._table._known.sees, 1 << _bit(match, seat), 1 << _bit(match, None)
    return any(
        zone.contents(match.state)
        for zone in zones(match.game)
        if sight(zone) & (own | public) == own
    )


def sees(match: Match[Any], viewer: int | None, zone: Zone) -> bool:
    return bool(match._table._known.sees(zone) >> _bit(match, viewer) & 1)


def stir_shuffles(match: Match[Any], rng: Rng) -> None:
    """Make each pile that nobody sees come out of a shuffle in another order than it would."""
    match._table._stir_with(rng)


def history_backwards(match: Match[Any]) -> Iterator[tuple[int, int, Action]]:
    """The place, seat and action of each entry, from the last. It reads no more than is taken."""
    return match._backwards()


def history_length(match: Match[Any]) -> int:
    return match._length()


def step_of(match: Match[Any], seat: int) -> int:
    """The seat's `View.step`, without the cost of a view."""
    return int(match._table._steps()[seat])


def event_count(match: Match[Any], viewer: int | None) -> int:
    return match._table._told(_bit(match, viewer))


def latest_events(match: Match[Any], viewer: int | None, most: int) -> list[Event]:
    return match.events(viewer, max(0, event_count(match, viewer) - most))


def questions_behind(match: Match[Any], viewer: int | None, count: int) -> list[Any]:
    """For each of the viewer's last events that is an action, what it answered; else None.

    That is the decision, the site of the node that put it (None for a follow-up), whether the
    action was a free one, and an object that stands for the whole match up to there.
    """
    return match._table._questions(_bit(match, viewer), count)


def open_question(match: Match[Any]) -> Any:
    """The `Question` on top of the stack."""
    return match._table._stack[-1]


def all_events(match: Match[Any]) -> list[Event]:
    """Every event, with whatever anybody saw of it."""
    return [event for event, seen, _ in match._table._records() if seen or type(event) is Moved]


def contradicted(match: Match[Any]) -> str | None:
    """A zone that holds something which, for all that some viewer has seen, it cannot."""
    return match._table._known.contradicted(match.state)


def misremembered(match: Match[Any]) -> Zone | None:
    """A zone in which some viewer remembers an item at a place where it no longer is."""
    layout = match.game._engine.layout
    for viewer in range(match.game.players + 1):
        for name, notes in match._table._known.dump_places(viewer).items():
            zone = layout.named(name, None)
            if is_false_memory(zone, zone.contents(match.state), notes):
                return zone
    return None


def unnarrowed(game: Game[Any]) -> list[str]:
    """If some event tells of a secret, the fields of hidden values that have no `within`."""
    if game._validates_samples() or not any(event.reveals for event in game._engine.events):
        return []
    narrowed = [each.zone for each in game._narrowings]
    return list(dict.fromkeys(z.field for z in zones(game) if z.among and z not in narrowed))


def _bit(match: Match[Any], viewer: int | None) -> int:
    return match.game.players if viewer is None else viewer


def held_by_rules(match: Match[Any]) -> list[tuple[Waiting, Any]]:
    """Each rule that waits, with what it holds; the innermost of each also with its reply."""
    if not match.game._engine.program.rules.by_name:
        return []
    return [
        (rule, asked.reply if rule is asked.rules[-1] else None)
        for asked in questions_of(match._table)
        for rule in asked.rules
    ]


def fingerprint(match: Match[Any]) -> bytes:
    """Everything about the present position, quickly; of the log, only the step counts."""
    table = match._table
    counts, effects = under_way(table)
    answers = [table.answer(seat) for seat in table.seats]
    flow = [
        table.phase,
        counts,
        table.question,
        table.passed,
        match.to_act,
        answers,
        effects,
        held_by_rules(match),
    ]
    return encode([match.state, table.rng.getstate(), table._steps(), flow])


def position_of(match: Match[Any]) -> bytes:
    """The state and all that is under way, without the generator or the past."""
    table = match._table
    flow = [
        (each._site.path, each._child, each.count, each.seat, each._started, each.data)
        if isinstance(each, Frame)
        else (type(each.decision).__name__, each.decision, each.waiting, each.answers)
        for each in table._stack
    ]
    return encode([table.state, flow, held_by_rules(match)])
