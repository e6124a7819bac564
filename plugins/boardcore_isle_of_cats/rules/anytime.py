"""The anytime cards: what each does, and the questions that some of them ask."""

from collections.abc import Callable
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from typing import Annotated, Any, ClassVar

from msgspec import Struct

import boardcore as bc
from boardcore import Text

from ..actions import DiscardLesson, DiscardTreasure, MoveCat, Name, Play, Send
from ..components import COLOURS, FIELDS, Field, TileType
from ..state import Placed, Player, Table, half_baskets_committed
from .explore import KeepDrawnCards, KeepLatestDraw
from .fields import fields_are_empty, treasure_to_supply
from .placing import held_tile, may_interrupt, place, that_fit

Cats = tuple[Annotated[int, bc.Among(lambda game: game.tiles_by_type["cat"])], ...]


class Effect(Struct, frozen=True):
    """An anytime card's rule. Both functions are given `(t, seat, value)`."""

    text: str
    """What the card does, in words. `{n}`, or `{}`, stands for the card's value."""
    play: Callable[[Table, int, int], object]
    """Carries the card out. To ask questions on the way, it may be an `async def`."""
    playable: Callable[[Table, int, int], object] | None = None
    """Whether it can be played now. None means always."""

    def __post_init__(self) -> None:
        for rule in self.play, self.playable:
            if isgeneratorfunction(rule) or isasyncgenfunction(rule):
                raise bc.RulesError(f"{rule.__name__} uses yield, so it would never run")
        if iscoroutinefunction(self.playable):
            raise bc.RulesError(f"{self.playable.__name__} uses async, but only `play` can wait")


def play_card(t: Table, seat: int, name: str) -> None:
    hand = t.state.players[seat].hand
    t.move(t.find(hand, name), hand, t.state.played)


class PlayAnytime(bc.Decision):
    """A free action: on a player's own turn or, by option, at any question."""

    help = Text("Purple cards can be played at any time. If you pass, you keep them for later.")
    actions: ClassVar[tuple[type[bc.Action], ...]] = (Play,)

    def options(self, t: Table, seat: int) -> list[bc.Action]:
        hand, cards = t.state.players[seat].hand, t.game.anytime_cards
        plays: list[bc.Action] = []
        if not t.game.of_type["anytime"].isdisjoint(hand):
            for name in t.labels(hand, among=cards):
                card = cards[name]
                if card.rule.playable is None or card.rule.playable(t, seat, card.value):
                    plays.append(Play(name))
        return plays

    def why_not(self, t: Table, seat: int, action: Play) -> str:
        if t.find(t.state.players[seat].hand, action.card) is None:
            return Text("that card is not in hand")
        does = t.game.anytime_cards[action.card].text
        return Text("it cannot be carried out now ({does})", does=does)

    def apply(self, t: Table, seat: int, action: Play) -> object:
        play_card(t, seat, action.card)
        card = t.game.anytime_cards[action.card]
        return card.rule.play(t, seat, card.value)


class PlayAnytimeOrPass(PlayAnytime):
    """The question in a window. Whoever holds any card is asked: a skip would show the hand."""

    text = Text("Play an anytime card?")
    actions = (Play, bc.Pass)

    def asks(self, t: Table, seat: int) -> bool:
        return bool(t.state.players[seat].hand)

    def options(self, t: Table, seat: int) -> list[bc.Action]:
        return [*PlayAnytime.options(self, t, seat), bc.PASS]


def tiles_aboard(t: Table, player: Player, kind: TileType) -> int:
    return [t.game.tiles[tile].type for tile in player.tiles].count(kind)


def treasures_aboard(player: Player) -> list[Placed]:
    return [placed for placed in player.placed if placed.colour is None]


def fish_per(what: str, count: Callable[[Table, Player], int]) -> Effect:
    def gain(t: Table, seat: int, fish: int) -> None:
        player = t.state.players[seat]
        player.fish += fish * count(t, player)

    return Effect(Text("gain {n} fish per {what}", what=what), gain)


def place_apart(t: Table, seat: int, _: int) -> None:
    t.state.players[seat].may_place_apart = True


