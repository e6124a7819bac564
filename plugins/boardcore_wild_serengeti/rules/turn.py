"""A turn: one basic action from the action board, with free actions round it, or a pass."""

import boardcore as bc
from boardcore import Text

from ..actions import Use
from ..state import Table
from .action_board import move_marker, spaces_or_pass, why_not_that_space
from .animals import DiscoverAnimal, SpendFood, move, swap
from .hand_limit import discard_down
from .scenes import CompleteScene, SellScenes, take_scenes

FREE_ACTIONS = (CompleteScene, SpendFood, SellScenes)


async def take_turn(t: Table, seat: bc.Seat) -> bc.Pass | None:
    use = await t.ask(
        seat,
        spaces_or_pass(t, seat),
        free=FREE_ACTIONS,
        name="take-turn",
        text=Text("Take a basic action, or pass for the round"),
        help=Text(
            "Pay for a space of the action board. First you may complete scenes, spend food or "
            "sell. Passing needs 3 coins or fewer."
        ),
        why_not=why_not_that_space,
    )
    if not isinstance(use, Use):
        return bc.PASS
    move_marker(t, seat, use)
    match use.action:
        case "swap":
            await swap(t, seat)
        case "move":
            await move(t, seat)
        case "take" | "refresh":
            await take_scenes(t, seat, use.action == "refresh")
        case group:
            await t.ask(seat, DiscoverAnimal(group))
    await t.ask(
        seat,
        bc.DONE,
        free=FREE_ACTIONS,
        name="end-turn",
        text=Text("Take any free actions, then end your turn"),
        help=Text("You may complete scenes, spend food tokens, or sell two scenes for a coin."),
    )
    await discard_down(t, seat)
    return None
