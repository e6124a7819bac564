"""A turn: one basic action from the action board, with free actions round it, or a pass."""

from typing import NamedTuple

import boardcore as bc

from .actions import Use
from .animals import ChooseAnimalToMove, ChooseAnimalToSwap, DiscoverAnimal, SpendFood, in_supply
from .components import GROUPS, Space
from .scenes import CompleteScene, DiscardDown, SellScenes, TakeScenes, refresh_market
from .state import State, Table

MOST_COINS_TO_PASS = 3
FREE_ACTIONS = (CompleteScene, SpendFood, SellScenes)


class Spot(NamedTuple):
    """The unlocked spaces of one action that are alike, and so a single choice."""

    use: Use
    cost: int
    closed: bool
    spaces: tuple[int, ...]


def unlocked_spots(spaces: tuple[Space, ...], players: int) -> dict[Use, Spot]:
    spots: dict[Use, Spot] = {}
    for number, space in enumerate(spaces):
        if space.players <= players:
            use = Use(space.action, space.name)
            others = spots[use].spaces if use in spots else ()
            spots[use] = Spot(use, space.cost, space.closed, (*others, number))
    return spots


def free_space(state: State, seat: int, spot: Spot) -> int | None:
    """A marker must move, and a closed space holds only one."""
    markers = state.players if spot.closed else [state.players[seat]]
    barred = [player.space for player in markers]
    for space in spot.spaces:
        if space not in barred:
            return space
    return None


def useful_actions(state: State) -> list[str]:
    """The basic actions that would do something; no other is legal."""
    actions = [group for group in GROUPS if in_supply(state, group)] if ~state.occupied else []
    if state.round > 1 and sum(map(bool, state.animals)) >= 2:
        actions.append("swap")
    if state.occupied.neighbours():
        actions.append("move")
    if state.market:
        actions.append("take")
    if state.market or state.deck or state.discards:
        actions.append("refresh")
    return actions


class TakeTurn(bc.Decision):
    actions = (Use, bc.Pass)
    free = FREE_ACTIONS

    def options(self, t: Table, seat: int) -> bc.Offer:
        state = t.state
        coins = state.players[seat].coins
        useful = useful_actions(state) if coins else []
        uses: list[bc.Action] = [
            spot.use
            for spot in t.game.spots.values()
            if spot.cost <= coins
            and spot.use.action in useful
            and free_space(state, seat, spot) is not None
        ]
        if coins <= MOST_COINS_TO_PASS or not uses:
            uses.append(bc.PASS)
        return uses

    def why_not(self, t: Table, seat: int, action: Use | bc.Pass) -> str:
        if isinstance(action, bc.Pass):
            return f"passing needs {MOST_COINS_TO_PASS} coins or fewer"
        spot = t.game.spots.get(action)
        if spot is None:
            return "the board has no such space, or it is locked"
        if action.action == "swap" and t.state.round == 1:
            return "there is no swap in round 1"
        if spot.cost > t.state.players[seat].coins:
            return "there are too few coins to pay for it"
        if free_space(t.state, seat, spot) is None:
            return "the space is taken, or the marker is on it already"
        return "it would do nothing"

    def apply(self, t: Table, seat: int, action: Use) -> None:
        player, spot = t.state.players[seat], t.game.spots[action]
        player.space = free_space(t.state, seat, spot)
        player.coins -= spot.cost
        if action.action in GROUPS:
            t.ask(seat, DiscoverAnimal(action.action))
        elif action.action == "swap":
            t.ask(seat, ChooseAnimalToSwap)
        elif action.action == "move":
            t.ask(seat, ChooseAnimalToMove)
        else:
            if action.action == "refresh":
                refresh_market(t)
            t.ask(seat, TakeScenes(first=True))
        t.ask(seat, EndTurn)


class EndTurn(bc.Decision):
    """A turn ends when its player says so, and then the hand limit applies."""

    actions = (bc.Done,)
    free = FREE_ACTIONS

    def options(self, t: Table, seat: int) -> bc.Offer:
        return (bc.DONE,)

    def apply(self, t: Table, seat: int, action: bc.Done) -> None:
        t.ask(seat, DiscardDown)
