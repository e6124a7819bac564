"""Finds a value in plain sight that follows a secret through several deals or throws.

This is for where twins cannot be compared, since what is public may rightly differ between them.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from boardcore import Match, Rolled
from boardcore.engine.inspection import event_count, sees, zones
from boardcore.testing.failure import Broken
from boardcore.testing.twins import Witness, differences, who

RULE = "secrets stay secret"
MEANT = "If the rulebook tells that, say so with t.disclose, t.show or an event that `reveals`"
FEWEST = 5
Places = dict[str, set[Any]]


def refuse_naming(
    witness: Witness, matches: Sequence[Match[Any]], hidden: Sequence[Places]
) -> None:
    """Fail if one value that the viewer sees names what is in one hidden place, in every match."""
    if len(matches) < FEWEST:
        return
    for path, values in differences([witness.seen(match) for match in matches]):
        if path.startswith("the event Moved"):
            continue  # a seat may rightly see an item go to a hidden place
        if not all(isinstance(value, int | str) for value in values) or len(set(values)) < 3:
            continue
        for place in [place for place, names in hidden[0].items() if _names(values[0], names)]:
            if all(_names(v, h.get(place, set())) for v, h in zip(values, hidden, strict=True)):
                raise Broken(RULE, f"{who(witness.viewer)} sees {path}, which gives away {place}")


def _names(value: Any, names: set[Any]) -> bool:
    if isinstance(value, str):
        return value in names or any(str(name) in value.split() for name in names)
    return value in names


def hidden_items(match: Match[Any], viewer: int | None, any_place: bool = False) -> Places:
    """The ids and labels in each place that the viewer cannot see."""
    places: Places = {}
    for zone in zones(match.game):
        if not sees(match, viewer, zone) and zone.among != ():
            labels = zone.pool.labels if zone.pool else {}
            names = [{item, labels.get(item, item)} for item in zone.contents(match.state)]
            if zone.top_shown and names:
                names[-1] = set()
            places |= {f"{zone.name}[{i}]": each for i, each in enumerate(names)}
            places |= {f"{zone.name}[{-i}]": each for i, each in enumerate(names[::-1][:3], 1)}
            if any_place and 3 * len(names) <= len(set(labels.values())):
                places[zone.name] = set().union(*names)
    return places


def hidden_dice(before: Match[Any], match: Match[Any], viewer: int | None) -> Places:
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


def refuse_following(witness: Witness, matches: Sequence[Match[Any]]) -> None:
    """Fail if a public value always follows from one secret, and samples do not keep to that."""
    views = [witness.seen(match) for match in matches]
    varying = [
        (path, values)
        for path, values in differences(views)
        if all(isinstance(value, Hashable) for value in values)
        # A value that is nearly always the same follows from anything, by chance.
        and 4 * max(Counter(values).values()) <= 3 * len(values)
    ]
    secrets = [_secrets(match) for match in matches] if varying else [{}]
    for secret in secrets[0]:
        truths = [each.get(secret) for each in secrets]
        if None in truths or 3 * len(set(truths)) > len(truths):
            continue
        for path, values in varying:
            follows = dict(zip(truths, values, strict=True))
            if [follows[truth] for truth in truths] != list(values):
                continue
            for number, (match, value) in enumerate(zip(matches, values, strict=True)):
                guess = _secrets(match.resample(None, number)).get(secret)
                if follows.get(guess, value) != value:
                    raise Broken(RULE, f"everyone sees {path}, which tells {secret}. {MEANT}")


def _secrets(match: Match[Any]) -> dict[str, Any]:
    """Where each distinct item is, and what each hidden value is, if a spectator cannot see."""
    found: dict[str, Any] = {}
    for zone in zones(match.game):
        for place, item in enumerate(() if sees(match, None, zone) else zone.contents(match.state)):
            if zone.among:
                found[f"what {zone.name}{'' if zone.single else [place]} is"] = item
            elif zone.pool and zone.pool.count(item) == 1:
                found[f"where item {item!r} of pool {zone.pool.name!r} is"] = zone.name
    return found
