"""Ways in which a sound game gives its bots worse samples than it could."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from boardcore import Game, Rng
from boardcore.engine.inspection import misremembered, unnarrowed, zones
from boardcore.engine.schema.pools import Zone
from boardcore.testing.walk import Moment, walk

_OPENINGS = 24
_GAMES = 3
_WATCHED_ACTIONS = 400


def advice(game: Game[Any], seed: int, limit: int) -> Iterator[str]:
    for zone in _always_alike(game, seed):
        yield (
            f"{zone.field} always starts with the same items: if the players know which, "
            "mark it starts_known=True, or samples will put others there"
        )
    for field in unnarrowed(game):
        yield (
            f"an event reveals something, and samples of {field} take no account of it: "
            f"if it tells of {field}, list what that could still be, and name the list in within="
        )
    for name in _misremembered(game, seed, limit):
        yield (
            f"a rule changes {name} itself, so what samples keep of it is late or lost: "
            "use t.reorder or t.shuffle"
        )


def _always_alike(game: Game[Any], seed: int) -> list[Zone]:
    """The hidden zones with fixed opening contents, which some viewer's samples would change."""
    states = [game.setup(Rng(seed + i)) for i in range(_OPENINGS)]
    first = states[0]
    unknown = [
        zone
        for zone in zones(game)
        if not (zone.seen >> game.players & 1 or zone.starts_known) and zone.contents(first)
    ]

    def could_differ(zone: Zone) -> bool:
        if zone.pool is None:
            return False  # a value that starts as a placeholder is no secret yet
        own = zone.contents(first)
        others = [z.contents(first) for z in unknown if z.pool is zone.pool and z is not zone]
        return any(zone.allows(item) and item not in own for each in others for item in each)

    def is_fixed(zone: Zone) -> bool:
        own = Counter(zone.contents(first))
        return all(Counter(zone.contents(state)) == own for state in states)

    return [zone for zone in unknown if is_fixed(zone) and could_differ(zone)]


def _misremembered(game: Game[Any], seed: int, limit: int) -> list[str]:
    found: dict[str, None] = {}

    def watch(moment: Moment) -> None:
        if zone := misremembered(moment.match):
            found[zone.field] = None

    for number in range(_GAMES if any(zone.ordered for zone in zones(game)) else 0):
        walk(game, seed + number, [watch], limit, stop=_WATCHED_ACTIONS)
    return list(found)
