"""A zone's items as cards."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from boardcore import Game, Known, Text, Unseen
from boardcore.engine.inspection import schema_of
from boardcore.engine.schema.phrases import KEYED, NONE, UNSEEN
from boardcore.engine.schema.pools import Pool, Zone
from boardcore.engine.schema.words import word
from boardcore.language.text import COMMA, SEMICOLON
from boardcore.render.default.card_faces import copies, face, faces
from boardcore.render.default.items import MOST_CARDS, Listing, Slip
from boardcore.render.default.known import NOTED, Told, as_others_know, remembered, tagged
from boardcore.render.geometry import has_sides
from boardcore.render.model import Card, Counter, Panel, Part

LONG_PILE = 8
EMPTY = "·"


def zone_part(
    game: Game[Any], zone: Zone, name: str, value: Any, known: Known | None = None
) -> Part:
    """What a seat sees or knows of a zone of a pool's items."""
    pool = zone.pool
    assert pool is not None
    order, note = hand_order(game, pool), ""
    if isinstance(value, Unseen) and value.top is None:
        told = remembered(game, zone, value.count, known or Known())
        return _listed(name, UNSEEN.format(n=value.count), told, zone.name)
    if isinstance(value, Unseen):
        cards, note = faces(game, pool, [value.top]), Text("the top of {n}", n=value.count)
    elif zone.counted:
        cards = [copies(face(game, pool, good), count) for good, count in value.items() if count]
    elif zone.single:
        cards = faces(game, pool, [value])
    else:
        cards = faces(game, pool, sorted(value, key=order) if zone.is_hand else value)
        # A long pile with many alike is summed up, and keeps only its top in order.
        if len(cards) > max(LONG_PILE, len({card.name for card in cards})):
            note = Text("{name} on top", name=cards[-1].name)
            cards = faces(game, pool, sorted(value, key=order))
    if known and not isinstance(value, Unseen):
        said = as_others_know(game, pool, known, sum(card.count for card in cards))
        note = SEMICOLON.join(filter(None, [note, _knows(said)]))
    return _laid(name, cards, note, zone)


def slots_part(game: Game[Any], name: str, slots: Iterable[tuple[Zone, Any, Known | None]]) -> Part:
    """A list or a dict of zones of one item each, as one row of cards."""
    row = []
    card: Card
    for zone, value, known in slots:
        assert zone.pool is not None
        if value is None or value == Unseen(0):
            card, words = Slip("", title=EMPTY), NONE
        elif isinstance(value, Unseen):
            [(card, words)] = remembered(game, zone, 1, known or Known())
        else:
            said = as_others_know(game, zone.pool, known, 1) if known else []
            card = face(game, zone.pool, value)
            words = _in_words(card, name, False)
            if said:
                words = NOTED.format(name=words, note=_knows(said))
                card = tagged(card, Text("known:"), *said)
        key = word(zone.path[-1])
        card = replace(card, tags=[Counter("", key), *card.tags], zone=zone.name)
        row.append(Told(card, KEYED.format(name=key, value=words)))
    if any(type(card) is not Slip for card, _ in row):
        return Panel(name, [card for card, _ in row])
    return _listed(name, "", row, "")


def _knows(said: list[str]) -> str:
    return Text("known: {facts}", facts=SEMICOLON.join(said)) if said else ""


def _listed(name: str, note: str, told: list[Told], zone: str) -> Listing:
    words = COMMA.join(each.words for each in told)
    return Listing(
        name,
        KEYED.format(name=note, value=words) if note else words,
        cards=tuple(each.card for each in told) if len(told) <= MOST_CARDS else (),
        title=COMMA.join([name, note]) if note else name,
        zone=zone,
    )


def _laid(name: str, cards: list[Card], note: str, zone: Zone) -> Part:
    title = COMMA.join([name, note]) if note else name
    if any(type(card) is not Slip for card in cards):
        if [card.name for card in cards] == [title]:  # a pile of a supply needs no heading
            return replace(cards[0], zone=zone.name)
        if len(cards) == 1 and any(map(has_sides, cards[0]._boards)):  # it goes beside the board
            return replace(cards[0], corner=cards[0].corner or title, zone=zone.name)
        return Panel(title, cards, share=1 if cards[1:] else 1 / 3, zone=zone.name)
    words = COMMA.join(_in_words(card, name, zone.counted) for card in cards) or NONE
    return Listing(
        name,
        SEMICOLON.join([words, note]) if note else words,
        cards=tuple(cards) if len(cards) <= MOST_CARDS else (),
        title=title,
        zone=zone.name,
    )


def _in_words(card: Card, heading: str, counted: bool) -> str:
    name = card.name
    if card.corner not in name:
        name = name + card.corner if card.icon else NOTED.format(name=name, note=card.corner)
    if name == heading:
        return f"x{card.count}"
    if counted or card.count > 1:
        return Text("{name} x{count}", name=name, count=card.count)
    return name


@lru_cache(maxsize=256)
def hand_order(game: Game[Any], pool: Pool) -> Callable[[Any], Any]:
    """The key that sorts items: as their kinds were given, or else by label."""
    kinds = schema_of(game).kinds.get(pool.name)
    if kinds is None:
        return {item: _label_order(label) for item, label in pool.labels.items()}.__getitem__
    places: dict[Any, int] = {}
    ranks = {item: places.setdefault(kind.name, len(places)) for item, kind in kinds.items()}
    return ranks.__getitem__


def _label_order(label: Any) -> tuple[float, list[str | float]]:
    """Numbers first, then words, with card-2 before card-10."""
    if isinstance(label, int):
        return label, []
    parts = re.split("([0-9]+)", word(label).casefold())
    return float("inf"), [float(part) if n % 2 else part for n, part in enumerate(parts)]
