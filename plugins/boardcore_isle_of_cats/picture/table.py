"""The sections of the table: cards on offer, a seat's own boat, the island, then the others.

A move changes few of them, so each is cached by the values that it shows.
"""

from collections import Counter as Tally
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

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
from ..rules.boat import Boat
from ..rules.rescue import FISH_TO_LURE
from ..rules.scoring import SISTER_PER_CAT, boat_points, sisters_sheet
from ..state import Game, Placed, Player, Sister, State
from . import icons
from .cards import cards, face, public_lessons, sisters_basket
from .names import tile_name

Ties = Sequence[bc.Action | str]

UNCOLOURED = {"oshax": ("pink", "*"), "rare": ("yellow", "$"), "common": ("brown", "¢")}
CAPTAINS_ROOM, BEDROOM, DINING_ROOM = Text("captain's room"), Text("bedroom"), Text("dining room")
ROOMS = {"A": CAPTAINS_ROOM, "B": BEDROOM, "C": BEDROOM, "D": DINING_ROOM, "F": CAPTAINS_ROOM}
FLOORS = {CAPTAINS_ROOM: "#c98a4b", BEDROOM: "#86a6b8", DINING_ROOM: "#a9b061"}
RAT = "x"
TREASURES = {"rare": (icons.RARE, icons.GLINT), "common": (icons.COMMON, icons.COIN)}
ZONES = {
    "pack": Text("Pack: the cards on offer"),
    "drafted": Text("Drafted: not yet paid for"),
    "hand": Text("Your hand"),
    "committed": Text("Your committed cards"),
    "lessons": Text("Your lessons"),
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
        parts.append(Panel(Text("Colours"), [cat(c, c, [Name(c)]) for c in COLOURS]))
    parts += [area(game, view, first, BOAT_SHARE), island(game, view)]
    parts += own_cards(game, view, "hand", "committed", "lessons")
    if state.public_lessons:
        parts.append(Panel(Text("Public lessons"), public_lessons(game, state)))
    if state.sister:
        parts.append(sisters_area(game, state, state.sister))
    parts += [area(game, view, seat, 0.5 if others[1:] else 1) for seat in others]
    return Picture([*parts, key(game)])


def item_picture(game: Game, pool: str, item: Any) -> Part | None:
    if pool == "tiles":
        return laid_flat(game, item, "", None)
    if pool == "baskets":
        return sisters_basket(game, item)
    return face(game.cards[item], typed=True) if pool == "cards" else None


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
    return Tile(tile.name, cells, *look, count, actions, icon, pattern, title=tile_name(tile))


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
    title = Text("Left field") if side == "left" else Text("Right field")
    if game.mode != "family":
        title = Text("{field}: {n} fish a cat", field=title, n=FISH_TO_LURE[side])
    cats = loose_tiles(game, zone, side)
    if sending:
        cats.append(Counter(Text("send the cat"), side, [Send(side)], icons.CAT))
    return Panel(title, cats or [Note(Text("No cats."))])


@lru_cache(maxsize=256)
def island_title(tiles: int) -> str:
    return Text("Island ({n} tile in the bag)", "Island ({n} tiles in the bag)", n=tiles)


def island(game: Game, view: bc.View[State]) -> Panel:
    sending = asked_for(view, Send)
    state = view.state
    parts = [field(game, side, tuple(state.field(side)), sending) for side in FIELDS]
    if not view.result:
        parts.append(supply(game, *map(tuple, (state.commons, state.rares, state.oshax))))
    return Panel(island_title(len(state.bag)), parts, share=1 - BOAT_SHARE)


@lru_cache(maxsize=512)
def supply(
    game: Game, commons: tuple[int, ...], rares: tuple[int, ...], oshax: tuple[int, ...]
) -> Panel:
    tiles = [tile for zone in (commons, rares, oshax) for tile in loose_tiles(game, zone, "supply")]
    return Panel(Text("Treasures and Oshax") if oshax else Text("Treasures"), tiles)


@lru_cache(maxsize=64)
def empty_boat(game: Game, name: str) -> tuple[Layer, ...]:
    plan = game.boats[name]
    layers: list[Layer] = [
        Ground(ROOMS[letter], cells, FLOORS[ROOMS[letter]])
        for letter, cells in plan.rooms.items()
        if letter in ROOMS
    ]
    layers += [
        Region(ROOMS.get(letter, Text("room")), cells, "brown", letter)
        for letter, cells in plan.rooms.items()
    ]
    layers.append(Mark(Text("rat"), plan.rats, "black", RAT, icon=icons.RAT))
    for colour, cells in plan.maps.items():
        title = Text("{colour} map", colour=colour)
        layers.append(Mark(title, cells, colour, colour[0], icon=icons.MAPS[colour]))
    return tuple(layers)


@lru_cache(maxsize=8192)
def aboard(game: Game, placed: Placed, own: bool) -> tuple[Layer, ...]:
    tile = game.tiles[placed.tile]
    ties = [DiscardTreasure(*placed.cells[0])] if own and tile.type in TREASURES else []
    shown = drawn(tile, placed.cells, placed.colour, ties)
    if tile.type == "oshax":
        return shown, Mark(Text("Oshax"), placed.cells[:1], *UNCOLOURED["oshax"], icon=UNSEEN)
    return (shown,)


@lru_cache(maxsize=2048)
def boat(game: Game, name: str, placed: tuple[Placed, ...], own: bool) -> Board:
    tiles = [layer for each in placed for layer in aboard(game, each, own)]
    return Board(game.boats[name].grid, [*empty_boat(game, name), *tiles])


def belongings(game: Game, view: bc.View[State], seat: int) -> list[Part]:
    player = view.state.players[seat]
    plan = game.boats[player.boat]
    order = f"{view.state.order.seats.index(seat) + 1}/{game.players}"
    parts: list[Part] = [counter(Text("order"), order, icon=icons.FLAG)]
    if game.mode != "family":
        ties = (PayFish(),) if seat == view.seat else ()
        free = f"{player.baskets - player.baskets_used}/{player.baskets}"
        parts.append(counter(Text("fish"), player.fish, ties, icons.FISH))
        parts.append(counter(Text("baskets"), free, icon=icons.BASKET))
    if player.half_baskets:
        parts.append(
            Counter(Text("card baskets"), f"{player.half_baskets / 2:g}", icon=icons.HALF_BASKET)
        )
    if player.extra_rescues:
        parts.append(Counter(Text("extra rescues"), player.extra_rescues, icon=icons.CAT))
    if player.may_place_apart:
        parts.append(Counter(Text("next tile"), Text("need not touch")))
    full = sum(room <= player.covered for room in plan.rooms.values())
    parts.append(counter(Text("rats"), len(plan.rats - player.covered), icon=icons.RAT))
    parts.append(counter(Text("full rooms"), f"{full}/{len(plan.rooms)}", icon=icons.ROOM))
    return [*parts, without_lessons(game, player.boat, player.placed)]


@lru_cache(maxsize=2048)
def without_lessons(game: Game, name: str, placed: tuple[Placed, ...]) -> Counter:
    """What everybody can tell of a player's score."""
    plan = game.boats[name]
    covered = plan.grid.cells([cell for each in placed for cell in each.cells])
    loaded = Boat(Player(name, covered, placed), plan, game.tiles, False, int)
    return Counter(Text("boat's points"), sum(boat_points(game, loaded).values()))


def area(game: Game, view: bc.View[State], seat: int, share: float) -> Panel:
    player, own = view.state.players[seat], seat == view.seat
    parts = [boat(game, player.boat, player.placed, own), *belongings(game, view, seat)]
    zones = {name: getattr(player, name) for name in ZONES}
    face_up = {name: zone for name, zone in zones.items() if not isinstance(zone, bc.Unseen)}
    parts += [counter(name, len(z)) for name, z in zones.items() if z and name not in face_up]
    if view.state.held and seat in view.asked:
        *waiting, tile = view.state.held
        parts.append(Panel(Text("To place"), loose_tiles(game, [tile], "held" if own else "")))
        if waiting:
            parts.append(Panel(Text("Waiting"), loose_tiles(game, waiting)))
    parts += [
        cards(game, Text.capital(name), name, tuple(zone), own=False)
        for name, zone in face_up.items()
        if zone and not own
    ]
    return Panel(heading(seat, own, seat in view.passed), parts, seat, share)


@lru_cache(maxsize=64)
def heading(seat: int, own: bool, passed: bool) -> str:
    title = Text("{who} (you)", who=Text.seat(seat)) if own else Text.seat(seat)
    return Text("{who}, passed", who=title) if passed else title


def sisters_area(game: Game, state: State, sister: Sister) -> Panel:
    parts: list[Part] = [Counter(Text("score"), sisters_sheet(game, state)["total"])]
    for colour, points in zip(sister.colours_shown, SISTER_PER_CAT, strict=False):
        parts.append(Counter(Text("per {colour} cat", colour=colour), points, icon=icons.CAT))
    parts.append(Counter(Text("goes"), Text("first") if sister.leads else Text("second")))
    if sister.to_play:
        parts.append(Counter(Text("baskets to play"), sister.to_play))
    parts += [sisters_basket(game, number) for number in sister.turned_up]
    parts += [face(game.sister_lessons[number]) for number in sister.lessons]
    return Panel(Text("The sister, who scores from your boat"), parts)


def cat(name: str, colour: Colour, actions: Ties = ()) -> Tile:
    return Tile(name, (), colour, colour[0].upper(), actions=actions, icon=icons.COATS[colour])


@lru_cache(maxsize=64)
def key(game: Game) -> Panel:
    signs: list[Part] = [cat(Text("{colour} cat", colour=colour), colour) for colour in COLOURS]
    signs += [
        Mark(Text("map of that colour"), (), "blue", "b", icon=icons.MAPS["blue"]),
        Mark(Text("rat"), (), "black", RAT, icon=icons.RAT),
        Tile(Text("rare treasure"), (), *UNCOLOURED["rare"], icon=icons.RARE),
        Tile(Text("common treasure"), (), *UNCOLOURED["common"], icon=icons.COMMON),
    ]
    if game.mode != "family":
        signs.append(Mark(Text("Oshax"), (), *UNCOLOURED["oshax"], icon=icons.OSHAX))
    signs += [
        Ground(Text("captain's room (A, F: both ends)"), (), FLOORS[CAPTAINS_ROOM]),
        Ground(Text("bedroom (B, C: top, bottom)"), (), FLOORS[BEDROOM]),
        Ground(Text("dining room (D: middle)"), (), FLOORS[DINING_ROOM]),
    ]
    return Panel(Text("Key"), signs, reference=True)
