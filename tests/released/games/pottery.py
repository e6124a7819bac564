"""Pottery: place workers to gather clay and wood, fire and sell pots, and hire staff."""

from typing import Annotated

from msgspec import Struct

import boardcore as bc
from boardcore.render import Panel, Picture, Piece, Space, default_parts


class Player(Struct):
    goods: dict[str, int]
    hand: Annotated[list[int], bc.Hidden("cards", seen_by=bc.OWNER)] = []
    staff: Annotated[list[int], bc.Public("cards")] = []


class State(Struct):
    players: list[Player]
    deck: Annotated[list[int], bc.Hidden("cards")]
    order: bc.TurnOrder
    spaces: dict[str, int | None]


def gain(**goods):
    def gain_goods(t, seat):
        for good, count in goods.items():
            t.state.players[seat].goods[good] += count

    return gain_goods


def draw_and_lead(t, seat):
    t.draw(t.state.deck, t.state.players[seat].hand)
    t.state.order = t.state.order.starting_with(seat)


HIRE = bc.Pick("hand", to="staff", action="hire")
SPACES = {  # what each says, costs and does
    "pit": ("2 clay", {}, gain(clay=2)),
    "bank": ("1 clay, 1 wood", {}, gain(clay=1, wood=1)),
    "forest": ("2 wood", {}, gain(wood=2)),
    "kiln": ("2 clay, 1 wood → 2 pots", {"clay": 2, "wood": 1}, gain(pots=2)),
    "stall": ("1 pot → 4 coins", {"pots": 1}, gain(coins=4)),
    "guild": ("2 coins → hire", {"coins": 2}, HIRE),
    "inn": ("draw, and go first", {}, draw_and_lead),
}
EFFECTS = {name: bc.Effect(name, step) for name, (_, _, step) in SPACES.items()}
STAFF = {  # what each says, when it acts, for whose moves, and what it does
    "digger": ("When you visit the pit, gain 1 clay.", "pit", "owner", gain(clay=1)),
    "stoker": ("When a rival visits the kiln, gain 1 wood.", "kiln", "others", gain(wood=1)),
    "glazier": ("When you visit the kiln, gain 1 pot.", "kiln", "owner", gain(pots=1)),
    "landlord": ("Each morning, gain 1 coin.", "morning", "owner", gain(coins=1)),
    "apprentice": ("Each morning, gain 1 worker.", "morning", "owner", gain(workers=1)),
}
CARDS = bc.Copies(dict.fromkeys(STAFF, 3))


class Visit(bc.Action):
    space: Annotated[str, bc.Among(SPACES)]


class PlaceAWorker(bc.Decision):
    actions = (Visit, bc.Pass)

    def asks(self, t, seat):
        return t.state.players[seat].goods["workers"] > 0

    def options(self, t, seat):
        goods = t.state.players[seat].goods
        for name, (_, cost, _) in SPACES.items():
            if t.state.spaces[name] is None and all(goods[g] >= n for g, n in cost.items()):
                yield Visit(name)
        yield bc.PASS

    def apply(self, t, seat, action):
        t.state.spaces[action.space] = seat
        for good, count in {"workers": 1, **SPACES[action.space][1]}.items():
            t.state.players[seat].goods[good] -= count
        t.run(EFFECTS[action.space], seat)
        t.trigger(action.space, seat)


def morning(t):
    t.state.spaces = dict.fromkeys(SPACES)
    for seat in t.seats:
        t.state.players[seat].goods["workers"] = 2
        t.trigger("morning", seat)


class Pottery(bc.Game):
    name = "pottery"
    player_counts = (2, 3)
    label = CARDS.label
    triggers = [
        bc.When(moment, card, step, zone="staff", by=by)
        for card, (_, moment, by, step) in STAFF.items()
    ]

    def setup(self, rng):
        goods = {"workers": 0, "clay": 0, "wood": 0, "pots": 0, "coins": 2}
        players = [Player(dict(goods)) for _ in range(self.players)]
        order = bc.TurnOrder.clockwise(self.players)
        return State(players, rng.shuffled(range(len(CARDS))), order, dict.fromkeys(SPACES))

    def flow(self):
        work = bc.UntilAllPass(PlaceAWorker, order=lambda t: t.state.order)
        return [bc.Deal(2, "deck", "hand"), bc.Repeat(5, "day", morning, work)]

    def score(self, state, seat):
        me = state.players[seat]
        return {"pots": 2 * me.goods["pots"], "coins": me.goods["coins"], "staff": len(me.staff)}

    def describe(self, pool, item):
        return STAFF[CARDS[item]][0]

    def picture(self, view):
        spaces = []
        for name, seat in view.state.spaces.items():
            workers = [] if seat is None else [Piece.of_seat(seat)]
            spaces.append(Space(name, SPACES[name][0], actions=[Visit(name)], pieces=workers))
        return Picture([Panel("Village", spaces), *default_parts(self, view, without=["spaces"])])
