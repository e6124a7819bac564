"""The sections of the table: cards on offer, a seat's own boat, the island, then the others.

A move changes few of them, so each is cached by the values that it shows.
"""

from collections import Counter as Tally
from collections.abc import Sequence
from functools import lru_cache

import boardcore as bc
from boardcore import Text
from boardcore.render import (
    Board,
    Counter,
    Ground,
    Icon,
    Layer,
    Mark,
    Note,
    Panel,
    Part,
    Picture,
    Region,
    Tile,
)

from .. import components
from ..actions import DiscardTreasure, MoveCat, Name, PayFish, Rescue, Send
from ..components import COLOURS, FIELDS, Colour
from ..rules.rescue import FISH_TO_LURE
from ..rules.scoring import SISTER_PER_CAT, sisters_sheet
from ..state import Game, Placed, Sister, State
from . import icons
from .cards import cards, face, public_lessons, sisters_basket

Ties = Sequence[bc.Action | str]

UNCOLOURED = {"oshax": ("pink", "*"), "rare": ("yellow", "$"), "common": ("brown", "¢")}
ROOMS = {"A": "captain's room", "B": "bedroom", "C": "bedroom", "D": "dining room"}
ROOMS["F"] = ROOMS["A"]
FLOORS = {"captain's room": "#c98a4b", "bedroom": "#86a6b8", "dining room": "#a9b061"}
RAT = "x"
TREASURES = {"rare": (icons.RARE, icons.GLINT), "common": (icons.COMMON, icons.COIN)}
ZONES = {
    "pack": "Pack: the cards on offer",
    "drafted": "Drafted: not yet paid for",
    "hand": "Your hand",
    "committed": "Your committed cards",
    "lessons": "Your lessons",
}
BOAT_SHARE = 0.52
UNSEEN = Icon([])
"""For a mark that only a terminal needs."""

counter = lru_cache(maxsize=1024)(Counter)


def picture(game: Game, view: bc.View[State]) -> Picture:
    state = view.state
    # A spectator has the first boat where a player has their own.
    first, *others = sorted(range(game.players), key=lambda seat: seat != view.seat)
    parts = own_cards(game, view, "pack", "drafted")
    if asked_for(view, Name):
        parts.append(Panel("Colours", [cat(c, c, [Name(c)]) for c in COLOURS]))
    parts += [area(game, view, first, BOAT_SHARE), island(game, view)]
    parts += own_cards(game, view, "hand", "committed", "lessons")
    if state.public_lessons:
        parts.append(Panel("Public lessons", public_lessons(game, state)))
    if state.sister:
        parts.append(sisters_area(game, state, state.sister))
    parts += [area(game, view, seat, 0.5 if others[1:] else 1) for seat in others]
    return Picture([*parts, key(game)])


def asked_for(view: bc.View[State], action: type[bc.Action]) -> bool:
    return view.seat in view.asked and view.question is not None and action in view.question.actions


def own_cards(game: Game, view: bc.View[State], *zones: str) -> list[Panel]:
    """A section for each of these zones of the viewer's that has cards."""
    if view.seat is None:
        return []
    held = {name: getattr(view.state.players[view.seat], name) for name in zones}
    return [cards(game, ZONES[name], name, tuple(z), own=True) for name, z in held.items() if z]


def drawn(
    tile: components.Tile,
    cells: Sequence[tuple[int, int]],
    colour: Colour | None,
    actions: Ties = (),
    count: int | None = None,
) -> Tile:
    icon, pattern = TREASURES.get(tile.type, (icons.CAT if tile.colour else icons.OSHAX, None))
    if colour:
        look, pattern = (str(colour), colour[0].upper()), icons.COATS[colour]
    else:
        look = UNCOLOURED[tile.type]
    return Tile(tile.name, cells, *look, count, actions, icon, pattern)


