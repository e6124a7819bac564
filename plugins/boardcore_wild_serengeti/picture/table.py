"""The sections of the table: a seat's own scenes, the map, the action board, the market, others.

A move changes few of them, so each is cached by the values that it shows.
"""

from collections import Counter as Tally
from functools import lru_cache

from msgspec.structs import replace

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet
from boardcore.render import (
    Board,
    Card,
    Counter,
    Icon,
    Layer,
    Note,
    Panel,
    Part,
    Picture,
    Piece,
    Region,
    Space,
)

from ..actions import Complete, Discard, Hire, Keep, Sell, Take, Use
from ..components import (
    BASIC_ACTIONS,
    COUNTED,
    GROUPS,
    ICONS,
    KIND,
    OF_EACH_SPECIES,
    SPECIES,
    TERRAINS,
)
from ..rules.animals import DiscoverAnimal, MoveAnimal, SwapWith
from ..rules.between_rounds import AWARD_ROUNDS
from ..state import Game, State
from .animals import ANIMALS
from .names import ACTIONS, space_name, specialist_name
from .scenes import TYPES, animal, in_place, scene_card, terrain
from .signs import SIGNS, SPECIALIST

SEAT_COLOURS = ("blue", "red", "green", "orange")
SEAT_LETTERS = "ABCD"
MAP_SHARE = 0.28
DISCS = [Icon([(Icon.oval(12, 12, 9), colour, "black")]) for colour in SEAT_COLOURS]
ACTION_TITLES = {**ACTIONS, **{group: Text.capital(COUNTED[group]) for group in GROUPS}}
KEY = Text(
    "A line scene lies along one row or column, either way round, and may have gaps. In an "
    "adjacent scene, any of the eight cells round the centre will do. A tick marks an animal that "
    "is in place. The signs at a card's foot go to your gallery. A round space, [1], holds one "
    "marker, and a long one, (2), any number."
)

AWARDS = {number: Text("round {n} award", n=number) for number in AWARD_ROUNDS}

counter = lru_cache(maxsize=1024)(Counter)


def picture(game: Game, view: bc.View[State]) -> Picture:
    state = view.state
    others = [area(game, view, seat) for seat in range(game.players) if seat != view.seat]
    market = Panel(
        Text("Market ({n} more in the deck)", n=len(state.deck)),
        scenes(game, state, state.market, Take),
    )
    question = view.question
    lifted = (question.x, question.y) if isinstance(question, MoveAnimal | SwapWith) else None
    land = savannah(game, tuple(state.animals), lifted)
    if view.seat in view.asked and isinstance(question, DiscoverAnimal):
        left = supply(question.group, on_the_map(state, question.group))
        land = replace(land, parts=[*land.parts, Panel("", left)])
    shared = Panel("", [action_board(game, state), market], share=1 - MAP_SHARE)
    own = [] if view.seat is None else [area(game, view, view.seat)]
    key = Panel(Text("Key"), [Note(KEY)], reference=True)
    # The map comes between the two things that it is read with, also in a single column.
    return Picture([*on_offer(game, view), *own, land, shared, *others, key])


def item_picture(game: Game, pool: str, item: int) -> Part | None:
    if pool == "specialists":
        return specialist(game, item, hired=True)
    return scene_card(game, item) if pool == "scenes" else None


def on_offer(game: Game, view: bc.View[State]) -> list[Panel]:
    """The cards that the viewer alone is choosing among."""
    if view.seat is None:
        return []
    player = view.state.players[view.seat]
    offers = {
        Text("Drawn scenes"): scenes(game, view.state, player.drawn, Keep),
        Text("Specialists"): [
            specialist(game, number, hired=False) for number in player.candidates
        ],
    }
    return [Panel(title, cards) for title, cards in offers.items() if cards]


@lru_cache(maxsize=512)
def savannah(game: Game, animals: tuple[CellSet, ...], lifted: tuple[int, int] | None) -> Panel:
    layers: list[Layer] = list(map(terrain, TERRAINS, game.map.terrain))
    if lifted:
        layers.append(Region(Text("lifted"), [lifted], "black"))
    layers += map(animal, SPECIES, animals)
    parts: list[Part] = [Board(game.map.grid, layers), *map(terrain, TERRAINS)]
    return Panel(Text("Savannah"), parts, share=MAP_SHARE)


def marker(seat: int) -> Piece:
    return Piece(Text.seat(seat), (), SEAT_COLOURS[seat], SEAT_LETTERS[seat], actions=())


