"""What a seat knows of the items that it cannot see, as small cards."""

from collections import Counter as Tally
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from boardcore import Game, Known, Text
from boardcore.engine.schema.pools import Pool, Zone
from boardcore.language.text import SEMICOLON
from boardcore.render.default.card_faces import copies, face, suits_of
from boardcore.render.default.items import Slip
from boardcore.render.default.suits import Suit
from boardcore.render.lettering import times
from boardcore.render.likeness import doubts, shared
from boardcore.render.model import Card, Counter

UNKNOWN = "?"
NOTED = Text("{name} ({note})")


class Told(NamedTuple):
    """A card, and the same in words for a terminal."""

    card: Card
    words: str


def remembered(game: Game[Any], zone: Zone, count: int, known: Known) -> list[Told]:
    """The items whose place is known, from the top; those that are there for sure; the rest."""
    pool, found = zone.pool, []
    assert pool is not None
    loose = Tally(known.holds)
    for place, label in sorted(known.places, key=lambda pair: -pair[0]) if count > 1 else ():
        where, card = _place_in_words(place, count), _small(game, pool, label)
        found.append(Told(tagged(card, where), NOTED.format(name=card.name, note=where)))
        loose[label] -= 1
    for label, number in (+loose).items():
        card = copies(_small(game, pool, label), number)
        found.append(Told(card, times(card.name, number)))
    if rest := count - len(known.holds):
        found.append(_face_down(game, pool, rest, known.could_be or ()))
    return found


def as_others_know(game: Game[Any], pool: Pool, known: Known, count: int) -> list[str]:
    """In words, what everyone knows of a zone that the viewer can see."""
    labels = known.could_be or ()
    said = [_small(game, pool, label).name for label in known.holds]
    if labels:
        said += [*shared(game, pool, labels).values(), *doubts(game, pool, labels, one=count == 1)]
    return said


def tagged(card: Card, *words: str) -> Card:
    return replace(card, tags=[*card.tags, *(Counter("", each) for each in words)])


def _place_in_words(place: int, count: int) -> str:
    if place == count - 1:
        return Text("top")
    return Text("{n} from top", n=count - place) if place else Text("bottom")


def _face_down(game: Game[Any], pool: Pool, count: int, labels: tuple[Any, ...]) -> Told:
    """One card for all the others, which shows whatever they must be."""
    if len(labels) == 1:
        card = copies(_small(game, pool, labels[0]), count)
        return Told(card, times(card.name, count))
    sure = shared(game, pool, labels) if labels else {}
    unsure = doubts(game, pool, labels, one=count == 1) if labels else []
    words = times(UNKNOWN, count)
    if sure or unsure:
        words = NOTED.format(name=words, note=SEMICOLON.join([*sure.values(), *unsure]))
    title = sure.pop("title", UNKNOWN)
    suit = suits_of(game, pool).get(sure.get("suit", ""), Suit("", "grey"))
    if suit.sign:
        del sure["suit"]
    card = Slip(UNKNOWN, "", suit.colour, suit.sign, count=count, icon=suit.icon, title=title)
    return Told(tagged(card, *sure.values(), *unsure), words)


@lru_cache(maxsize=8192)
def _small(game: Game[Any], pool: Pool, label: Any) -> Card:
    """A card that is only remembered has no room for its text."""
    card = face(game, pool, next(item for item in pool.items if pool.labels[item] == label))
    return card if type(card) is Slip else Slip(card.name, colour=card.colour)
