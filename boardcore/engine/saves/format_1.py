"""Brings a save of format 1 up to format 2.

The actions of such a save are played again as they first were, which `early_actions` records: a
sealed pick moved its items in their zone's order, and of equal copies a fixed one moved.
"""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from boardcore.engine.drafting.pick import Pick
from boardcore.engine.game import Game
from boardcore.support.enums import as_data


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """Its `format` stays, since its snapshots need the loaded game. All its actions are early."""
    return {**document, "early_actions": None}


def snapshot(data: Any, game: Game[Any]) -> Any:
    data, program = deepcopy(data), game._engine.program
    with suppress(TypeError, KeyError, AttributeError):  # reading it will name the damage
        for frame in data["flow"]:
            if frame["node"].endswith("#last"):  # the last turns of a Turns(finish=...)
                frame.update(node=frame["node"].removesuffix("#last"), data=True)
            elif isinstance(program.nodes.get(frame["node"]), Pick) and frame.pop("waiting", ()):
                frame["data"] = True
        for question in data["questions"]:
            # A game may since have written a Choose in Together as a Pick of the same name.
            if isinstance(program.nodes.get(question.get("node")), Pick):
                question["decision"] = as_data(program.sites[question["node"]].step)
    return data
