"""What players call the scenes, the specialists and the spaces, where actions have their ids."""

from functools import lru_cache
from typing import Any

from boardcore import Text

from ..components import Scene, Space, Specialist
from ..state import Game

ACTIONS = {
    "predators": Text("Discover a predator"),
    "large-mammals": Text("Discover a large mammal"),
    "scavengers": Text("Discover a scavenger"),
    "herbivores": Text("Discover a herbivore"),
    "swap": Text("Swap two animals"),
    "move": Text("Move an animal"),
    "take": Text("Take scenes"),
    "refresh": Text("Refresh, then take"),
}


@lru_cache(maxsize=1024)
def scene_name(scene: Scene) -> str:
    first, *rest = animals = [species for species, _ in scene.slots]
    if scene.type == "adjacent":
        return Text("“{others} next to {first}”", others=rest, first=first)
    if scene.type == "line":
        return Text("“{animals} in line”", animals=animals)
    return Text("“{animals} on their terrain”", animals=animals)


def specialist_name(card: Specialist) -> str:
    return card.id.replace("-", " ")


def space_name(space: Space) -> str:
    price = Text("{n} coin", "{n} coins", n=space.cost)
    return price if space.closed else Text("{price}, shared space", price=price)


def one(species: str | None) -> Text:
    if species is None:
        return Text("an animal")
    words = Text("an {species}") if species[0] in "aeiou" else Text("a {species}")
    return words.format(species=species)


@lru_cache(maxsize=64)
def _names(game: Game) -> dict[str | None, dict[Any, str]]:
    return {
        None: {**ACTIONS, **{space.name: space_name(space) for space in game.spaces}},
        "scenes": {scene.id: scene_name(scene) for scene in game.scenes},
        "specialists": {card.id: specialist_name(card) for card in game.specialists},
    }


def name_of(game: Game, word: Any, pool: str | None) -> str:
    if pool == "migrations":
        return Text("a migration card")
    return _names(game).get(pool, {}).get(word, "")
