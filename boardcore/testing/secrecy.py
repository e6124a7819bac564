"""Checks that nothing secret reaches a view, an event, a list of actions or a sample.

They compare a match with twins that differ from it only in what one viewer has never seen.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from boardcore import Disclosed, Event, Game, Match, Moved, Revealed, Rng, Rolled, RuledOut, Shown
from boardcore.engine.inspection import (
    answer_of,
    compiled,
    event_count,
    fingerprint,
    held_by_rules,
    is_sealed,
    sees,
    table_of,
    zones,
)
from boardcore.engine.waiting.lowering import local_name
from boardcore.testing.failure import Broken, require
from boardcore.testing.walk import Moment, finish_answer

RULE = "secrets stay secret"
_TWINS = 5
_OPENINGS = 12
_THROWS = 16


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
        _compare_samples(match, twin, viewer, whole=moment.number % 25 == 0)


def _compare_samples(match: Match[Any], twin: Match[Any], viewer: int | None, whole: bool) -> None:
    """Matches that a viewer cannot tell apart must give it the same samples, in every part."""
    ours, theirs = match.resample(viewer, 1), twin.resample(viewer, 1)
    problem = f"{_who(viewer)}'s samples depend on what it cannot see"
    require(fingerprint(ours) == fingerprint(theirs), RULE, problem)
    for seat in range(match.game.players):
        require(ours.view(seat) == theirs.view(seat), RULE, f"{problem}, in seat {seat}'s view")
    if whole:
        same = twin.events(viewer) == match.events(viewer) and ours.to_json() == theirs.to_json()
        require(same, RULE, f"{problem}, in their saves")


def moves_leak_nothing(moment: Moment) -> None:
    """Make the same move in twins: a viewer must learn only what the core says that it saw."""
    match, seat = moment.match, moment.seat
    if seat is None or moment.action is None:
        return
    real = match.clone()
    real.play(seat, moment.action)
    if real.over or (is_sealed(match) and answer_of(real, seat)):
        return  # scores may use secrets, and an answer that is still sealed has had no effect
    for viewer in _viewers(moment):
        since = event_count(match, viewer)
        if any(isinstance(event, Rolled) for event in real.events(viewer, since)):
            _refuse_telling_dice(moment, viewer, since)
        # Others' sealed answers are secrets that the rules may now act on in the open.
        acts_on_secrets = is_sealed(match) and match.view(None).asked != (viewer,)
        twin = _twin_after(moment, viewer)
        if twin is None:
            continue
        if _seen(twin, viewer, since) == _seen(real, viewer, since):
            if (twin.events(viewer, since), twin.to_act) == (
                real.events(viewer, since),
                real.to_act,
            ):
                _refuse_held_secrets(real, twin, viewer)
                # Unlike a mere sample, this twin has had another past: another sealed answer.
                _compare_samples(
                    real, twin, viewer, whole=acts_on_secrets and moment.number % 5 == 0
                )
            continue
        if not acts_on_secrets:
            _refuse_telling_skips(real, twin, viewer, since)
        twins = [_twin_after(moment, viewer) for _ in range(_TWINS)]
        _refuse_naming([real, twin, *filter(None, twins)], viewer, since)
        if not acts_on_secrets and _shown(twin, viewer, since) == _shown(real, viewer, since):
            place, _ = next(_differences([_seen(each, viewer, since) for each in (real, twin)]))
            raise Broken(
                RULE,
                f"after '{moment.action}', {_who(viewer)} sees {place} depend on hidden items, "
                "though none was shown to it",
            )


def _refuse_held_secrets(match: Match[Any], twin: Match[Any], viewer: int | None) -> None:
    """A sample keeps all that a waiting rule holds, so in twins that must be the same."""
    advice = "What a rule holds across a wait is public: leave a secret in its zone until after it"
    pairs = zip_longest(held_by_rules(match), held_by_rules(twin), fillvalue=(None, None))
    for (ours, our_reply), (theirs, their_reply) in pairs:
        waiting = ours or theirs
        assert waiting is not None
        rule = compiled(match.game).program.rules.by_name[waiting.rule]
        where = rule.place(rule.points.get(waiting.at, rule.start))
        if not (ours and theirs and (ours.rule, ours.at) == (theirs.rule, theirs.at)):
            secret = f"whether {rule.name} waits here"
        elif names := [name for name in ours.holds if ours.holds[name] != theirs.holds[name]]:
            secret = f"`{local_name(names[0])}`, which {rule.name} holds here,"
        elif our_reply != their_reply:
            secret = f"the answer that {rule.name} is about to be given"
        else:
            continue
        raise Broken(RULE, f"{where}: {secret} depends on what {_who(viewer)} cannot see. {advice}")


def _refuse_telling_skips(
    real: Match[Any], twin: Match[Any], viewer: int | None, since: int
) -> None:
    """A question that plays itself in one of two deals shows how many options its seat had."""
    for one, other in (real, twin), (twin, real):
        short, long = one.events(viewer, since), other.events(viewer, since)
        if one.question and one.question.plays_itself and long[: len(short)] == short != long:
            name = type(one.question).__name__
            raise Broken(RULE, f"{_who(viewer)} can tell from {name} playing itself what is held")


def _refuse_telling_dice(moment: Moment, viewer: int | None, since: int) -> None:
    """Twins share their dice, so a leak of a roll is sought across other throws instead."""
    assert moment.seat is not None and moment.action is not None
    matches, hidden = [moment.match.clone() for _ in range(_THROWS)], []
    for number, match in enumerate(matches):
        table_of(match).rng.setstate(Rng(moment.number * _THROWS + number).getstate())
        match.play(moment.seat, moment.action)
        if match.over or any(type(e) is not Moved for e in _shown(match, viewer, since)):
            return
        hidden.append(_hidden_dice(moment.match, match, viewer))
        if not hidden[0]:
            return
    _refuse_naming(matches, viewer, since, hidden=hidden)


def _hidden_dice(before: Match[Any], match: Match[Any], viewer: int | None) -> dict[str, set[Any]]:
    """The values in `among` zones, and the dice just rolled, that the viewer cannot see."""

    def rolls(seat: int | None) -> list[Rolled]:
        events = match.events(seat, event_count(before, seat))
        return [event for event in events if isinstance(event, Rolled)]

    unseen = [zone for zone in zones(match.game) if zone.among and not sees(match, viewer, zone)]
    cups = {zone.name: zone.contents(match.state) for zone in unseen}
    for seat in range(match.game.players):
        for number, (ours, theirs) in enumerate(zip(rolls(viewer), rolls(seat), strict=True)):
            if ours.faces is None:
                cups[f"seat {seat}'s secret rolls[{number}]"] = list(theirs.faces or ())
    return {f"{name}[{i}]": {face} for name, cup in cups.items() for i, face in enumerate(cup)}


def opening_leaks_nothing(game: Game[Any], seed: int) -> None:
    """Twins share their start, so a leak in the deal is sought across seeds instead."""
    matches = [game.start(seed + i) for i in range(_OPENINGS)]
    for viewer in (0, game.players - 1, None):
        _refuse_naming(matches, viewer, 0, any_place=True)
        for match, twin in combinations(matches if held_by_rules(matches[0]) else [], 2):
            if (match.view(viewer), match.events(viewer)) == (
                twin.view(viewer),
                twin.events(viewer),
            ):
                _refuse_held_secrets(match, twin, viewer)


def _twin_after(moment: Moment, viewer: int | None) -> Match[Any] | None:
    match, seat = moment.match, moment.seat
    assert seat is not None and moment.action is not None
    twin = match.resample(viewer, moment.rng.randrange(2**32))
    table_of(twin).rng.setstate(table_of(match).rng.getstate())  # the same dice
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
        if not _shows(event):
            events.setdefault(f"the event {type(event).__name__}", []).append(event)
    # What a seat knows follows from what it was shown, which may rightly differ.
    return {"view": replace(match.view(viewer), known={}), **events}


def _shown(match: Match[Any], viewer: int | None, since: int) -> list[Event]:
    return list(filter(_shows, match.events(viewer, since)))


def _shows(event: Event) -> bool:
    """Whether a viewer may rightly learn about hidden things from this event."""
    return event.reveals or isinstance(event, Moved | Revealed | RuledOut | Disclosed | Shown)


def _differences(values: Sequence[Any], path: str = "") -> Iterator[tuple[str, Sequence[Any]]]:
    """Each place where some values of one shape differ, with what each has there."""
    first = values[0]
    if all(value == first for value in values):
        return
    alike = all(type(value) is type(first) for value in values)
    if alike and isinstance(first, Struct):
        for name in first.__struct_fields__:
            yield from _differences([getattr(value, name) for value in values], f"{path}.{name}")
    elif alike and isinstance(first, dict):
        for key in dict.fromkeys(key for value in values for key in value):
            yield from _differences([value.get(key) for value in values], f"{path}.{key}")
    elif alike and isinstance(first, list | tuple):
        for i, column in enumerate(zip_longest(*values)):
            yield from _differences(column, f"{path}[{i}]")
    else:
        yield path.lstrip("."), values


def _hidden(match: Match[Any], viewer: int | None, any_place: bool) -> dict[str, set[Any]]:
    """The ids and labels in each place that the viewer cannot see."""
    places: dict[str, set[Any]] = {}
    for zone in zones(match.game):
        if not sees(match, viewer, zone):
            labels = zone.pool.labels if zone.pool else {}
            names = [{item, labels.get(item, item)} for item in zone.contents(match.state)]
            if zone.top_shown and names:
                names[-1] = set()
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
    matches: Sequence[Match[Any]],
    viewer: int | None,
    since: int,
    any_place: bool = False,
    hidden: Sequence[dict[str, set[Any]]] = (),
) -> None:
    """Fail if one value that the viewer sees follows one hidden place through all the matches."""
    if len(matches) < _TWINS:
        return
    seen = [_seen(match, viewer, since) for match in matches]
    for path, values in _differences(seen):
        if not all(isinstance(value, int | str) for value in values) or len(set(values)) < 3:
            continue
        hidden = hidden or [_hidden(match, viewer, any_place) for match in matches]
        for place in hidden[0]:
            if all(_names(v, h.get(place, set())) for v, h in zip(values, hidden, strict=True)):
                raise Broken(RULE, f"{_who(viewer)} sees {path}, which gives away {place}")
