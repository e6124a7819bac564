"""The few of a turn's hundreds of moves that bring a player's scenes nearer. For bots."""

from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter

import boardcore as bc

from ..actions import Complete, Discard, Feed, Keep, Lift, Put, Sell, Take, Use
from ..components import GROUPS
from ..rules.animals import DiscoverAnimal, MoveAnimal, SwapWith, move_steps, moves_straight
from ..rules.hand_limit import HAND_LIMIT
from ..rules.keeping_scenes import KeepFour, KeepScenes, sold
from ..rules.scenes import TakeScenes
from ..state import ROUNDS, Table
from .distances import Cell
from .evaluation import COIN, CROWDING, survey_of
from .ideas import PLACES, Ideas, Shift, ideas_of

ANIMALS = 2
SCENES = 2
"""How many of each are listed."""
GAP = 1.5
"""A basic action is listed if a quick count puts it within this many points of the best."""
FRESH_MARKET = 3.0
"""About what the best scene of a new market is worth."""
RANK = attrgetter("value", "gauge.id")


def _sources(shifts: list[Shift]) -> list[Cell]:
    return list(dict.fromkeys([source for _, source, _ in shifts]))[:ANIMALS]


def _targets(shifts: list[Shift], source: Cell) -> list[Put]:
    return [Put(*to) for to in dict.fromkeys([to for _, at, to in shifts if at == source])][:PLACES]


def _ideas_for(t: Table, seat: int) -> Ideas:
    player = t.state.players[seat]
    return ideas_of(survey_of(t, player), tuple(player.scenes), t.state.occupied)


def _ranked(t: Table, seat: int, scenes: list[int]) -> list[tuple[float, str]]:
    """What some scenes would be worth to the seat, least first."""
    return sorted(map(RANK, survey_of(t, t.state.players[seat]).scenes(scenes)))


def _sure_completion(t: Table, seat: int) -> bc.Action | None:
    """A scene that costs no SFX; one that counts icons goes last, to count the others'."""
    game, state = t.game, t.state
    shown = game.patterns.matching(state.animals, game.map.terrain, 0, state.players[seat].scenes)
    if not shown:
        return None
    return Complete(min([game.scenes[n] for n in shown], key=lambda scene: bool(scene.rates)).id)


def _extras(t: Table, seat: int, actions: bc.Actions, feeds: bool = True) -> Iterator[bc.Action]:
    """The free actions worth a look."""
    player = t.state.players[seat]
    yield from (group for group in actions.groups if type(group) is Complete)
    if player.food and feeds:
        yield from (Feed(*cell) for cell in _sources(_ideas_for(t, seat).feeds(player.food)))
    if len(player.scenes) >= 2:
        (least, scene), (next_least, _) = _ranked(t, seat, player.scenes)[:2]
        closing = t.state.round == ROUNDS and player.coins < 3
        if closing or least + next_least < 1.5 * COIN:
            yield Sell(scene)


def _turn(t: Table, seat: int, actions: bc.Actions) -> Iterator[bc.Action]:
    state, player, ideas = t.state, t.state.players[seat], _ideas_for(t, seat)
    uses = [group for group in actions.groups if type(group) is Use]
    uses.sort(key=lambda use: -t.game.spots[use].cost)
    worths: dict[bc.Action, float] = {}
    room = CROWDING ** len(player.scenes) * (len(player.scenes) < HAND_LIMIT)
    for name, use in {use.action: use for use in uses}.items():  # the cheapest space of each
        if name == "take":
            gains = [room * _ranked(t, seat, state.market)[-1][0]]
        elif name == "refresh":
            gains = [room * FRESH_MARKET]
        elif name in GROUPS:
            gains = [gain for gain, _ in ideas.discoveries(name)[:1]]
        else:
            steps = move_steps(t, seat)
            shifts = ideas.swaps if name == "swap" else ideas.moves(steps, moves_straight(t))
            gains = [gain for gain, _, _ in shifts[:1]]
        if gains:
            worths[use] = gains[0] - COIN * t.game.spots[use].cost
    # Coins carry over, but not past the last round.
    if bc.PASS in actions and (state.round < ROUNDS or not worths):
        worths[bc.PASS] = 0
    ranked = sorted(worths, key=lambda action: -worths[action])
    yield from [action for action in ranked if worths[action] >= worths[ranked[0]] - GAP]
    if ranked:  # a feed can wait for the end of the turn, unless a pass leaves none
        yield from _extras(t, seat, actions, feeds=ranked[0] == bc.PASS)


def _keeps(t: Table, seat: int, actions: bc.Actions) -> list[bc.Action]:
    """The best of the scenes drawn, and the worst of those held to sell."""
    player, gone = t.state.players[seat], sold(t, seat)
    keeps = [Keep(scene) for _, scene in _ranked(t, seat, player.drawn)[::-1]]
    sales = [Sell(scene) for _, scene in _ranked(t, seat, player.scenes) if scene not in gone]
    listed = [bc.DONE, *[keep for keep in keeps if keep in actions][:SCENES]]
    if t.answer(seat):
        listed += sales[:1]
    return [action for action in listed if action in actions]


def shortlist(t: Table, seat: int, actions: bc.Actions) -> Iterable[bc.Action] | None:
    player = t.state.players[seat]
    match t.question:
        case bc.Wait(name="take-turn" | "end-turn") if sure := _sure_completion(t, seat):
            return [sure]
        case bc.Wait(name="take-turn"):
            return _turn(t, seat, actions)
        case bc.Wait(name="end-turn"):
            return chain([bc.DONE], _extras(t, seat, actions))
        case DiscoverAnimal(group=group):
            return [action for _, action in _ideas_for(t, seat).discoveries(group)]
        case bc.Wait(name="choose-animal-to-move"):
            shifts = _ideas_for(t, seat).moves(move_steps(t, seat), moves_straight(t))
            return [Lift(*cell) for cell in _sources(shifts)]
        case bc.Wait(name="choose-animal-to-swap"):
            return [Lift(*cell) for cell in _sources(_ideas_for(t, seat).swaps)]
        case MoveAnimal(x=x, y=y, steps=steps) if steps > 1:
            return _targets(_ideas_for(t, seat).moves(steps, moves_straight(t)), (x, y))
        case SwapWith(x=x, y=y):
            return _targets(_ideas_for(t, seat).swaps, (x, y))
        case TakeScenes(first=first):
            best = [Take(scene) for _, scene in _ranked(t, seat, t.state.market)[::-1][:SCENES]]
            return best if first else [bc.DONE, *best]
        case KeepFour() | KeepScenes():
            return _keeps(t, seat, actions)
        case bc.Wait(name="sell-second-scene"):
            return [Sell(_ranked(t, seat, player.scenes)[0][1])]
        case bc.Wait(name="discard-down"):
            worst = _ranked(t, seat, player.scenes)[0][1]
            return [Sell(worst), Discard(worst)]
    return None
