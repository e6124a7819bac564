"""The basic actions on the map, Discover, Swap and Move, and spending food."""

from typing import Annotated

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet, Grid

from ..actions import Discover, Feed, Lift, Put
from ..components import COUNTED, GROUPS, KIND, OF_EACH_SPECIES
from ..state import State, Table

MOVE_STEPS = 3


def kind_at(state: State, x: int, y: int) -> int:
    cell = x, y
    for kind, cells in enumerate(state.animals):
        if cell in cells:
            return kind
    raise LookupError(f"no animal at {cell}")


def in_supply(state: State, group: str) -> list[str]:
    return [s for s in GROUPS[group] if len(state.animals[KIND[s]]) < OF_EACH_SPECIES]


class DiscoverAnimal(bc.Decision):
    group: Annotated[str, bc.Among(GROUPS)]
    text = Text("{group}: put it on an empty cell")
    help = Text(
        "There are three of each species. Once it is on the map, any player's scenes can use it."
    )
    actions = (Discover,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Discover.each(in_supply(t.state, self.group), ~t.state.occupied)

    def why_not(self, t: Table, seat: int, action: Discover) -> str:
        if action.species not in GROUPS[self.group]:
            words = Text("the {species} is not one of the {group}")
            return words.format(species=action.species, group=COUNTED[self.group])
        if action.species not in in_supply(t.state, self.group):
            return Text("the supply has no {species} left", species=action.species)
        return Text("that cell is not empty")

    def apply(self, t: Table, seat: int, action: Discover) -> None:
        state, player = t.state, t.state.players[seat]
        cell = action.x, action.y
        state.animals[KIND[action.species]] |= cell
        state.occupied |= cell
        player.food += t.game.perk(player, self.group)


class SwapWith(bc.Decision):
    x: int
    y: int
    text = Text("Choose the animal to swap with the one at {x},{y}")
    help = Text("The two change places, however far apart they are.")
    actions = (Put,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Put.each(t.state.occupied - t.state.animals[kind_at(t.state, self.x, self.y)])

    def why_not(self, t: Table, seat: int, action: Put) -> str:
        return Text("a swap needs an animal of another species")


async def swap(t: Table, seat: bc.Seat) -> None:
    """Exchange two animals of different species."""
    one = await t.ask(
        seat,
        Lift.each(t.state.occupied),
        name="choose-animal-to-swap",
        text=Text("Choose an animal to swap"),
        help=Text("The two change places, however far apart they are."),
    )
    other = await t.ask(seat, SwapWith(one.x, one.y))
    state, grid = t.state, t.game.map.grid
    both = grid.cell(one.x, one.y) | grid.cell(other.x, other.y)
    for kind in kind_at(state, one.x, one.y), kind_at(state, other.x, other.y):
        state.animals[kind] ^= both


def movable(state: State, steps: int) -> CellSet:
    """The animals with an empty cell in reach."""
    return state.occupied & (~state.occupied).spread(steps)


def reach(grid: Grid, x: int, y: int, steps: int, straight: bool) -> CellSet:
    """The cells that a move from (x, y) could end on, were they empty."""
    cells = grid.cell(x, y).spread(steps)
    return cells & (grid.row(y) | grid.column(x)) if straight else cells


def move_steps(t: Table, seat: int) -> int:
    return MOVE_STEPS + t.game.perk(t.state.players[seat], "reach")


def moves_straight(t: Table) -> bool:
    return t.game.options.moves == "straight"


def able_to_move(t: Table, seat: int) -> CellSet:
    steps = move_steps(t, seat)
    animals = movable(t.state, steps)
    if moves_straight(t):
        grid, empty = animals.grid, ~t.state.occupied
        return grid.cells([at for at in animals if reach(grid, *at, steps, True) & empty])
    return animals


async def move(t: Table, seat: bc.Seat) -> None:
    animal = await t.ask(
        seat,
        Lift.each(able_to_move(t, seat)),
        name="choose-animal-to-move",
        text=Text("Choose an animal to move"),
        help=Text("It goes up to three steps along rows and columns, and may cross other animals."),
    )
    await t.ask(seat, MoveAnimal(animal.x, animal.y, move_steps(t, seat)))


class MoveAnimal(bc.Decision):
    """It may cross other animals, and ends on an empty cell. By default it may turn."""

    x: int
    y: int
    steps: int
    text = Text("Move the animal at {x},{y}")
    help = Text(
        "It goes along rows and columns, may cross other animals, and ends on an empty cell."
    )
    actions = (Put,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        cells = reach(t.game.map.grid, self.x, self.y, self.steps, moves_straight(t))
        return Put.each(cells - t.state.occupied)

    def why_not(self, t: Table, seat: int, action: Put) -> str:
        reason = Text(
            "it must end on an empty cell, {n} orthogonal step away",
            "it must end on an empty cell, {n} orthogonal steps away at most",
            n=self.steps,
        )
        return Text("{reason}, in one direction", reason=reason) if moves_straight(t) else reason

    def apply(self, t: Table, seat: int, action: Put) -> None:
        state, grid = t.state, t.game.map.grid
        both = grid.cell(self.x, self.y) | grid.cell(action.x, action.y)
        state.animals[kind_at(state, self.x, self.y)] ^= both
        state.occupied ^= both


class SpendFood(bc.Decision):
    """A free action: one token moves any animal one step."""

    help = Text("A food token moves any animal one step.")
    actions = (Feed,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Feed.each(movable(t.state, 1)) if t.state.players[seat].food else ()

    def why_not(self, t: Table, seat: int, action: Feed) -> str:
        if not t.state.players[seat].food:
            return Text("there is no food to spend")
        return Text("there is no animal there with an empty cell beside it")

    async def apply(self, t: Table, seat: bc.Seat, action: Feed) -> None:
        t.state.players[seat].food -= 1
        await t.ask(seat, MoveAnimal(action.x, action.y, 1))
