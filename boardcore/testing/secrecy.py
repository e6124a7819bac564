"""Checks that nothing secret reaches a view, an event, a list of actions or a sample."""

from functools import partial
from itertools import zip_longest
from typing import Any

from boardcore import Game, Match, Moved, Rng, Rolled
from boardcore.engine.inspection import (
    answer_of,
    compiled,
    fingerprint,
    held_by_rules,
    is_sealed,
    table_of,
)
from boardcore.engine.starting import before_the_flow, begin_the_flow
from boardcore.engine.waiting.lowering import local_name
from boardcore.testing import naming
from boardcore.testing.failure import Broken, require
from boardcore.testing.naming import MEANT, RULE
from boardcore.testing.twins import Witness, differences, who
from boardcore.testing.walk import Moment, finish_answer

_OPENINGS = 48
_OPENINGS_FOR_NAMES = 12
_OPENING_TWINS = 4
_THROWS = 16


def _viewers(moment: Moment) -> list[int | None]:
    """The seat that acts, and one other viewer at random."""
    others = [v for v in (*range(moment.match.game.players), None) if v != moment.seat]
    return [moment.seat, moment.rng.choice(others)]


def _is_due(moment: Moment, gap: int) -> bool:
    """For a check whose cost grows with the match: the gap doubles whenever the match does."""
    return moment.number % (gap << (moment.number // 100).bit_length()) == 0


def samples_match(moment: Moment) -> None:
    """A sample looks the same to its seat, and its own samples are those of the real match."""
    match = moment.match
    for viewer in _viewers(moment):
        twin, name = match.resample(viewer, moment.rng.randrange(2**32)), who(viewer)
        require(twin.view(viewer) == match.view(viewer), RULE, f"a sample changes {name}'s view")
        require(
            viewer is None or twin.actions(viewer) == match.actions(viewer),
            RULE,
            f"{name}'s options in {type(match.question).__name__} depend on what it cannot see",
        )
        _compare_samples(match, twin, viewer, whole=_is_due(moment, 25))


def _compare_samples(match: Match[Any], twin: Match[Any], viewer: int | None, whole: bool) -> None:
    """Matches that a viewer cannot tell apart must give it the same samples, in every part."""
    ours, theirs = match.resample(viewer, 1), twin.resample(viewer, 1)
    problem = f"{who(viewer)}'s samples depend on what it cannot see"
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
        witness = Witness(match, viewer, partial(_same_move, moment, viewer), moment.rng)
        if any(isinstance(event, Rolled) for event in witness.events(real)):
            _refuse_telling_dice(moment, witness)
        # Others' sealed answers are secrets that the rules may now act on in the open.
        acts_on_secrets = is_sealed(match) and match.view(None).asked != (viewer,)
        if (twin := witness.twin()) is None:
            continue
        if _look_alike(witness, real, twin):
            _refuse_held_secrets(real, twin, viewer)
            # Unlike a mere sample, this twin has had another past: another sealed answer.
            _compare_samples(real, twin, viewer, whole=acts_on_secrets and _is_due(moment, 5))
        elif witness.seen(twin) != witness.seen(real):
            twins = [real, twin, *filter(None, [witness.twin() for _ in range(naming.FEWEST)])]
            naming.refuse_naming(witness, twins, [naming.hidden_items(t, viewer) for t in twins])
            if not acts_on_secrets:
                _refuse_telling(witness, real, twin, f"after '{moment.action}'")


def _same_move(moment: Moment, viewer: int | None, twin: Match[Any]) -> bool:
    seat, action = moment.seat, moment.action
    assert seat is not None and action is not None
    if is_sealed(moment.match) and seat != viewer:
        finish_answer(twin, seat, moment.rng)
    elif action in twin.actions(seat):
        twin.play(seat, action)
    else:
        return False
    return True


def _look_alike(witness: Witness, real: Match[Any], twin: Match[Any]) -> bool:
    alike = witness.events(twin) == witness.events(real) and twin.to_act == real.to_act
    return alike and witness.seen(twin) == witness.seen(real)


def _refuse_telling(witness: Witness, real: Match[Any], twin: Match[Any], when: str) -> None:
    """Twins may look different only if they were shown different things."""
    _refuse_telling_skips(witness, real, twin)
    if witness.shown(twin) != witness.shown(real):
        other = witness.twin_shown_the_same(real)
        if other is None or witness.shown(other) != witness.shown(real):
            return
        twin = other
    for place, _ in differences([witness.seen(real), witness.seen(twin)]):
        raise Broken(
            RULE,
            f"{when}, {who(witness.viewer)} sees {place} depend on hidden items, "
            f"though none was shown to it. {MEANT}",
        )
    _refuse_held_secrets(real, twin, witness.viewer)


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
        raise Broken(RULE, f"{where}: {secret} depends on what {who(viewer)} cannot see. {advice}")


def _refuse_telling_skips(witness: Witness, real: Match[Any], twin: Match[Any]) -> None:
    """A question that plays itself in one of two deals shows how many options its seat had."""
    for one, other in (real, twin), (twin, real):
        short, long = witness.events(one), witness.events(other)
        if one.question and one.question.plays_itself and long[: len(short)] == short != long:
            name, viewer = type(one.question).__name__, who(witness.viewer)
            raise Broken(RULE, f"{viewer} can tell from {name} playing itself what is held")


def _refuse_telling_dice(moment: Moment, witness: Witness) -> None:
    """Twins share their dice, so a leak of a roll is sought across other throws instead."""
    assert moment.seat is not None and moment.action is not None
    matches, hidden = [moment.match.clone() for _ in range(_THROWS)], []
    for number, match in enumerate(matches):
        table_of(match).rng.setstate(Rng(moment.number * _THROWS + number).getstate())
        match.play(moment.seat, moment.action)
        if match.over or any(type(event) is not Moved for event in witness.shown(match)):
            return
        hidden.append(naming.hidden_dice(moment.match, match, witness.viewer))
        if not hidden[0]:
            return
    naming.refuse_naming(witness, matches, hidden)


def opening_leaks_nothing(game: Game[Any], seed: int) -> None:
    """The steps before the first question are checked as a move is, and `setup` across seeds."""
    matches = [game.start(seed + i) for i in range(_OPENINGS)]
    before, rng, real = before_the_flow(game, seed), Rng(seed, "opening"), matches[0]
    for viewer in (0, game.players - 1, None):
        witness, some = Witness(before, viewer, begin_the_flow, rng), matches[:_OPENINGS_FOR_NAMES]
        naming.refuse_naming(witness, some, [naming.hidden_items(m, viewer, True) for m in some])
        for _ in range(0 if real.over else _OPENING_TWINS):
            if (twin := witness.twin()) is not None:
                _refuse_telling(witness, real, twin, "at the start")
    naming.refuse_following(witness, matches)
