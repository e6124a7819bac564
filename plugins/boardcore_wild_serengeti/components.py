"""The kinds of thing in the box. Their values come from data/, through loading/box.py."""

from typing import Literal, get_args

from msgspec import Struct

from boardcore import Text
from boardcore.grid import CellSet, Grid, Pattern

__all__ = ["GROUPS", "SPECIES", "TERRAINS", "Migration", "Savannah", "Scene", "Space", "Specialist"]

GROUPS = {
    "predators": ("lion", "leopard", "crocodile"),
    "large-mammals": ("giraffe", "elephant", "rhino"),
    "scavengers": ("jackal", "hyena", "vulture"),
    "herbivores": ("gazelle", "zebra", "wildebeest"),
}
"""The species of each group."""
SPECIES = tuple(species for group in GROUPS.values() for species in group)
"""All twelve, in the order of `state.animals`."""
KIND = {species: number for number, species in enumerate(SPECIES)}
"""Each species' place in `state.animals`."""
OF_EACH_SPECIES = 3

TERRAINS = ("grass", "forest", "water", "rock")
"""All four, in the order of `Savannah.terrain`."""
ICONS = ("food", "sfx", "animal", "like", "leaf", "flower", "fruit", "rare")
BASIC_ACTIONS = (*GROUPS, "swap", "move", "take", "refresh")
"""A group's name is the action of discovering one of its animals."""

SceneType = Literal["terrain", "line", "adjacent"]
SCENE_TYPES: tuple[SceneType, ...] = get_args(SceneType)

COUNTED = {
    "predators": Text("predators"),
    "large-mammals": Text("large mammals"),
    "scavengers": Text("scavengers"),
    "herbivores": Text("herbivores"),
    "terrain": Text("terrain scene"),
    "line": Text("line scene"),
    "adjacent": Text("adjacent scene"),
    "food": Text("food"),
    "sfx": Text("SFX"),
    "animal": Text("animal"),
    "like": Text("like"),
    "leaf": Text("leaf"),
    "flower": Text("flower"),
    "fruit": Text("fruit"),
    "rare": Text("rare"),
}
"""What players call each thing that a gallery is counted for, other than a species."""
GROUNDS = {
    "grass": Text("grass"),
    "forest": Text("forest"),
    "water": Text("water"),
    "rock": Text("rock"),
}

PERKS: dict[str, str] = {
    "coin": Text("1 more coin of income"),
    "food": Text("1 more food of income"),
    "sfx": Text("1 more SFX of income"),
    "hand": Text("hold 2 more scenes"),
    "reach": Text("Move goes 1 step further"),
    "waiver": Text("1 terrain waived free in each scene"),
    **{g: Text("1 food for each discovery of {group}", group=COUNTED[g]) for g in GROUPS},
    **{str(k): Text("1 more point for each {scene}", scene=COUNTED[k]) for k in SCENE_TYPES},
}

Slot = tuple[str, str | None]
"""A species, and perhaps the terrain that it must stand on."""
Rate = tuple[int, str]
"""Points for each of something in the gallery."""


class Savannah(Struct, frozen=True):
    """One side of the map."""

    grid: Grid
    """The map's cells."""
    terrain: tuple[CellSet, ...]
    """The cells of each of `TERRAINS`."""


class Scene(Struct, frozen=True):
    """A scene card. Its reward is `points`, `rates`, `food` and `sfx`."""

    id: str
    """What the table and the actions call it."""
    type: SceneType
    """`terrain`, `line` or `adjacent`."""
    slots: tuple[Slot, ...]
    """Each a species, and the terrain that it must stand on or None."""
    pattern: Pattern
    """Finds the scene's animals on the map."""
    points: int
    """The points that it gives, before any `rates`."""
    rates: tuple[Rate, ...]
    """Each a number of points, and the icon in the gallery that earns them."""
    food: int
    """The food tokens that it gives."""
    sfx: int
    """The SFX tokens that it gives."""
    icons: tuple[str, ...]
    """The icons that it adds to the gallery."""

    @property
    def name(self) -> str:
        """Its `id`."""
        return self.id

    @property
    def text(self) -> str:
        """What it asks and pays, in words."""
        reward = [Text("{n} point", "{n} points", n=self.points)] if self.points else []
        reward += _worded(self.rates) + [COUNTED["food"]] * self.food + [COUNTED["sfx"]] * self.sfx
        text = Text("{asks} Pays {reward}.", asks=self.asks, reward=reward or Text("nothing"))
        signs = [COUNTED[icon] for icon in self.icons]
        return Text("{scene} Signs: {signs}.", scene=text, signs=signs) if signs else text

    @property
    def asks(self) -> str:
        """What the map must show, in words."""
        first, *rest = animals = [
            Text("{species} on {terrain}", species=species, terrain=GROUNDS[on]) if on else species
            for species, on in self.slots
        ]
        if self.type == "adjacent":
            return Text("Next to the {first}: {others}.", first=first, others=Text(", ").join(rest))
        if self.type == "line":
            return Text("In line, in this order: {animals}.", animals=Text(", ").join(animals))
        return Text("Anywhere: {animals}.", animals=Text(", ").join(animals))

    def count(self, what: str) -> int:
        """How often this card shows an icon, a species or a group, or 1 if it is of that type."""
        if what in ICONS:
            return self.icons.count(what)
        wanted = GROUPS.get(what, (what,))
        return sum([species in wanted for species, _ in self.slots]) + (self.type == what)


class Space(Struct, frozen=True):
    """A space of the action board, locked with fewer than `players` players."""

    action: str
    """The basic action that it gives."""
    cost: int
    """In coins."""
    closed: bool
    """Whether it holds only one marker."""
    players: int
    """The fewest players with which it is unlocked."""

    @property
    def name(self) -> str:
        """Spaces of one action that are alike share a name, such as `closed-1`."""
        return f"{'closed' if self.closed else 'open'}-{self.cost}"


class Migration(Struct, frozen=True):
    """A migration card. Its blue cells count only with 4 players."""

    brown: CellSet
    """The cells that it always empties."""
    blue: CellSet
    """The cells that it also empties with 4 players."""


class Specialist(Struct, frozen=True):
    """A lasting perk or several, and points for things in the gallery."""

    id: str
    """What the table and the actions call it."""
    perks: tuple[str, ...]
    """The names of its abilities."""
    goal: tuple[Rate, ...]
    """Each a number of points, and the thing in the gallery that earns them."""

    @property
    def name(self) -> str:
        """Its `id`."""
        return self.id

    @property
    def text(self) -> str:
        """What it does, in words."""
        return Text("; ").join([*(PERKS[perk] for perk in self.perks), *_worded(self.goal)])


def _worded(rates: tuple[Rate, ...]) -> list[Text]:
    words = Text("{n} per {what} in the gallery")
    return [words.format(n=points, what=COUNTED.get(what, what)) for points, what in rates]


def compile_scene(kind: SceneType, slots: tuple[Slot, ...]) -> Pattern:
    numbered = [(KIND[s], TERRAINS.index(ground) if ground else None) for s, ground in slots]
    if kind == "terrain":
        return Pattern.anywhere(numbered)
    return Pattern.line(numbered) if kind == "line" else Pattern.around(numbered)


def savannah_of(rows: list[str]) -> Savannah:
    """Rows of G, F, W and R."""
    grid = Grid.parse(rows)
    return Savannah(grid, tuple(grid.where(rows, name[0].upper()) for name in TERRAINS))
