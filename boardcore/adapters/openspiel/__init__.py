"""Any game as a sequential OpenSpiel game. docs/openspiel.md is the manual.

Importing this module registers each installed game as `boardcore_<name>`.
"""

from boardcore.adapters.openspiel.game import SpielGame, load, register
from boardcore.adapters.openspiel.states import SpielState
from boardcore.engine.plugins.registry import registry

__all__ = ["SpielGame", "SpielState", "load"]

for _installed in list(registry().games.values()):
    register(_installed)
