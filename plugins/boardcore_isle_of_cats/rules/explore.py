"""Explore: drafting discovery cards, and paying to keep them."""

from typing import ClassVar

import boardcore as bc
from boardcore import Text

from ..actions import Keep, Pick
from ..state import Table


def left_then_right(t: Table) -> int:
    return bc.LEFT if t.count("day") % 2 else bc.RIGHT


class PickTwo(bc.Choose):
    text = Text("Pick 2 cards, and pass on the rest")
    help = Text(
        "Picking is free. You pay afterwards, and only for the cards that you decide to keep."
    )
    actions = (Pick,)
    source, target = "pack", "drafted"
    most = 2


class KeepCards(bc.Choose):
    text = Text("Pay for the cards that you keep")
    help = Text("The others are discarded. Save some fish: each cat that you rescue costs 3 or 5.")
    actions = (Keep, bc.Done)
    source, target = "drafted", "hand"
    rest: ClassVar[str | None] = "discards"

    def price(self, t: Table, seat: int, item: int) -> int:
        return t.game.cards[item].cost

    def budget(self, t: Table, seat: int) -> int:
        return t.state.players[seat].fish

    def pay(self, t: Table, seat: int, amount: int) -> None:
        t.state.players[seat].fish -= amount


class KeepDrawnCards(KeepCards):
    """The same, for the cards that an anytime card draws."""

    source = "pack"


class KeepLatestDraw(KeepDrawnCards):
    """A draw that interrupts another is paid for first. Its cards are at the front of the pack."""

    drawn: int
    text = Text("Pay for those of the {drawn} cards just drawn that you keep")
    rest = None

    def allows(self, t: Table, seat: int, item: int) -> bool:
        return item in t.state.players[seat].pack[: self.drawn]

    def complete(self, t: Table, seat: int, answer: tuple[bc.Action, ...]) -> bool:
        return len(answer) == self.drawn or answer[-1] == bc.DONE

    def resolve(self, t: Table, seat: int, answer: tuple[bc.Action, ...]) -> None:
        pack = t.state.players[seat].pack
        latest = pack[: self.drawn]
        super().resolve(t, seat, answer)
        t.move_all(pack, t.state.discards, [card for card in latest if card in pack])
