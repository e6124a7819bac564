"""What some items of a pool have in common, in a player's words: `red`, `no hearts`, `cost 3`."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from boardcore import Game, Text
from boardcore.engine.inspection import schema_of
from boardcore.engine.schema.game_schema import properties
from boardcore.engine.schema.kinds import is_plain
from boardcore.engine.schema.phrases import NAMED
from boardcore.engine.schema.pools import Pool
from boardcore.engine.schema.words import word
from boardcore.language.text import COMMA

FEW = 6
"""So many labels, or values of a property, can be listed on a card."""


class Feature(NamedTuple):
    """One property of a pool's kinds."""

    name: str
    labels: dict[str, frozenset[Any]]
    """For each of its values, in words, the labels that have it."""

    def values_among(self, labels: Collection[Any]) -> list[str]:
        return [value for value, having in self.labels.items() if not having.isdisjoint(labels)]


@lru_cache(maxsize=256)
def features(game: Game[Any], pool: Pool) -> list[Feature]:
    """Those in which kinds differ. A property that only repeats the title is left out."""
    kinds: dict[int, Any] = schema_of(game).kinds.get(pool.name) or {}
    found: dict[str, dict[str, set[Any]]] = {}
    for label, kind in {pool.labels[item]: kinds[item] for item in pool.items if kinds}.items():
        title = getattr(kind, "title", None)
        given = properties(kind) | ({"title": title} if title else {})
        for name, value in given.items():
            if is_plain(value) and (name == "title" or word(value) != title):
                found.setdefault(name, {}).setdefault(_worded(name, value), set()).add(label)
    every = len(set(pool.labels.values()))
    return [
        Feature(name, {value: frozenset(labels) for value, labels in values.items()})
        for name, values in found.items()
        if len(values) > 1 and sum(map(len, values.values())) == every
    ]


def _worded(name: str, value: Any) -> str:
    """A word can stand alone, but a number or a flag needs its property's name."""
    name = name.replace("_", " ")
    if isinstance(value, bool):
        return name if value else Text("non-{name}", name=name)
    if isinstance(value, int | float) and name != "title":
        return NAMED.format(name=name, value=word(value))
    return word(value) or Text("blank {name}", name=name)


def shared(game: Game[Any], pool: Pool, labels: Collection[Any]) -> dict[str, str]:
    """By the property's name, each value that all of these labels have."""
    values = {each.name: each.values_among(labels) for each in features(game, pool)}
    return {name: found[0] for name, found in values.items() if len(found) == 1}


def doubts(game: Game[Any], pool: Pool, labels: Collection[Any], *, one: bool) -> list[str]:
    """What else tells of one item, or of several, that can have only these labels."""
    said = []
    for feature in features(game, pool):
        left = feature.values_among(labels)
        if len(feature.labels) <= FEW and 1 < len(left) < len(feature.labels):
            gone = [value for value in feature.labels if value not in left]
            if one and len(left) <= len(gone):
                said.append(either(left))
            else:
                denial = Text("not {what}") if one else Text("no {what}")
                said.append(denial.format(what=either(gone)))
    if not (said or shared(game, pool, labels)) and len(labels) <= FEW:
        said.append(either(map(word, labels)))
    return said


def either(words: Iterable[str]) -> str:
    *others, last = words
    return Text("{others} or {last}", others=COMMA.join(others), last=last) if others else last


def name_for(game: Game[Any], pool: Pool, labels: Collection[Any]) -> str | None:
    """The value of a property that just these labels have."""
    wanted = frozenset(labels)
    values = (pair for feature in features(game, pool) for pair in feature.labels.items())
    return next((value for value, having in values if having == wanted), None)
