"""The words for players that a game declares without a `Text`: names, titles and docstrings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, get_args

import boardcore as bc
from boardcore.engine.inspection import compiled, pools, schema_of, values_of, zones
from boardcore.engine.program.rules import keywords_at
from boardcore.engine.schema.annotations import field_types, unwrap
from boardcore.engine.schema.forms import Form, form_of
from boardcore.engine.schema.phrases import declared, is_bookkeeping, title_or_word
from boardcore.interaction import guide
from boardcore.language.text import Speaker
from boardcore.language.voice import Voice
from boardcore.render.compose import title_of
from boardcore.render.default.card_faces import face
from boardcore.render.replay.events import event_template, zone_in_words
from boardcore.render.wording import title_template, worded


class _Listener(Voice):
    """Notes each plain string that it is asked to say. A `Text` is found in the source."""

    def __init__(self) -> None:
        super().__init__()
        self.heard: set[str] = set()
        self._nameless = self  # No cache may answer in its place.

    def __call__(self, value: object) -> str:
        if type(value) is str and sum(map(str.isalpha, value)) > 1:
            self.heard.add(value)
        return Speaker.__call__(self, value)


def declared_words(cls: type[bc.Game[Any]]) -> set[str]:
    """For every player count, and each choice of an option."""
    listener = _Listener()
    for game in _editions(cls):
        guide.guide_of(listener, game)
        for words in _words(game):
            listener(words)
        if type(game).picture is bc.Game.picture:
            for pool in pools(game).values():
                for item in pool.items:
                    worded(face(game, pool, item), listener)
    return listener.heard


def _editions(cls: type[bc.Game[Any]]) -> Iterator[bc.Game[Any]]:
    changes: list[dict[str, Any]] = [{}]
    options: Any = type(cls.options)
    for name, hint in field_types(options).items():
        plain = unwrap(hint)[0]
        choices = (True, False) if plain is bool else get_args(plain)
        changes += [{name: value} for value in choices if isinstance(value, str | int)]
    for players in cls.player_counts:
        for change in changes:
            with suppress(bc.LoadError):  # Not every option suits every count.
                yield cls(players, **change)


def _words(game: bc.Game[Any]) -> Iterator[str]:
    program = compiled(game).program
    yield title_of(game)
    yield from (
        zone_in_words(zone.name if zone.owner is None else zone.field) for zone in zones(game)
    )
    yield from (name for name in program.effects if isinstance(name, str))
    yield from (getattr(node, "help", "") for node in program.nodes.values())
    for pool in pools(game).values():
        yield from (title_or_word(game, label, pool.name) for label in pool.labels.values())
    for decision in program.askings:
        yield guide.help_of(decision)
        if text := declared(decision, "text"):
            yield text
        elif decision.prompt is bc.Decision.prompt:
            yield decision._name_in_words()
    for rule in program.rules.by_name.values():
        waits = (point for point in rule.points.values() if point.decision is not None)
        if any("help" not in keywords_at(point) for point in waits):
            yield guide.rule_help(rule)
    for action in (kind.cls for kind in program.actions.values()):
        yield from (title_template(action), guide.help_of(action))
        yield from _values(game, form_of(action))
    for event in program.events.values():
        if not event.__module__.startswith("boardcore.") and event.__str__ is bc.Event.__str__:
            yield event_template(event)
            yield from () if declared(event, "text") else _names(form_of(event))
    if type(game).picture is bc.Game.picture:
        yield from _names(schema_of(game).state)


def _values(game: bc.Game[Any], form: Form) -> Iterator[str]:
    for each in form.within():
        values: Sequence[Any] = each.choices
        if each.among and each.type is str:
            values = values_of(game, each.among)
        pool = each.among.pool if each.among else None
        yield from (title_or_word(game, value, pool) for value in values)


def _names(form: Form) -> Iterator[str]:
    for each in form.within():
        shown = (name for name, field in each.fields.items() if not is_bookkeeping(field))
        yield from (name.replace("_", " ") for name in shown)
