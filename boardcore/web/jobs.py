"""What a worker does: bots' moves, hints and replay pages."""

import pickle
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import boardcore as bc
from boardcore.bots import MctsBot
from boardcore.bots.specs import named_spec
from boardcore.engine.inspection import answer_of, is_sealed
from boardcore.interaction.session import Session
from boardcore.web.storage.records import Move

Advice = tuple[list[str], float | None]

_RUN_SECONDS = 0.25
_HINT_MS = 1000
_HINTS = 3

_unpickled = lru_cache(maxsize=16)(pickle.loads)
# A worker opens the same save for one bot's move after another.
_opened_save = lru_cache(maxsize=32)(bc.from_json)


class PackedMatch(NamedTuple):
    """A match, in the form that costs the server nothing to send."""

    game: bytes
    save: bytes
    """In the present format, since a table whose save is older goes on from a new one."""
    moves: list[Move]

    def match(self) -> bc.Match[Any]:
        match = _opened_save(self.save, game=_unpickled(self.game)).clone()
        for seat, text in self.moves:
            match.play(seat, match.game.parse_action(text))
        return match


def bot_move(
    packed: PackedMatch, spec: bytes, seat: int, seed: int, watched: bool, once: bool = False
) -> Iterator[tuple[str, bool]]:
    """The bot's next actions: those that follow quickly, up to the end of a sealed answer.

    With `once`, it answers only the open question. The flag with each action tells whether the
    options were secret from the people at a `watched` table.
    """
    session, until = Session(packed.match(), seed=seed), None
    while seat in session.match.to_act and (until is None or time.monotonic() < until):
        sealed = is_sealed(session.match)
        secret = watched and session.has_secret_options(seat)
        action = session.think(seat, _unpickled(spec), watched=watched)
        session.play(seat, [action])
        yield str(action), secret
        until = until or time.monotonic() + _RUN_SECONDS
        # A sealed step has resolved here, but another seat may yet take its own answer back.
        if (sealed or once) and not answer_of(session.match, seat):
            break


def hints(packed: PackedMatch, seat: int, seed: int, seconds: float) -> Iterator[list[Advice]]:
    adviser = named_spec("mcts", MctsBot, ms=min(_HINT_MS, 250 * seconds))
    found = Session(packed.match(), seed=seed).hints(seat, adviser)[:_HINTS]
    yield [(list(map(str, hint.actions)), hint.value) for hint in found]


def replay_page(packed: PackedMatch, lang: str, names: tuple[str, ...]) -> Iterator[str]:
    from boardcore.render.replay.page import page
    from boardcore.render.wording import voice_of

    match = packed.match()
    yield page(match, None, voice_of(match.game, lang, names), sealed=True)
