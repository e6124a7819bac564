"""Checks that a match is sound: its components, its actions, its clones and its saves."""

import json
import pickle
from collections import Counter
from typing import Any

from boardcore import BoardcoreError, IllegalAction, Match, Moved, from_json
from boardcore.engine.inspection import (
    compiled,
    contradicted,
    event_count,
    fingerprint,
    is_sealed,
    table_of,
    zones,
)
from boardcore.engine.moves.result import bounds_of
from boardcore.engine.saves.snapshot import play_on_from, problems
from boardcore.support.enums import encode
from boardcore.testing.failure import Broken, require
from boardcore.testing.walk import Moment, finish_answer

_LISTED = 20_000
_TRIED = 3


def components_are_conserved(moment: Moment) -> None:
    match = moment.match
    compiled(match.game).layout.check_shape(match.state)
    for problem in problems(match.game, match.state):
        raise Broken("components are conserved", problem)
    if zone := contradicted(match):
        raise Broken(
            "components are conserved",
            f"{zone} holds something that did not get there through t.move or t.draw, "
            "or that its declaration rules out",
        )


def scores_keep_their_bounds(moment: Moment) -> None:
    result, rule = moment.match.result, "scores keep their bounds"
    if result is None:
        return
    bounds, scores = bounds_of(moment.match.game), result.scores
    slack = 1e-9 * max(1, *map(abs, scores))  # for rounding, as when a pot is split three ways
    if bounds.least is not None:
        require(min(scores) >= bounds.least, rule, f"{min(scores)} is below {bounds.least}")
    if bounds.most is not None:
        require(max(scores) <= bounds.most, rule, f"{max(scores)} is above {bounds.most}")
    if bounds.zero_sum:
        require(abs(sum(scores)) <= slack, rule, f"the scores {list(scores)} do not add up to 0")


def moves_go_through_the_table(moment: Moment) -> None:
    """Each zone must grow and shrink by just what the events say."""
    match = moment.match
    if moment.seat is None or moment.action is None:
        return
    after = match.clone()
    after.play(moment.seat, moment.action)
    moved: Counter[str] = Counter()
    for event in after.events(None, event_count(match, None)):
        if isinstance(event, Moved):
            moved[event.source] -= event.count
            moved[event.target] += event.count
    for zone in zones(match.game):
        growth = len(zone.contents(after.state)) - len(zone.contents(match.state))
        require(
            zone.pool is None or growth == moved[zone.name],
            "components are conserved",
            f"after '{moment.action}', {zone.name} has changed with no event: use t.move or t.draw",
        )


def actions_round_trip(moment: Moment) -> None:
    match, seat, game, rule = moment.match, moment.seat, moment.match.game, "actions round-trip"
    if seat is None:
        return
    legal = match.actions(seat)
    listed = legal[:_LISTED]
    require(len(set(listed)) == len(listed), "actions are distinct", "an action is listed twice")
    for action in listed if len(listed) <= 12 else [moment.rng.choice(legal) for _ in range(12)]:
        require(legal.count(action) == 1, "actions are distinct", "an action is listed twice")
        try:
            by_id = game.action_from_id(game.action_id(action, match), match)
            by_text = game.parse_action(str(action))
            by_json = game.decode_action(encode(action))
        except IllegalAction as error:
            raise Broken(rule, f"{action!r} is offered, but {error}") from None
        require(by_id == by_json == action, rule, f"the id or JSON of {action!r} gives another")
        require(by_text == action, rule, f"the text '{action}' is read as {by_text!r}")


