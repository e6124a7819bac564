"""How far a player has got with each scene and each award."""

from collections.abc import Iterator
from functools import lru_cache

import boardcore as bc
from boardcore import Text

from ..rules.between_rounds import AWARD_ROUNDS
from ..rules.scoring import in_gallery
from ..state import Game, State
from .names import scene_name
from .scenes import in_place


def scenes_and_awards(game: Game, view: bc.View[State]) -> Iterator[bc.Goal]:
    state = view.state
    assert view.seat is not None
    player, animals = state.players[view.seat], tuple(state.animals)
    for number in player.scenes:
        yield _scene(game, number, len(in_place(game, animals, number)))
    for before, species in zip(AWARD_ROUNDS, state.awards, strict=True):
        if state.round < before:
            count = in_gallery(game, player, species) + in_gallery(game, player, "animal")
            yield _award(before, species, count)


@lru_cache(maxsize=4096)
def _scene(game: Game, number: int, animals_in_place: int) -> bc.Goal:
    scene = game.scenes[number]
    return bc.Goal("scenes", scene_name(scene), scene.text, animals_in_place, len(scene.slots))


@lru_cache(maxsize=1024)
def _award(before: int, species: str, count: int) -> bc.Goal:
    title = Text("Before round {round}: {species}", round=before, species=species)
    return bc.Goal("awards", title, Text("Your gallery counts {n} for it.", n=count))
