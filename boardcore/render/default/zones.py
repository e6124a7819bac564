"""A zone's items as cards."""

import re
from collections import Counter as Tally
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from boardcore import Game
from boardcore.engine.schema.pools import Zone
from boardcore.engine.schema.words import word
from boardcore.render.default.card_faces import face
from boardcore.render.default.items import MOST_CARDS, Listing, Slip
from boardcore.render.lettering import counted
from boardcore.render.model import Card, Counter, Panel, Part

LONG_PILE = 8


def zone_part(game: Game[Any], zone: Zone, name: str, value: Any) -> Part:
    """What a seat sees of a zone of a pool's items."""
    pool = zone.pool
    assert pool is not None
    items = [value] if zone.single else value
    in_order = sorted(items, key=lambda item: _label_order(pool.labels[item]))
    cards = [face(game, pool, item) for item in (in_order if zone.is_hand else items)]
    top = ""
    # A long pile with many alike is summed up, and keeps only its top in order.
    if sum(1 for _ in groupby(cards)) > max(LONG_PILE, len(Tally(cards))):
        top, cards = f"{cards[-1].name} on top", [face(game, pool, item) for item in in_order]
    runs = [replace(card, count=len(list(run))) for card, run in groupby(cards)]
    title = f"{name}, with {top}" if top else name
    if [card.name for card in runs] == [name]:
        return Counter(name, f"x{len(cards)}") if type(runs[0]) is Slip else runs[0]
    if any(type(card) is Card for card in runs):
        return Panel(title, runs)
    words = counted((card.name for card in cards), 2 if zone.is_hand or top else 3) or "none"
    words = f"{words}; {top}" if top else words
    return Listing(name, words, cards=tuple(runs) if len(runs) <= MOST_CARDS else (), title=title)


def _label_order(label: Any) -> tuple[float, list[str | float]]:
    """Numbers first, then words, with card-2 before card-10."""
    if isinstance(label, int):
        return label, []
    parts = re.split("([0-9]+)", word(label).casefold())
    return float("inf"), [float(part) if n % 2 else part for n, part in enumerate(parts)]
