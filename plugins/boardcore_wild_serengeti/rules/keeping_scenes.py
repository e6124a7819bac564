"""The sealed choices: the opening scenes, a specialist, and the scenes drawn between rounds."""

from typing import Any

import boardcore as bc
from boardcore import Text

from ..actions import Hire, Keep, Sell
from ..state import Table


class KeepFour(bc.Choose):
    text = Text("Keep 4 scenes")
    help = Text(
        "Scenes that need the same animals are quicker to film together. An unfinished one "
        "costs nothing."
    )
    actions = (Keep,)
    source, target, rest = "drawn", "scenes", "discards"
    most = 4


class HireSpecialist(bc.Choose):
    text = Text("Hire a specialist")
    help = Text("A specialist helps for the whole game, and scores for something in your gallery.")
    actions = (Hire,)
    source, target, rest = "candidates", "specialist", "specialists"
    most = 1


def sold(t: Table, seat: int) -> list[str]:
    return [action.scene for action in t.answer(seat) if type(action) is Sell]


class KeepScenes(bc.Choose):
    """Keep one scene free and others for a coin each. Scenes already held may be sold to pay."""

    text = Text("Keep 1 scene free, and others for a coin each")
    help = Text(
        "You pay before this round's income. To raise a coin, you may sell two scenes that "
        "you already hold."
    )
    actions = (Keep, Sell, bc.Done)
    source, target, rest = "drawn", "scenes", "discards"
    least = gratis = 1

    def price(self, t: Table, seat: int, item: int) -> int:
        return 1

    def budget(self, t: Table, seat: int) -> int:
        return t.state.players[seat].coins + len(sold(t, seat)) // 2

    def pay(self, t: Table, seat: int, amount: int) -> None:
        t.state.players[seat].coins = self.budget(t, seat) - amount

    def options(self, t: Table, seat: int) -> bc.Offer:
        gone = sold(t, seat)
        held = t.labels(t.state.players[seat].scenes)
        for scene in gone:
            held.remove(scene)
        if len(gone) % 2:
            return Sell.each(held)
        return *super().options(t, seat), Sell.each(held if len(held) >= 2 else ())

    def why_not(self, t: Table, seat: int, action: Any) -> str | None:
        if len(sold(t, seat)) % 2:
            return Text("name the second scene of the sale, one that is already held")
        if isinstance(action, Sell):
            return Text("a sale takes two scenes that are already held")
        return super().why_not(t, seat, action)

    def resolve(self, t: Table, seat: int, answer: tuple[Any, ...]) -> None:
        scenes, gone = t.state.players[seat].scenes, sold(t, seat)
        t.move_all(scenes, t.state.discards, [n for n in scenes if t.game.scenes[n].id in gone])
        super().resolve(t, seat, answer)