def loose_tiles(game: Game, zone: Sequence[int], where: str = "") -> list[Part]:
    """Equal treasures are stacked; cats keep their places in the row."""
    tiles = game.tiles
    copies = Tally(tiles[number].name for number in zone if tiles[number].type in TREASURES)
    shown = {tiles[number].name: number for number in zone}.values() if copies else zone
    return [
        laid_flat(game, n, where, copies.get(tiles[n].name) if zone[1:] else None) for n in shown
    ]


@lru_cache(maxsize=2048)
def laid_flat(game: Game, number: int, where: str, count: int | None) -> Tile:
    tile = game.tiles[number]
    ties: dict[str, Ties] = {"supply": [f"take {tile.name}"], "held": ["place"]}
    ties |= {side: [Rescue(side, tile.name), MoveCat(side, tile.name)] for side in FIELDS}
    cells = min(tile.shape.orientations, key=lambda cells: cells[-1][1])
    return drawn(tile, cells, tile.colour, ties.get(where, ()), count)


@lru_cache(maxsize=1024)
def field(game: Game, side: components.Field, zone: tuple[int, ...], sending: bool) -> Panel:
    price = "" if game.mode == "family" else f": {FISH_TO_LURE[side]} fish a cat"
    cats = loose_tiles(game, zone, side)
    if sending:
        cats.append(Counter("send the cat", side, [Send(side)], icons.CAT))
    return Panel(f"{side.capitalize()} field{price}", cats or [Note("No cats.")])


def island(game: Game, view: bc.View[State]) -> Panel:
    sending = asked_for(view, Send)
    state = view.state
    parts = [field(game, side, tuple(state.field(side)), sending) for side in FIELDS]
    if not view.result:
        parts.append(supply(game, *map(tuple, (state.commons, state.rares, state.oshax))))
    return Panel(f"Island ({len(state.bag)} tiles in the bag)", parts, share=1 - BOAT_SHARE)


@lru_cache(maxsize=512)
def supply(
    game: Game, commons: tuple[int, ...], rares: tuple[int, ...], oshax: tuple[int, ...]
) -> Panel:
    tiles = [tile for zone in (commons, rares, oshax) for tile in loose_tiles(game, zone, "supply")]
    return Panel("Treasures and Oshax" if oshax else "Treasures", tiles)


@lru_cache(maxsize=64)
def empty_boat(game: Game, name: str) -> tuple[Layer, ...]:
    plan = game.boats[name]
    layers: list[Layer] = [
        Ground(ROOMS[letter], cells, FLOORS[ROOMS[letter]])
        for letter, cells in plan.rooms.items()
        if letter in ROOMS
    ]
    layers += [
        Region(ROOMS.get(letter, "room"), cells, "brown", letter)
        for letter, cells in plan.rooms.items()
    ]
    layers.append(Mark("rat", plan.rats, "black", RAT, icon=icons.RAT))
    layers += [Mark(f"{c} map", at, c, c[0], icon=icons.MAPS[c]) for c, at in plan.maps.items()]
    return tuple(layers)


@lru_cache(maxsize=8192)
def aboard(game: Game, placed: Placed, own: bool) -> tuple[Layer, ...]:
    tile = game.tiles[placed.tile]
    ties = [DiscardTreasure(*placed.cells[0])] if own and tile.type in TREASURES else []
    shown = drawn(tile, placed.cells, placed.colour, ties)
    if tile.type == "oshax":
        return shown, Mark("Oshax", placed.cells[:1], *UNCOLOURED["oshax"], icon=UNSEEN)
    return (shown,)


@lru_cache(maxsize=2048)
def boat(game: Game, name: str, placed: tuple[Placed, ...], own: bool) -> Board:
    tiles = [layer for each in placed for layer in aboard(game, each, own)]
    return Board(game.boats[name].grid, [*empty_boat(game, name), *tiles])


