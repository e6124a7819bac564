"""What a worker does: bots' moves, hints and replay pages."""

import faulthandler
import os
import pickle
import sys
import time
import traceback
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.bots import MctsBot, Turn
from boardcore.engine.inspection import answer_of, event_count, is_sealed
from boardcore.web.branches import replayed
from boardcore.web.store import Move

_RUN_SECONDS = 0.25
_HINT_MS = 1000
_HINTS = 3
_DEALS = 100
"""How many deals are tried before a seat's options are taken to be common knowledge."""


class Position(NamedTuple):
    """A match, in the form that costs the server nothing to send."""

    game: bytes
    save: bytes
    moves: list[Move]

    def match(self) -> bc.Match[Any]:
        return replayed(_unpickled(self.game), self.save, self.moves)


_unpickled = lru_cache(maxsize=16)(pickle.loads)


def _turn(match: bc.Match[Any], seat: int, seed: int) -> Turn:
    return Turn(match, seat, bc.Rng(seed, f"seat {seat} step {match.view(seat).step}"))


def bot_move(
    position: Position, spec: bytes, seat: int, seed: int, watched: bool
) -> tuple[list[str], bool]:
    """The bot's next actions: those that follow quickly, up to the end of a sealed answer.

    The flag tells whether its options were secret. A bot that answered at once would then show the
    people at a `watched` table that it had no choice, so it thinks about another deal instead.
    """
    make_bot = _unpickled(spec)
    match, bot, actions = position.match(), make_bot(), list[str]()
    until, secret = None, False
    while seat in match.to_act and (until is None or time.monotonic() < until):
        sealed = is_sealed(match)
        decoy = _decoy(match, seat, seed) if watched else None
        secret = secret or decoy is not None
        if decoy is not None and len(match.actions(seat)) == 1:
            make_bot().choose(_turn(decoy, seat, seed))
            action = match.actions(seat)[0]
        else:
            action = bot.choose(_turn(match, seat, seed))
        match.play(seat, action)
        actions.append(str(action))
        until = until or time.monotonic() + _RUN_SECONDS
        if sealed and not answer_of(match, seat):
            break  # it has resolved here, but another seat may yet take its own answer back
    return actions, secret


def _decoy(match: bc.Match[Any], seat: int, seed: int) -> bc.Match[Any] | None:
    """A deal in which the seat has a choice, if a spectator cannot tell what its options are.

    It depends only on what a spectator knows, and so does the time that it takes to find.
    """
    rng = bc.Rng(seed, f"decoy {event_count(match, None)}")
    seen, decoy = set(), None
    for _ in range(_DEALS):
        try:
            deal = match.resample(None, rng.randrange(2**31))
            options = deal.actions(seat)
        except bc.BoardcoreError:  # A game that cannot be sampled can still be played.
            break
        seen.add((len(options), *map(str, options[:1])))
        if len(options) > 1:
            decoy = deal
        if decoy is not None and len(seen) > 1:
            return decoy
    return None


def hints(position: Position, seat: int, seed: int, seconds: float) -> list[dict[str, Any]]:
    bot = MctsBot(ms=min(_HINT_MS, 250 * seconds))
    moves = bot.analyse(_turn(position.match(), seat, seed))[:_HINTS]
    return [{"actions": list(map(str, move.actions)), "value": move.value} for move in moves]


def replay_page(position: Position, names: tuple[str, ...]) -> str:
    from boardcore.render.replay.page import page
    from boardcore.render.replay.story import steps

    match = position.match()
    return page(match.game, steps(match, None, sealed=True), "with every sealed move", names)


def serve() -> None:
    """A worker's life, until the server hangs up."""
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # a bot's prints must not mix with the answers
    if sys.platform != "win32":
        os.nice(5)
    answer: tuple[bool, object] = True, None
    with suppress(BrokenPipeError):
        while True:
            data = pickle.dumps(answer)
            answers.write(len(data).to_bytes(8) + data)
            answers.flush()
            if not (size := int.from_bytes(jobs.read(8))):
                break
            seconds, function, arguments = pickle.loads(jobs.read(size))
            # If the server is killed meanwhile, a stuck bot must not live on.
            faulthandler.dump_traceback_later(seconds + 2, exit=True)
            try:
                answer = True, function(*arguments)
            except Exception:
                answer = False, traceback.format_exc()
            faulthandler.cancel_dump_traceback_later()
    os._exit(0)