def draw_cards(t: Table, seat: int, count: int) -> None:
    pack = t.state.players[seat].pack
    drawn = t.draw(t.state.deck, pack, count)
    if pack == drawn:
        t.ask(seat, KeepDrawnCards)
    elif drawn:
        pack.sort(key=lambda card: card not in drawn)  # in front of those still to be paid for
        t.ask(seat, KeepLatestDraw(len(drawn)))


def tile_from_bag(t: Table, seat: int, _: int) -> None:
    if t.draw(t.state.bag, t.state.held):
        if may_interrupt(t, seat) or held_tile(t).name in that_fit(t, seat, t.state.held):
            t.ask(seat, place(t, seat, held_tile(t).colour))
        else:
            t.move(t.state.held[-1], t.state.held, t.state.gone)


def sell_basket(t: Table, seat: int, fish: int) -> None:
    """A used basket goes first. If only cards were used, the player would have used this one."""
    player = t.state.players[seat]
    player.baskets -= 1
    if player.baskets_used:
        player.baskets_used -= 1
    elif player.half_baskets < half_baskets_committed(t, player):
        player.half_baskets += 2
    player.fish += fish


def extra_rescue(t: Table, seat: int, _: int) -> None:
    t.state.players[seat].extra_rescues += 1


class ChooseField(bc.Decision):
    to_draw: int
    text = Text("Send the drawn cat to a field")
    help = Text("A cat costs 3 fish in the left field, and 5 in the right.")
    actions = (Send,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Send.each(FIELDS)


async def add_tiles(t: Table, seat: bc.Seat, count: int) -> None:
    """One at a time: a treasure goes to the supply, and a cat to the field that is chosen."""
    while count > 0 and t.draw(t.state.bag, t.state.held):
        count -= 1
        zone = treasure_to_supply(t, t.state.held[-1])
        if zone is None:
            send = await t.ask(seat, ChooseField(to_draw=count))
            zone = t.state.field(send.field)
        t.move(t.state.held[-1], t.state.held, zone)


def unmoved(t: Table, side: Field, moved: Cats) -> dict[str, int]:
    return {t.game.tiles[cat].name: cat for cat in t.state.field(side) if cat not in moved}


class MoveCats(bc.Decision):
    most: int
    moved: Cats = ()
    text = Text("Move a cat to the other field ({most} at most)")
    help = Text("A cat costs 3 fish in the left field, and 5 in the right.")
    actions = (MoveCat, bc.Done)

    def asks(self, t: Table, seat: int) -> bool:
        return len(self.moved) < min(self.most, len(t.state.left) + len(t.state.right))

    def options(self, t: Table, seat: int) -> bc.Offer:
        moves = [MoveCat.each([side], unmoved(t, side, self.moved)) for side in FIELDS]
        return [*moves, bc.DONE] if self.moved else moves


async def move_cats(t: Table, seat: bc.Seat, most: int) -> None:
    """Move different cats, each to the end of the other field. The first move is a must."""
    moved: Cats = ()
    while isinstance(move := await t.ask(seat, MoveCats(most, moved)), MoveCat):
        cat = unmoved(t, move.field, moved)[move.cat]
        other = t.state.right if move.field == "left" else t.state.left
        t.move(cat, t.state.field(move.field), other)
        moved += (cat,)


def gain_basket(t: Table, seat: int, _: int = 0) -> None:
    t.state.players[seat].baskets += 1


async def basket_for_lessons(t: Table, seat: bc.Seat, _: int) -> None:
    if await t.pick(
        seat,
        "lessons",
        to="discards",
        count=2,
        until=lambda t: len(t.state.players[seat].lessons) < 2,  # another card has taken some
        sealed=True,
        action=DiscardLesson,
        name="trade-lessons",
        text=Text("Discard 2 played lessons for a basket"),
        help=Text("They score nothing any more, and you gain a permanent basket."),
    ):
        gain_basket(t, seat)


class TradeTreasures(bc.Decision):
    to_discard: int
    text = Text("Discard a treasure from your boat ({to_discard} to go)")
    help = Text("Its cells are empty again, and in return you gain a permanent basket.")
    actions = (DiscardTreasure,)

    def asks(self, t: Table, seat: int) -> bool:
        return len(treasures_aboard(t.state.players[seat])) >= self.to_discard

    def options(self, t: Table, seat: int) -> bc.Offer:
        return [DiscardTreasure(*each.cells[0]) for each in treasures_aboard(t.state.players[seat])]


async def basket_for_treasures(t: Table, seat: bc.Seat, count: int) -> None:
    while count:
        move = await t.ask(seat, TradeTreasures(count))
        if isinstance(move, bc.Pass):  # another card has taken the rest of the price
            return
        player = t.state.players[seat]
        treasure = next(each for each in player.placed if each.cells[0] == (move.x, move.y))
        t.move(treasure.tile, player.tiles, t.state.gone)
        player.placed = tuple(each for each in player.placed if each is not treasure)
        player.covered -= player.covered.grid.cells(treasure.cells)
        count -= 1
    gain_basket(t, seat)


class NameColourForFish(bc.Decision):
    fish: int
    text = Text("Name a colour: {fish} fish per cat of it aboard")
    help = Text("An Oshax counts as the colour that it was given.")
    actions = (Name,)

    def options(self, t: Table, seat: int) -> bc.Offer:
        return Name.each(COLOURS)

    def apply(self, t: Table, seat: int, action: Name) -> None:
        player = t.state.players[seat]
        player.fish += self.fish * [each.colour for each in player.placed].count(action.colour)


def queued(rule: Callable[[Table, int, int], Any]) -> Callable[[Table, int, int], object]:
    """An expansion's plain function may play one of our cards, and it cannot await the rule."""
    return lambda t, seat, value: t.ask(seat, rule(t, seat, value))


EFFECTS = {
    "fish-for-oshax": fish_per(Text("Oshax aboard"), lambda t, p: tiles_aboard(t, p, "oshax")),
    "place-apart": Effect(
        Text("your next tile need not touch another"),
        place_apart,
        playable=lambda t, seat, _: not t.state.players[seat].may_place_apart,
    ),
    "draw-cards": Effect(Text("draw {n} cards and pay for those you keep"), draw_cards),
    "tile-from-bag": Effect(Text("draw a tile from the bag and place it"), tile_from_bag),
    "sell-basket": Effect(
        Text("give up a permanent basket for {n} fish"),
        sell_basket,
        playable=lambda t, seat, _: t.state.players[seat].baskets,
    ),
    "move-cats": Effect(
        Text("move up to {n} cats to the other field"),
        queued(move_cats),
        playable=lambda t, seat, _: not fields_are_empty(t),
    ),
    "fish-for-lessons": fish_per(Text("private lesson played"), lambda t, p: len(p.lessons)),
    "extra-rescue": Effect(Text("rescue one more cat on one turn"), extra_rescue),
    "add-tiles": Effect(Text("draw {n} tiles for the fields and the supply"), queued(add_tiles)),
    "basket": Effect(Text("gain a permanent basket"), gain_basket),
    "basket-for-lessons": Effect(
        Text("discard 2 played lessons for a permanent basket"),
        queued(basket_for_lessons),
        playable=lambda t, seat, _: len(t.state.players[seat].lessons) >= 2,
    ),
    "basket-for-treasures": Effect(
        Text("discard {n} treasures from your boat for a permanent basket"),
        queued(basket_for_treasures),
        playable=lambda t, seat, count: 0 < count <= len(treasures_aboard(t.state.players[seat])),
    ),
    "fish-for-colours": fish_per(
        Text("cat colour aboard"), lambda t, p: len({each.colour for each in p.placed} - {None})
    ),
    "fish-for-rares": fish_per(
        Text("rare treasure aboard"), lambda t, p: tiles_aboard(t, p, "rare")
    ),
    "fish-for-commons": fish_per(
        Text("common treasure aboard"), lambda t, p: tiles_aboard(t, p, "common")
    ),
    "fish-for-cats": Effect(
        Text("gain {n} fish per cat aboard of a colour you name"),
        lambda t, seat, fish: t.ask(seat, NameColourForFish(fish)),
    ),
}
