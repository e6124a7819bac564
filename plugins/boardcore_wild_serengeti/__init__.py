"""WILD: Serengeti, by Gunho Kim (Bad Comet), as an unofficial boardcore plugin."""

import boardcore as bc

from .between_rounds import Awarded, Migrated
from .game import Options, WildSerengeti
from .positions import sfx_needed

__all__ = ["Awarded", "Migrated", "Options", "WildSerengeti", "sfx_needed"]


@bc.hookimpl
def boardcore_games() -> list[type[WildSerengeti]]:
    return [WildSerengeti]
