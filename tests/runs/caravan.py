"""A game whose actions release 1.1.0 numbered otherwise than today. It must not change.

Its follow-ups are not listed, so they came after the flow's actions. `Borrow` belongs to a rule
that is never used, so it had no ids. It also has equal copies, and a sealed pick of several.
"""

from typing import Annotated

from msgspec import Struct

import boardcore as bc

WARES = bc.Copies({"salt": 8, "silk": 6, "tea": 6, "jade": 4})
WORTH = {"salt": 1, "silk": 2, "tea": 3, "jade": 5}


class Trader(Struct):
    hand: Annotated[list[int], bc.Hidden("wares", seen_by=bc.OWNER)] = []
    packed: Annotated[list[int], bc.Hidden("wares", seen_by=bc.OWNER)] = []
    coins: int = 3


class State(Struct):
    players: list[Trader]
    deck: Annotated[list[int], bc.Hidden("wares")] = []
    sold: Annotated[list[int], bc.Public("wares")] = []


class Bribe(bc.Action):
    coins: Annotated[int, bc.Among(range(4))]


class Ambush(bc.Action):
    seat: Annotated[int, bc.Among(range(3))]


class Borrow(bc.Action):
    coins: Annotated[int, bc.Among(range(2))]


class Travel(bc.Action):
    days: Annotated[int, bc.Among(range(1, 4))]


class Camp(bc.Action):
    pass


class AtTheGate(bc.Decision):
    actions = (Bribe,)

    def options(self, t, seat):
        return Bribe.each(range(min(4, t.state.players[seat].coins + 1)))

    def apply(self, t, seat, action):
        t.state.players[seat].coins -= action.coins


class InThePass(bc.Decision):
    actions = (Ambush,)

    def options(self, t, seat):
        return Ambush.each(t.seats)

    def apply(self, t, seat, action):
        t.state.players[action.seat].coins //= 2


class AtTheBank(bc.Decision):
    actions = (Borrow,)

    def options(self, t, seat):
        return Borrow.each(range(2))

    def apply(self, t, seat, action):
        t.state.players[seat].coins += action.coins


class OnTheRoad(bc.Decision):
    actions = (Travel, Camp)

    def options(self, t, seat):
        return [*Travel.each(range(1, 4)), Camp()]

    def apply(self, t, seat, action):
        trader = t.state.players[seat]
        if isinstance(action, Travel):
            ware = trader.packed[-1]
            trader.coins += action.days * WORTH[WARES.label("wares", ware)]
            t.move(ware, trader.packed, t.state.sold)
            if action.days > 1:
                t.ask(seat, AtTheGate() if action.days == 2 else InThePass())


def restock(t, seat):
    for _ in range(3):
        t.draw(t.state.deck, t.state.players[seat].hand)


class Caravan(bc.Game):
    name, player_counts, label = "caravan", (2,), WARES.label

    def setup(self, rng):
        deck = list(range(24))
        rng.shuffle(deck)
        return State([Trader(), Trader()], deck)

    def flow(self):
        pack = bc.Pick("hand", to="packed", action="pack", count=2, sealed=True)
        return bc.Repeat(4, "season", bc.EachPlayer(restock, pack, OnTheRoad))

    def score(self, state, seat):
        return {"coins": state.players[seat].coins}