@lru_cache(maxsize=2048)
def basic_action(
    game: Game, action: str, markers: tuple[int | None, ...], placed: tuple[int, ...]
) -> Panel:
    """Its spaces, and under a discovery the animals that are left for it."""
    parts: list[Part] = []
    for number, space in enumerate(game.spaces):
        if space.action == action and space.players <= game.players:
            here = [marker(seat) for seat, at in enumerate(markers) if at == number]
            ties = [] if here and space.closed else [Use(action, space.name)]
            name = Text("{action} ({space})", action=ACTIONS[action], space=space_name(space))
            parts.append(Space(name, space.cost, ties, SIGNS["coin"], here, not space.closed))
    return Panel(ACTION_TITLES[action], [*parts, *supply(action, placed)], share=0.5)


def on_the_map(state: State, group: str) -> tuple[int, ...]:
    return tuple(len(state.animals[KIND[species]]) for species in GROUPS.get(group, ()))


def supply(group: str, placed: tuple[int, ...]) -> list[Part]:
    return [
        animal(species, (), OF_EACH_SPECIES - count, (f"discover {species}",))
        for species, count in zip(GROUPS.get(group, ()), placed, strict=True)
    ]


def action_board(game: Game, state: State) -> Panel:
    actions, spaces = [], [player.space for player in state.players]
    for action in BASIC_ACTIONS:
        markers = [n if n is not None and game.spaces[n].action == action else None for n in spaces]
        actions.append(basic_action(game, action, tuple(markers), on_the_map(state, action)))
    rows = [Panel("", actions[start : start + 2]) for start in range(0, len(actions), 2)]
    goals = [
        counter(AWARDS[number], species, icon=ANIMALS[species])
        for number, species in zip(AWARD_ROUNDS, state.awards, strict=True)
    ]
    if game.players == 1:
        goals.append(Counter(Text("score to beat"), game.target, icon=SIGNS[Text("points")]))
    return Panel(Text("Action board"), [*rows, Panel("", goals)])


def scenes(game: Game, state: State, numbers: list[int], *uses: type[bc.Action]) -> list[Part]:
    animals = tuple(state.animals)
    return [scene_card(game, n, in_place(game, animals, n), uses) for n in numbers]


@lru_cache(maxsize=1024)
def gallery(game: Game, numbers: tuple[int, ...], awards: tuple[str, ...]) -> Panel:
    """Finished scenes matter for their icons, and for the animals of the awards."""
    finished = [game.scenes[number] for number in numbers]
    held = Tally(icon for scene in finished for icon in scene.icons)
    held.update(species for scene in finished for species, _ in scene.slots)
    parts: list[Part] = [Counter(COUNTED[s], held[s], icon=SIGNS[s]) for s in ICONS if held[s]]
    parts += [Counter(s, held[s], icon=ANIMALS[s]) for s in awards if held[s]]
    kinds = Tally(scene.type for scene in finished)
    what = Text(", ").join(
        Text("{n} {type}", n=count, type=TYPES[kind]) for kind, count in sorted(kinds.items())
    )
    title = Text("Gallery: {n} scene ({what})", "Gallery: {n} scenes ({what})")
    return Panel(title.format(n=len(finished), what=what), parts)


@lru_cache(maxsize=256)
def specialist(game: Game, number: int, *, hired: bool) -> Part:
    card = game.specialists[number]
    return Card(
        card.id,
        card.text,
        "teal",
        "" if hired else Text("to hire"),
        actions=[] if hired else [Hire(card.id)],
        icon=SPECIALIST,
        title=Text.capital(specialist_name(card)),
    )


def area(game: Game, view: bc.View[State], seat: int) -> Panel:
    state, own = view.state, seat == view.seat
    player = state.players[seat]
    parts: list[Part] = [
        counter(Text("marker"), SEAT_LETTERS[seat], icon=DISCS[seat]),
        counter(Text("points"), sum(game.score(state, seat).values()), icon=SIGNS[Text("points")]),
        counter(Text("coins"), player.coins, icon=SIGNS["coin"]),
        counter(COUNTED["food"], player.food, ("feed",) if own else (), SIGNS["food"]),
        counter(COUNTED["sfx"], player.sfx, icon=SIGNS["sfx"]),
    ]
    if player.drawn and not own:
        parts.append(Counter(Text("drawn"), len(player.drawn)))
    if player.gallery:
        parts.append(gallery(game, tuple(player.gallery), state.awards))
    parts += scenes(game, state, player.scenes, *(Complete, Sell, Discard) * own)
    parts += [specialist(game, number, hired=True) for number in player.specialist]
    return Panel(heading(seat, own, seat == state.order.first, seat in view.passed), parts, seat)


@lru_cache(maxsize=64)
def heading(seat: int, own: bool, starts: bool, passed: bool) -> str:
    title = Text("{who} (you)", who=Text.seat(seat)) if own else Text.seat(seat)
    if starts:
        title = Text("{who}, starts", who=title)
    return Text("{who}, passed", who=title) if passed else title
