"""Checks that nothing secret reaches a view, an event, a list of actions or a sample.

They compare a match with twins that differ from it only in what one viewer has never seen.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from boardcore import Event, Game, Match, Moved, Revealed, RuledOut
from boardcore.testing.failure import Broken, require
from boardcore.testing.walk import Moment, fingerprint, finish_answer, is_sealed

RULE = "secrets stay secret"
_TWINS = 5
_OPENINGS = 12


def _who(viewer: int | None) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"


def _viewers(moment: Moment) -> list[int | None]:
    """The seat that acts, and one other viewer at random."""
    others = [v for v in (*range(moment.match.game.players), None) if v != moment.seat]
    return [moment.seat, moment.rng.choice(others)]


def samples_match(moment: Moment) -> None:
    """A sample looks the same to its seat, and its own samples are those of the real match."""
    match = moment.match
    for viewer in _viewers(moment):
        twin, who = match.resample(viewer, moment.rng.randrange(2**32)), _who(viewer)
        require(twin.view(viewer) == match.view(viewer), RULE, f"a sample changes {who}'s view")
        require(
            viewer is None or twin.actions(viewer) == match.actions(viewer),
            RULE,
            f"{who}'s options in {type(match.question).__name__} depend on what it cannot see",
        )
        ours, theirs = match.resample(viewer, 1), twin.resample(viewer, 1)
        same = fingerprint(ours) == fingerprint(theirs)
        if same and moment.number % 25 == 0:
            same = (
                twin.events(viewer) == match.events(viewer) and ours.to_json() == theirs.to_json()
            )
        require(same, RULE, f"{who}'s samples depend on what it cannot see")


def moves_leak_nothing(moment: Moment) -> None:
    """Make the same move in twins: a viewer must learn only what the core says that it saw."""
    match, seat = moment.match, moment.seat
    if seat is None or moment.action is None:
        return
    real = match.clone()
    real.play(seat, moment.action)
    if real.over or (is_sealed(match) and real._table.answer(seat)):
        return  # scores may use secrets, and an answer that is still sealed has had no effect
    for viewer in _viewers(moment):
        since = len(match.events(viewer))
        # Others' sealed answers are secrets that the rules may now act on in the open.
        acts_on_secrets = is_sealed(match) and match.view(None).asked != (viewer,)
        twin = _twin_after(moment, viewer)
        if twin is None or _seen(twin, viewer, since) == _seen(real, viewer, since):
            continue
        twins = [_twin_after(moment, viewer) for _ in range(_TWINS)]
        _refuse_naming([real, twin, *filter(None, twins)], viewer, since)
        if not acts_on_secrets and _shown(twin, viewer, since) == _shown(real, viewer, since):
            ours, theirs = (_leaves(_seen(each, viewer, since)) for each in (real, twin))
            place = next(p for p in (*ours, *theirs) if ours.get(p, ...) != theirs.get(p, ...))
            raise Broken(
                RULE,
                f"after '{moment.action}', {_who(viewer)} sees {place} depend on hidden items, "
                "though none was shown to it",
            )


def opening_leaks_nothing(game: Game[Any], seed: int) -> None:
    """Twins share their start, so a leak in the deal is sought across seeds instead."""
    matches = [game.start(seed + i) for i in range(_OPENINGS)]
    for viewer in (0, game.players - 1, None):
        _refuse_naming(matches, viewer, 0, any_place=True)


def _twin_after(moment: Moment, viewer: int | None) -> Match[Any] | None:
    match, seat = moment.match, moment.seat
    assert seat is not None and moment.action is not None
    twin = match.resample(viewer, moment.rng.randrange(2**32))
    twin._table.rng.setstate(match._table.rng.getstate())  # the same dice
    if is_sealed(match) and seat != viewer:
        finish_answer(twin, seat, moment.rng)
    elif moment.action in twin.actions(seat):
        twin.play(seat, moment.action)
    else:
        return None
    return None if twin.over else twin


def _seen(match: Match[Any], viewer: int | None, since: int) -> dict[str, Any]:
    events: dict[str, list[Event]] = {}
    for event in match.events(viewer, since):
        events.setdefault(f"the event {type(event).__name__}", []).append(event)
    return {**events, "view": match.view(viewer)}


def _shown(match: Match[Any], viewer: int | None, since: int) -> list[Event]:
    """The events by which a viewer rightly learns about hidden things."""
    events = match.events(viewer, since)
    return [e for e in events if e.reveals or isinstance(e, Moved | Revealed | RuledOut)]


def _leaves(data: Any) -> dict[str, Any]:
    def walk(value: Any, path: str) -> Iterator[tuple[str, Any]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from walk(inner, f"{path}.{key}")
        elif isinstance(value, list | tuple):
            for i, inner in enumerate(value):
                yield from walk(inner, f"{path}[{i}]")
        else:
            yield path[1:], value

    return dict(walk(msgspec.to_builtins(data, str_keys=True), ""))


def _hidden(match: Match[Any], viewer: int | None, any_place: bool) -> dict[str, set[Any]]:
    """The ids and labels in each place that the viewer cannot see."""
    bit = match.game.players if viewer is None else viewer
    places: dict[str, set[Any]] = {}
    for zone in match.game._engine.layout.zones:
        if not match._table._known.sees(zone) >> bit & 1:
            labels = zone.pool.labels if zone.pool else {}
            names = [{item, labels.get(item, item)} for item in zone.contents(match.state)]
            places |= {f"{zone.name}[{i}]": each for i, each in enumerate(names)}
            places |= {f"{zone.name}[{-i}]": each for i, each in enumerate(names[::-1][:3], 1)}
            if any_place and 3 * len(names) <= len(set(labels.values())):
                places[zone.name] = set().union(*names)
    return places


def _names(value: Any, names: set[Any]) -> bool:
    if isinstance(value, str):
        return value in names or any(str(name) in value.split() for name in names)
    return value in names


def _refuse_naming(
    matches: Sequence[Match[Any]], viewer: int | None, since: int, any_place: bool = False
) -> None:
    """Fail if one value that the viewer sees follows one hidden place through all the matches."""
    if len(matches) < _TWINS:
        return
    seen = []
    for match in matches:
        told = {
            name: value
            for name, value in _seen(match, viewer, since).items()
            if name == "view"
            or not (value[0].reveals or type(value[0]).__module__ == Moved.__module__)
        }
        seen.append(_leaves(told))
    hidden = [_hidden(match, viewer, any_place) for match in matches]
    for path in seen[0]:
        values = [leaves.get(path) for leaves in seen]
        if None in values or len(set(values)) < 3:
            continue
        for place in hidden[0]:
            if all(_names(v, h.get(place, set())) for v, h in zip(values, hidden, strict=True)):
                raise Broken(RULE, f"{_who(viewer)} sees {path}, which gives away {place}")
