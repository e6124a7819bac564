"""From a table's stored branches to a match, under rules that may not be those of its moves.

A restart keeps the table where it stood, or does not open it. Only an edit of a file that is being
served plays old moves under new rules and accepts whatever comes of them.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec

import boardcore as bc
from boardcore.engine.inspection import fingerprint, step_of
from boardcore.engine.saves.document import continued, position_only, restarted
from boardcore.engine.saves.text import alike, parsed
from boardcore.support.enums import encode
from boardcore.web.catalogue import ServedRules
from boardcore.web.runner import NeverReturned, RuleThreads
from boardcore.web.storage.records import Branch, BranchLine, Cause

ReadLine = Callable[[int], Awaitable[BranchLine]]

_MOST_ASIDE = 8
"""How many of the latest branches that were set aside an edit tries again."""


class OtherRules(bc.SaveError):
    """The served rules cannot put a table where it stood. The message may hold secrets."""


class Reopening(NamedTuple):
    """A match, and the branch that it goes on from here."""

    match: bc.Match[Any]
    branch: Branch
    line: BranchLine | None = None
    """What the store holds of the branch; None if the branch is new."""
    aside: Mapping[int, bool] = {}
    lost: int = 0
    """How many last actions edited rules do not allow."""
    fault: bc.BoardcoreError | None = None
    """Why they do not allow the first of those."""
    size: int = 0
    """The bytes of the save that it came from."""


def position_digest(match: bc.Match[Any]) -> str:
    return sha256(fingerprint(match) + encode(match.result)).hexdigest()[:16]


async def after_restart(
    rules: ServedRules, branches: Sequence[Branch], read: ReadLine, runner: RuleThreads
) -> Reopening:
    """The table where it stood, or else `OtherRules`."""
    last = branches[-1]
    source = _just_left(rules, branches) or last
    line = await read(source.number)
    match, whole = await runner.run(partial(_standing, rules.game, line), size=len(line.save))
    if whole and last.rules == rules.name:
        return Reopening(match, last, line)
    aside = {} if source is last else {source.number: False}
    return Reopening(
        match, _next(branches, source, "restart", rules), aside=aside, size=len(line.save)
    )


async def after_edit(
    rules: ServedRules, branches: Sequence[Branch], read: ReadLine, runner: RuleThreads
) -> Reopening:
    """The table replayed under edited rules, as far as they allow.

    An earlier edit may have cut the match short, so the branches that were set aside are tried
    too. The one that gets furthest goes on, unless the file has merely been changed back.
    """
    last, left = branches[-1], _just_left(rules, branches)
    aside = [each for each in branches[-2::-1] if each.aside][:_MOST_ASIDE]
    tried: dict[int, tuple[int, Reopening]] = {}
    for source in [last, *([left] if left else aside)]:
        line, branch = await read(source.number), _next(branches, source, "edit", rules)
        try:
            replay = partial(_replayed, rules, source, line, branch)
            tried[source.number] = await runner.run(replay, size=len(line.save))
        except NeverReturned:
            raise
        except bc.BoardcoreError as error:
            failure = error
    if not tried:
        raise failure
    best = max(tried, key=lambda number: tried[number][0])
    if left and left.number in tried:
        best = left.number
    outcome = tried[best][1]
    changes = {best: outcome.lost > 0}
    if best != last.number:
        cut_short = last.number not in tried or tried[last.number][1].lost > 0
        changes[last.number] = cut_short or last.played
    return outcome._replace(aside=changes)


def _replayed(
    rules: ServedRules, source: Branch, line: BranchLine, branch: Branch
) -> tuple[int, Reopening]:
    """With how far it got. Its history would leave out all that came before a snapshot."""
    if source.rules == rules.name:
        outcome = Reopening(_standing(rules.game, line)[0], branch)
    else:
        match, lost, fault = restarted(line.save, line.moves, rules.game)
        outcome = Reopening(match, branch, lost=lost, fault=fault)
    seats = range(outcome.match.game.players)
    return sum(step_of(outcome.match, seat) for seat in seats), outcome._replace(
        size=len(line.save)
    )


def _next(branches: Sequence[Branch], parent: Branch, cause: Cause, rules: ServedRules) -> Branch:
    return Branch(branches[-1].number + 1, parent.number, cause, rules.name)


def _just_left(rules: ServedRules, branches: Sequence[Branch]) -> Branch | None:
    """The branch of these very rules, if only changes of the rules have happened since.

    What bots did under an edit does not count, since they move before anybody can take it back.
    """
    for branch in reversed(branches):
        if branch.rules == rules.name:
            return branch
        idle_edit = branch.cause == "edit" and not branch.played
        idle_restart = branch.cause == "restart" and not branch.moves
        if not (idle_edit or idle_restart):
            break
    return None


def _standing(game: type[bc.Game[Any]], line: BranchLine) -> tuple[bc.Match[Any], bool]:
    """The match just where the line ended, and whether its whole history still leads there.

    No name or version can vouch for the rules, so a replay counts only if it ends as it did.
    """
    try:
        with suppress(bc.BoardcoreError):
            match = continued(line.save, line.moves, game)
            if position_digest(match) == line.position:
                return match, True
            if not line.moves and _agrees(match, line.save):
                return match, True
            # Moves of format 1 have no digest, so their save is the only evidence of their rules.
            if line.position is None and _agrees(continued(line.save, [], game), line.save):
                return match, True
        match = continued(position_only(line.save), line.moves, game)
    except (bc.BoardcoreError, msgspec.MsgspecError, LookupError, TypeError) as error:
        raise OtherRules(str(error)) from error
    if line.moves and position_digest(match) != line.position:
        raise OtherRules(f"its last {len(line.moves)} moves may not end as they did")
    return match, False


def _agrees(match: bc.Match[Any], save: bytes) -> bool:
    """Whether the match is what the save recorded. The state may have gained fields since."""
    now, document = parsed(match.to_json()), parsed(save)
    if any(now[key] != document[key] for key in ("rules", "expansions")):
        return False
    parts = "state", "result", "rng", "steps"
    return all(_includes(now["snapshot"][part], document["snapshot"][part]) for part in parts)


def _includes(new: Any, old: Any) -> bool:
    if isinstance(new, dict) and isinstance(old, dict):
        return all(key in new and _includes(new[key], old[key]) for key in old)
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_includes, new, old))
    return alike(new, old)