def belongings(game: Game, view: bc.View[State], seat: int) -> list[Part]:
    player = view.state.players[seat]
    plan = game.boats[player.boat]
    order = f"{view.state.order.seats.index(seat) + 1}/{game.players}"
    parts: list[Part] = [counter("order", order, icon=icons.FLAG)]
    if game.mode != "family":
        free = f"{player.baskets - player.baskets_used}/{player.baskets}"
        parts.append(counter("fish", player.fish, (PayFish(),) * (seat == view.seat), icons.FISH))
        parts.append(counter("baskets", free, icon=icons.BASKET))
    if player.half_baskets:
        parts.append(
            Counter("card baskets", f"{player.half_baskets / 2:g}", icon=icons.HALF_BASKET)
        )
    if player.extra_rescues:
        parts.append(Counter("extra rescues", player.extra_rescues, icon=icons.CAT))
    if player.may_place_apart:
        parts.append(Counter("next tile", "need not touch"))
    full = sum(room <= player.covered for room in plan.rooms.values())
    parts.append(counter("rats", len(plan.rats - player.covered), icon=icons.RAT))
    return [*parts, counter("full rooms", f"{full}/{len(plan.rooms)}", icon=icons.ROOM)]


def area(game: Game, view: bc.View[State], seat: int, share: float) -> Panel:
    player, own = view.state.players[seat], seat == view.seat
    parts = [boat(game, player.boat, player.placed, own), *belongings(game, view, seat)]
    zones = {name: getattr(player, name) for name in ZONES}
    face_up = {name: zone for name, zone in zones.items() if not isinstance(zone, bc.Unseen)}
    parts += [counter(name, len(z)) for name, z in zones.items() if z and name not in face_up]
    if view.state.held and seat in view.asked:
        *waiting, tile = view.state.held
        parts.append(Panel("To place", loose_tiles(game, [tile], "held" * own)))
        if waiting:
            parts.append(Panel("Waiting", loose_tiles(game, waiting)))
    parts += [
        cards(game, name.capitalize(), name, tuple(zone), own=False)
        for name, zone in face_up.items()
        if zone and not own
    ]
    title = Text("{who} (you)", who=Text.seat(seat)) if own else Text.seat(seat)
    if seat in view.passed:
        title = Text("{who}, passed", who=title)
    return Panel(title, parts, seat, share)


def sisters_area(game: Game, state: State, sister: Sister) -> Panel:
    parts: list[Part] = [Counter("score", sisters_sheet(game, state)["total"])]
    for colour, points in zip(sister.colours_shown, SISTER_PER_CAT, strict=False):
        parts.append(Counter(f"per {colour} cat", points, icon=icons.CAT))
    parts.append(Counter("goes", "first" if sister.leads else "second"))
    if sister.to_play:
        parts.append(Counter("baskets to play", sister.to_play))
    parts += [sisters_basket(game.sister_baskets[number]) for number in sister.turned_up]
    parts += [face(game.sister_lessons[number]) for number in sister.lessons]
    return Panel("The sister, who scores from your boat", parts)


def cat(name: str, colour: Colour, actions: Ties = ()) -> Tile:
    return Tile(name, (), colour, colour[0].upper(), actions=actions, icon=icons.COATS[colour])


@lru_cache(maxsize=64)
def key(game: Game) -> Panel:
    signs: list[Part] = [cat(f"{colour} cat", colour) for colour in COLOURS]
    signs += [
        Mark("map of that colour", (), "blue", "b", icon=icons.MAPS["blue"]),
        Mark("rat", (), "black", RAT, icon=icons.RAT),
        Tile("rare treasure", (), *UNCOLOURED["rare"], icon=icons.RARE),
        Tile("common treasure", (), *UNCOLOURED["common"], icon=icons.COMMON),
    ]
    if game.mode != "family":
        signs.append(Mark("Oshax", (), *UNCOLOURED["oshax"], icon=icons.OSHAX))
    where = {"captain's room": "A, F: both ends", "bedroom": "B, C: top, bottom"}
    signs += [
        Ground(f"{name} ({where.get(name, 'D: middle')})", (), floor)
        for name, floor in FLOORS.items()
    ]
    return Panel("Key", signs, reference=True)
