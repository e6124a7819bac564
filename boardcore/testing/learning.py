"""Advice for learners: finds different views that the adapters' observation makes the same."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from boardcore import Action, Game, Match, MissingExtra, Rng, View
from boardcore.engine.encoder.words import FULL
from boardcore.engine.inspection import compiled, zones
from boardcore.grid import CellMap, EndlessSet, TileMap
from boardcore.testing.walk import Moment, walk

_MOMENTS = 24
_MOVES = 9
_MOST_IDS = 100_000  # a sealed answer has an entry for each
_MOST_TOLD = 3


def advice(game: Game[Any], seed: int, limit: int, length: int) -> list[str]:
    """Try several moves at some moments of a game, and compare what their seat then observes."""
    from boardcore.adapters.encoding import Encoder

    if sum(kind.size for kind in compiled(game).codec.kinds if not kind.groups) > _MOST_IDS:
        return []
    found: dict[str, str] = {}
    gap = length // _MOMENTS + 1
    try:
        encoder = Encoder(game, observation=FULL)

        def compare(moment: Moment) -> None:
            if moment.seat is not None and moment.rng.randrange(gap) == 0:
                encoder.observe(moment.match, moment.seat)  # to meet what the rules hold
                for path, text in _lookalikes(encoder, moment.match, moment.seat, moment.rng):
                    found.setdefault("".join(c for c in path if not c.isdigit()), text)

        walk(game, seed, [compare], limit)
    except MissingExtra:  # then nobody here is training a learner
        return []
    except Exception as error:  # a game that is never encoded is still sound
        return [f"a learner cannot observe this game: {getattr(error, 'problem', error)}"]
    held = [re.fullmatch(r"held\.(.+)\.(\w+)", each) for each in encoder.omitted]
    lost = [f"`{each[2]}` in {each[1]}" for each in held if each]
    told = list(found.values())[:_MOST_TOLD]
    if lost:
        told.append(
            f"a learner is not given {', '.join(lost)}: "
            "annotate each where the rule sets it, or on a line of its own, as in `price: int`"
        )
    return told


def _lookalikes(encoder: Any, match: Match[Any], seat: int, rng: Rng) -> Iterator[tuple[str, str]]:
    legal = match.actions(seat)
    seen: dict[bytes, tuple[Action, View[Any]]] = {}
    near = rng.randrange(len(legal))  # neighbours in the list differ in the least
    picks = {rng.randrange(len(legal)) for _ in range(_MOVES)}
    for action in (legal[n] for n in sorted({*picks, *range(len(legal))[near : near + 3]})):
        after = match.clone()
        after.play(seat, action)
        if after.over:
            continue
        view = after.view(seat)
        first, other = seen.setdefault(encoder.observe(after, seat).tobytes(), (action, view))
        for path in _differences(match.game, other, view)[:1]:
            text = f"'{first}' and '{action}' give a learner the same observation"
            yield path, f"{text}, though {path} differs"


def _differences(game: Game[Any], one: View[Any], other: View[Any]) -> list[str]:
    """The paths at which two views differ, where items that share a label count as the same."""
    labels = {f"state.{zone.name}": zone.pool.labels for zone in zones(game) if zone.pool}

    def paths(a: Any, b: Any, path: str) -> Iterator[str]:
        if path in labels:
            a, b = (_labelled(held, labels[path]) for held in (a, b))
        if a == b:
            return
        if path in labels and isinstance(a, list) and isinstance(b, list):
            yield f"the order of {path}" if Counter(a) == Counter(b) else path
        elif (
            type(a) is not type(b)
            or path in labels
            or isinstance(a, CellMap | EndlessSet | TileMap)
        ):
            yield path
        elif isinstance(a, Struct):
            for name in a.__struct_fields__:
                yield from paths(getattr(a, name), getattr(b, name), f"{path}.{name}".lstrip("."))
        elif isinstance(a, list) and len(a) == len(b):
            for i, pair in enumerate(zip(a, b, strict=True)):
                yield from paths(*pair, f"{path}[{i}]")
        else:
            yield path

    return list(paths(one, other, ""))


def _labelled(held: Any, labels: dict[Any, Any]) -> Any:
    return [labels.get(item) for item in held] if isinstance(held, list) else labels.get(held, held)
