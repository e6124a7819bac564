"""The action board: where a marker may go, and which basic actions can be taken."""

from functools import lru_cache

from msgspec import Struct

import boardcore as bc
from boardcore import Text

from ..actions import Use
from ..components import GROUPS, KIND, OF_EACH_SPECIES, Space
from ..state import Game, State, Table

MOST_COINS_TO_PASS = 3
KINDS_IN = {group: [KIND[species] for species in members] for group, members in GROUPS.items()}


class Spot(Struct, frozen=True):
    """The unlocked spaces of one action that are alike, and so a single choice."""

    use: Use
    cost: int
    spaces: frozenset[int]


def unlocked_spots(spaces: tuple[Space, ...], players: int) -> dict[Use, Spot]:
    spots: dict[Use, Spot] = {}
    for number, space in enumerate(spaces):
        if space.players <= players:
            use = Use(space.action, space.name)
            others = spots[use].spaces if use in spots else frozenset()
            spots[use] = Spot(use, space.cost, others | {number})
    return spots


def barred_spaces(t: Table, seat: int) -> set[int | None]:
    """A marker must move, and a closed space holds only one."""
    barred = {t.state.players[seat].space}
    for player in t.state.players:
        if player.space in t.game.closed_spaces:
            barred.add(player.space)
    return barred


def idle_actions(state: State) -> list[str]:
    """The basic actions that are not legal now: most because they would do nothing."""
    idle, animals = [], len(state.occupied)
    map_is_full = animals == len(state.occupied.grid.all)
    for group, kinds in KINDS_IN.items():
        for kind in kinds:
            if len(state.animals[kind]) < OF_EACH_SPECIES and not map_is_full:
                break  # one of these can be discovered
        else:
            idle.append(group)
    one_species = animals <= OF_EACH_SPECIES and state.occupied in state.animals
    if state.round == 1 or one_species:
        idle.append("swap")
    if map_is_full or not animals:
        idle.append("move")
    if not state.market:
        idle.append("take")
    if not (state.market or state.deck or state.discards):
        idle.append("refresh")
    return idle


@lru_cache(maxsize=1024)
def within_means(game: Game, coins: int, *idle: str) -> dict[Use, Spot]:
    spots = game.spots.items()
    return {use: spot for use, spot in spots if spot.cost <= coins and use.action not in idle}


def spaces_or_pass(t: Table, seat: int) -> list[Use | bc.Pass]:
    coins = t.state.players[seat].coins
    if not coins:  # every space costs some
        return [bc.PASS]
    spots = within_means(t.game, coins, *idle_actions(t.state)).copy()
    barred = barred_spaces(t, seat)
    for space in barred:
        if space is not None and (spot := t.game.spot_of[space]).spaces <= barred:
            spots.pop(spot.use, None)
    return [*spots, bc.PASS] if coins <= MOST_COINS_TO_PASS or not spots else [*spots]


def why_not_that_space(t: Table, seat: int, action: Use | bc.Pass) -> str:
    if isinstance(action, bc.Pass):
        return Text("passing needs {n} coins or fewer", n=MOST_COINS_TO_PASS)
    spot = t.game.spots.get(action)
    if spot is None:
        return Text("the board has no such space, or it is locked")
    if action.action == "swap" and t.state.round == 1:
        return Text("there is no swap in round 1")
    if spot.cost > t.state.players[seat].coins:
        return Text("there are too few coins to pay for it")
    if spot.spaces <= barred_spaces(t, seat):
        return Text("the space is taken, or the marker is on it already")
    return Text("it would do nothing")


def move_marker(t: Table, seat: int, use: Use) -> None:
    player, spot = t.state.players[seat], t.game.spots[use]
    free = spot.spaces if len(spot.spaces) == 1 else spot.spaces - barred_spaces(t, seat)
    player.space = min(free)
    player.coins -= spot.cost
