"""Looking back over a match: how much each move lost, by what its seat knew at the time."""

from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from boardcore import Action, Match, Played, Rng
from boardcore.bots.mcts import MctsBot
from boardcore.bots.moves import Line, goes_on, is_free
from boardcore.engine.inspection import answer_of, is_follow_up, is_sealed
from boardcore.engine.play.chance_detector import Luck
from boardcore.engine.play.turn import Turn


class Past(NamedTuple):
    """A move that was played."""

    at: int
    """How many actions came before it."""
    seat: int
    actions: Line
    before: Match[Any]


def turn_at(match: Match[Any], seat: int) -> Turn:
    """Its generator rests on nothing secret, so the advice does not either."""
    return Turn(match, seat, Rng(0, f"seat {seat} step {match.view(seat).step}"))


def knows_secrets(match: Match[Any], seat: int) -> bool:
    """Whether a seat sees, or has been told, anything that a spectator has not."""
    own, public = match.view(seat), match.view(None)
    return bool(own.state != public.state or match.events(seat) != match.events(None))


def actions_seen(match: Match[Any], seat: int) -> int:
    """How many actions a seat knows of. The true number would tell of others' sealed ones."""
    return sum(isinstance(event, Played) for event in match.events(seat))


def past_moves(match: Match[Any], seats: Container[int]) -> Iterator[Past]:
    """The moves of these seats in which they had a choice."""
    history, position = match.history, match.rewound()
    owed = [0] * match.game.players  # how many actions of each seat's last move are yet to come
    for at, (seat, action) in enumerate(history):
        if owed[seat]:
            owed[seat] -= 1
        elif seat in seats and len(position.actions(seat)) > 1:
            later = (history[i][1] for i in range(at, len(history)) if history[i][0] == seat)
            move = _move(position.clone(), seat, later)
            owed[seat] = len(move) - 1
            yield Past(at, seat, move, position.clone())
        position.play(seat, action)


def _move(match: Match[Any], seat: int, actions: Iterator[Action]) -> Line:
    """It ends where the seat learns something, since what follows was chosen with that in mind."""
    luck, unanswered = Luck(match, seat), False
    move: list[Action] = []
    for action in actions:
        if action not in match.actions(seat):
            break  # it answered something that another seat did meanwhile
        sealed = is_sealed(match)
        unanswered = unanswered if is_follow_up(match) else is_free(match, action)
        match.play(seat, action)
        move.append(action)
        more = answer_of(match, seat) if sealed else goes_on(match, seat, unanswered)
        if not more or seat not in match.to_act or luck.struck(match):
            break
    return tuple(move)


def loss(bot: MctsBot, past: Past) -> tuple[float, Line]:
    """How much better the bot's own move is, and that move.

    A second search compares just the two, since the winner of the first was partly lucky.
    """
    turn = turn_at(past.before, past.seat)
    best = bot.analyse(turn)[0].actions
    if best == past.actions[: len(best)]:
        return 0.0, past.actions
    values = {move.actions: move.value for move in bot.analyse(turn, [past.actions, best])}
    gap = values[best] - values[past.actions] if len(values) == 2 else 0.0
    return (gap, best) if gap > 0 else (0.0, past.actions)