def listed_actions_are_accepted(moment: Moment) -> None:
    match, seat, rng = moment.match, moment.seat, moment.rng
    if seat is None:
        return
    before = fingerprint(match)
    twin = match.clone()
    legal = twin.actions(seat)
    require(
        fingerprint(twin) == before and legal == match.actions(seat),
        "listing changes nothing",
        f"{type(match.question).__name__}.options changes the state or draws from t.rng",
    )
    for _ in range(min(_TRIED, len(legal))):
        action = rng.choice(legal)
        try:
            match.clone().play(seat, action)
        except BoardcoreError as error:
            raise Broken("listed actions are accepted", f"'{action}': {error}") from error
    require(
        fingerprint(match) == before,
        "clones are independent",
        "playing on a clone changed the original: does a field hold a list, against its type?",
    )


def others_are_refused(moment: Moment) -> None:
    match, rng, rule = moment.match, moment.rng, "other actions are refused"
    game = match.game
    before, history = fingerprint(match), event_count(match, None)
    for _ in range(_TRIED):
        seat = rng.randrange(game.players)
        near = game.action_id(moment.action, match) + rng.randint(-3, 3) if moment.action else 0
        number = near % game.num_actions if rng.randrange(2) else rng.randrange(game.num_actions)
        action = game.action_from_id(number, match)
        if action not in match.actions(seat):
            try:
                match.play(seat, action)
            except IllegalAction:
                continue
            raise Broken(rule, f"seat {seat} could play '{action}', which is not listed")
    unchanged = fingerprint(match) == before and event_count(match, None) == history
    require(unchanged, rule, "a refusal left a trace: does why_not change the state?")


def order_of_answers_is_irrelevant(moment: Moment) -> None:
    match, rule = moment.match, "the order of simultaneous answers changes nothing"
    if len(match.to_act) < 2 or not is_sealed(match):
        return
    forward, backward = match.clone(), match.clone()
    answers = {}
    for seat in match.to_act:
        require(
            forward.actions(seat) == match.actions(seat) and forward.view(seat) == match.view(seat),
            rule,
            f"seat {seat}'s options or view depend on another seat's sealed answer",
        )
        answers[seat] = finish_answer(forward, seat, moment.rng)
    for seat in reversed(match.to_act):
        for action in answers[seat]:
            require(
                action in backward.actions(seat), rule, f"'{action}' is legal in one order only"
            )
            backward.play(seat, action)
    same = fingerprint(forward) == fingerprint(backward) and forward.result == backward.result
    viewer = moment.rng.randrange(match.game.players)
    require(same and forward.events(viewer) == backward.events(viewer), rule, "the outcome differs")


def saves_round_trip(moment: Moment) -> None:
    match, rule = moment.match, "saves round-trip"

    def fits(digits: str) -> None:
        require(abs(int(digits)) <= 2**53, rule, "an integer is too wide for JSON: use a CellSet")

    sample = match.resample(moment.rng.randrange(match.game.players), moment.number)
    try:
        for original in (match, sample):
            data = original.to_json()
            json.loads(data, parse_int=fits)
            opened = from_json(data, game=match.game)
            require(opened.state == original.state, rule, "the state is not as its types say")
            require(opened.to_json() == data, rule, "a save opens as another match")
    except (BoardcoreError, TypeError) as error:
        # Opening a sample's save plays on from it, so the fault may be the sample's.
        _play_to_the_end(sample)
        raise Broken(rule, str(error)) from error


def _play_to_the_end(sample: Match[Any]) -> None:
    try:
        play_on_from(table_of(sample))
    except BoardcoreError as error:
        raise Broken("samples play to the end", f"{error}{_why_in_a_sample(sample)}") from error


def _why_in_a_sample(match: Match[Any]) -> str:
    values = dict.fromkeys(zone.field for zone in zones(match.game) if zone.pool is None)
    if not values:
        return ""
    return (
        f". A sample guesses {', '.join(values)} afresh, so the cause may be a guess that cannot "
        "be true: refuse those in your game's validate()"
    )


def pickles_round_trip(moment: Moment) -> None:
    twin: Match[Any] = pickle.loads(pickle.dumps(moment.match))
    same = fingerprint(twin) == fingerprint(moment.match)
    require(same, "saves round-trip", "a pickle opens as another match")
