"""Animals, ground and scene cards."""

from collections.abc import Collection
from functools import lru_cache

import boardcore as bc
from boardcore import Text
from boardcore.grid import CellSet, Grid, Pattern
from boardcore.render import Badge, Board, Card, Counter, Ground, Layer, Piece, Region

from ..components import COUNTED, GROUNDS, GROUPS, KIND, SPECIES, TERRAINS, SceneType, Slot
from ..state import Game
from .animals import ANIMALS
from .signs import GROUND, IN_PLACE, KINDS, SIGNS

Cells = Collection[tuple[int, int]]

TERRAIN_LOOKS = {
    "grass": ("yellow", '"'),
    "forest": ("green", "♣"),
    "water": ("blue", "~"),
    "rock": ("grey", "^"),
}
GROUP_COLOURS = dict(zip(GROUPS, ("red", "purple", "black", "orange"), strict=True))
SCENE_COLOURS = {"terrain": "green", "line": "blue", "adjacent": "orange"}
TYPES = {"terrain": Text("terrain"), "line": Text("line"), "adjacent": Text("adjacent")}
ROUND_THE_CENTRE = ((1, 1), (0, 1), (2, 0), (2, 2), (1, 0), (0, 2), (2, 1), (0, 0), (1, 2))
PATTERNS = {"terrain": Pattern.anywhere, "line": Pattern.line, "adjacent": Pattern.around}
ABSENT = len(SPECIES)
"""A kind of animal that is never on the map."""


@lru_cache(maxsize=256)
def terrain(name: str, cells: Cells = ()) -> Ground:
    return Ground(GROUNDS[name], cells, *TERRAIN_LOOKS[name], actions=(), icon=GROUND[name])


@lru_cache(maxsize=4096)
def animal(
    species: str, cells: Cells = (), count: int | None = None, actions: tuple[str, ...] = ()
) -> Piece:
    colour = next(GROUP_COLOURS[group] for group, members in GROUPS.items() if species in members)
    return Piece(species, cells, colour, species[:2].capitalize(), count, actions, ANIMALS[species])


@lru_cache(maxsize=8192)
def in_place(game: Game, on_the_map: tuple[CellSet, ...], number: int) -> tuple[int, ...]:
    """The most slots whose animals can stay where they stand while the others are brought."""
    scene = game.scenes[number]
    animals: list[CellSet] = [*on_the_map, game.map.grid.empty]
    missing = scene.pattern.distance(animals, game.map.terrain)
    if missing is None or missing == len(scene.slots):
        return ()
    kept = tuple(range(len(scene.slots)))
    for slot in reversed(kept):  # a slot is not in place if the scene is as near without it
        fewer = tuple(other for other in kept if other != slot)
        if _keeping(scene.type, scene.slots, fewer).distance(animals, game.map.terrain) == missing:
            kept = fewer
    return kept


@lru_cache(maxsize=1024)
def _keeping(kind: SceneType, slots: tuple[Slot, ...], kept: tuple[int, ...]) -> Pattern:
    """The scene's pattern, in which every slot but those kept needs an animal to be brought."""
    return PATTERNS[kind](
        (KIND[species] if n in kept else ABSENT, TERRAINS.index(ground) if ground else None)
        for n, (species, ground) in enumerate(slots)
    )


@lru_cache(maxsize=1024)
def diagram(kind: SceneType, slots: tuple[Slot, ...], met: tuple[int, ...] = ()) -> list[Board]:
    """A line is one strip, neighbours lie round their centre, and the rest are drawn apart."""

    def layers(number: int, cell: tuple[int, int]) -> list[Layer]:
        species, ground = slots[number]
        return [*([terrain(ground, (cell,))] if ground else []), animal(species, (cell,))]

    def tick(cell: tuple[int, int]) -> Badge:
        return Badge(Text("in place"), [cell], "green", "✓", icon=IN_PLACE)

    numbers = range(len(slots))
    if kind == "terrain":
        ticked = [tick((0, 0))]
        return [Board(Grid(1, 1), layers(n, (0, 0)) + [*ticked] * (n in met)) for n in numbers]
    cells = [(x, 0) for x in numbers] if kind == "line" else ROUND_THE_CENTRE
    shown = [layer for n in numbers for layer in layers(n, cells[n])]
    if kind == "adjacent":
        shown.append(Region(Text("centre"), cells[:1], "black"))
    else:
        shown.append(Region(Text("line"), cells, "blue"))
    grid = Grid(len(slots), 1) if kind == "line" else Grid(3, 3)
    return [Board(grid, [*shown, *(tick(cells[n]) for n in met)])]


@lru_cache(maxsize=4096)
def scene_card(
    game: Game, number: int, met: tuple[int, ...] = (), uses: tuple[type[bc.Action], ...] = ()
) -> Card:
    scene = game.scenes[number]
    pays = [Text("+{n} per {what}", n=n, what=COUNTED.get(what, what)) for n, what in scene.rates]
    tokens = {COUNTED["food"]: scene.food, COUNTED["sfx"]: scene.sfx}
    pays += [Text("+{n} {token}", n=n, token=token) for token, n in tokens.items() if n]
    return Card(
        scene.id,
        Text(" ").join(pays),
        SCENE_COLOURS[scene.type],
        Text("{n} pt", n=scene.points) if scene.points else "",
        diagram(scene.type, scene.slots, met),
        actions=[use(scene.id) for use in uses],
        icon=KINDS[scene.type],
        title=Text.capital(TYPES[scene.type]),
        caption=scene.asks,
        tags=[Counter(COUNTED[icon], "", icon=SIGNS[icon]) for icon in scene.icons],
    )
