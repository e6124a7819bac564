"""WILD: Serengeti, by Gunho Kim (Bad Comet), as an unofficial boardcore plugin."""

import boardcore as bc

from .components import SPECIES, TERRAINS
from .game import WildSerengeti
from .positions import sfx_needed

__all__ = ["SPECIES", "TERRAINS", "WildSerengeti", "sfx_needed"]


@bc.hookimpl
def boardcore_games() -> list[type[WildSerengeti]]:
    return [WildSerengeti]
