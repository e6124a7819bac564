"""The action board: where a marker may go, and which basic actions can be taken."""

from msgspec import Struct

import boardcore as bc

from ..actions import Use
from ..components import GROUPS, KIND, OF_EACH_SPECIES, Space
from ..state import State, Table

MOST_COINS_TO_PASS = 3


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
    idle = []
    map_is_full = not ~state.occupied
    for group, members in GROUPS.items():
        for species in members:
            if not map_is_full and len(state.animals[KIND[species]]) < OF_EACH_SPECIES:
                break  # one of these can be discovered
        else:
            idle.append(group)
    if state.round == 1 or state.occupied in state.animals:  # no second species to swap with
        idle.append("swap")
    if map_is_full or not state.occupied:
        idle.append("move")
    if not state.market:
        idle.append("take")
    if not (state.market or state.deck or state.discards):
        idle.append("refresh")
    return idle


def spaces_or_pass(t: Table, seat: int) -> list[Use | bc.Pass]:
    coins = t.state.players[seat].coins
    if not coins:  # every space costs some
        return [bc.PASS]
    barred, idle = barred_spaces(t, seat), idle_actions(t.state)
    uses: list[Use | bc.Pass] = []
    for spot in t.game.spots.values():
        if spot.cost <= coins and spot.use.action not in idle and not spot.spaces <= barred:
            uses.append(spot.use)
    if coins <= MOST_COINS_TO_PASS or not uses:
        uses.append(bc.PASS)
    return uses


def why_not_that_space(t: Table, seat: int, action: Use | bc.Pass) -> str:
    if isinstance(action, bc.Pass):
        return f"passing needs {MOST_COINS_TO_PASS} coins or fewer"
    spot = t.game.spots.get(action)
    if spot is None:
        return "the board has no such space, or it is locked"
    if action.action == "swap" and t.state.round == 1:
        return "there is no swap in round 1"
    if spot.cost > t.state.players[seat].coins:
        return "there are too few coins to pay for it"
    if spot.spaces <= barred_spaces(t, seat):
        return "the space is taken, or the marker is on it already"
    return "it would do nothing"


def move_marker(t: Table, seat: int, use: Use) -> None:
    player, spot = t.state.players[seat], t.game.spots[use]
    player.space = min(spot.spaces - barred_spaces(t, seat))
    player.coins -= spot.cost
