"""Scene cards: taking, completing, selling and discarding them."""

import boardcore as bc
from boardcore import Text

from ..actions import Complete, Sell, Take
from ..state import Table
from .scoring import scene_points

MARKET = bc.Market("market", deck="deck", discards="discards")
MARKET_SIZE = 6
TWO_TO_SELL = Text("a sale takes two of this player's unfinished scenes")


def refill_market(t: Table) -> None:
    MARKET.refill(t, MARKET_SIZE)


def refresh_market(t: Table) -> None:
    MARKET.refresh(t, MARKET_SIZE)


class TakeScenes(bc.Decision):
    first: bool
    text = Text("Take market scenes: each after the first costs a coin")
    help = Text("The market is refilled when you have finished.")
    actions = (Take, bc.Done)

    def options(self, t: Table, seat: int) -> bc.Offer:
        market = Take.each(t.labels(t.state.market))
        return market if self.first else (market, bc.DONE)


async def take_scenes(t: Table, seat: bc.Seat, refresh: bool) -> None:
    """The first card comes with the action, and each further one costs a coin."""
    if refresh:
        refresh_market(t)
        take = await t.ask(seat, TakeAfterRefresh(first=True))
    else:
        take = await t.ask(seat, TakeScenes(first=True))
    from_market(t, seat, take.scene)
    while t.state.market and t.state.players[seat].coins:
        take = await t.ask(seat, TakeScenes(first=False))
        if isinstance(take, bc.Done):
            break
        from_market(t, seat, take.scene)
        t.state.players[seat].coins -= 1
    refill_market(t)


def from_market(t: Table, seat: int, scene: str) -> None:
    t.move(t.find(t.state.market, scene), t.state.market, t.state.players[seat].scenes)


class CompleteScene(bc.Decision):
    """A free action. SFX tokens waive terrains, and the fewest needed are spent."""

    help = Text("Film a scene that the map shows. Any SFX tokens that it needs are spent.")
    actions = (Complete,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        game, player = t.game, t.state.players[seat]
        if not player.scenes:
            return ()
        waivers = player.sfx + game.perk(player, "waiver")
        shown = game.patterns.matching(t.state.animals, game.map.terrain, waivers, player.scenes)
        return [Complete(game.scenes[scene].id) for scene in shown] if shown else ()

    def why_not(self, t: Table, seat: int, action: Complete) -> str:
        number = t.find(t.state.players[seat].scenes, action.scene)
        if number is None:
            return Text("that is not one of this player's unfinished scenes")
        if t.game.scenes[number].pattern.waivers(t.state.animals, t.game.map.terrain) is None:
            return Text("the map does not show it")
        return Text("it would take more SFX tokens")

    def apply(self, t: Table, seat: int, action: Complete) -> None:
        game, player = t.game, t.state.players[seat]
        number = t.find(player.scenes, action.scene)
        scene = game.scenes[number]
        waived = scene.pattern.waivers(t.state.animals, game.map.terrain) or 0
        player.sfx -= max(0, waived - game.perk(player, "waiver"))
        t.move(number, player.scenes, player.gallery)
        player.scene_points += scene_points(game, player, scene)
        player.food += scene.food
        player.sfx += scene.sfx


def discard(t: Table, seat: int, scene: str) -> None:
    scenes = t.state.players[seat].scenes
    t.move(t.find(scenes, scene), scenes, t.state.discards)


class SellScenes(bc.Decision):
    """A free action: two unfinished scenes for a coin."""

    help = Text("Two unfinished scenes sell for a coin.")
    actions = (Sell,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        scenes = t.state.players[seat].scenes
        return Sell.each(t.labels(scenes)) if len(scenes) >= 2 else ()

    def why_not(self, t: Table, seat: int, action: Sell) -> str:
        return TWO_TO_SELL

    async def apply(self, t: Table, seat: bc.Seat, action: Sell) -> None:
        discard(t, seat, action.scene)
        second = await t.ask(
            seat,
            Sell.each(t.labels(t.state.players[seat].scenes)),
            name="sell-second-scene",
            text=Text("Choose the second scene to sell"),
            help=Text("Two unfinished scenes sell for a coin."),
            why_not=TWO_TO_SELL,
        )
        discard(t, seat, second.scene)
        t.state.players[seat].coins += 1


class TakeAfterRefresh(TakeScenes):
    """The first card of a new market. A player who likes several may first sell to pay."""

    free = (SellScenes,)
