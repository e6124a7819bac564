"""An embeddable engine for modern tabletop games.

>>> import boardcore as bc
>>> game = bc.load(bc.games()[0], players=2)
>>> match = game.start(seed=7)
>>> while not match.over:
...     seat = match.to_act[0]
...     match.play(seat, match.actions(seat)[0])
>>> len(match.result.scores)
2
"""

try:
    from boardcore.engine.match import Match
except ModuleNotFoundError as error:
    if not (error.name or "").startswith("boardcore."):
        raise
    raise ImportError(
        "boardcore's compiled modules are missing: run `make build`, or `pip install -e .`, "
        "in its checkout"
    ) from error

from boardcore.engine import display as _display
from boardcore.engine.action import DONE, PASS, Action, Among, Done, Pass
from boardcore.engine.components import ComponentTable
from boardcore.engine.decision import Decision, Offer, Sealed
from boardcore.engine.documents import read_position
from boardcore.engine.drafting import LEFT, RIGHT, Choose, Deal, Draft, Market
from boardcore.engine.events import Began, Event, Moved, Played, Revealed, RuledOut, Shuffled
from boardcore.engine.expansion import Expansion
from boardcore.engine.flow import (
    EachPlayer,
    If,
    Node,
    Phase,
    Repeat,
    Step,
    Together,
    Turns,
    UntilAllPass,
    While,
    Window,
)
from boardcore.engine.frames import Frame
from boardcore.engine.game import Game
from boardcore.engine.hooks import hookimpl
from boardcore.engine.options import Actions, Each
from boardcore.engine.order import TurnOrder
from boardcore.engine.registry import games, load, register
from boardcore.engine.result import Result
from boardcore.engine.rng import Rng
from boardcore.engine.rows import Row, Rows
from boardcore.engine.saves import from_json, restore
from boardcore.engine.secrets import OWNER, Hidden, Public, Unseen
from boardcore.engine.settings import Options
from boardcore.engine.table import Table
from boardcore.engine.view import View
from boardcore.errors import (
    BoardcoreError,
    DataError,
    GridError,
    IllegalAction,
    LoadError,
    MissingExtra,
    RulesError,
    SaveError,
)

__version__ = "1.0.0"


def _paint(game: "Game[object]", view: "View[object]") -> str:
    from boardcore.render import svg  # late: most programs never draw

    return svg(game, view)


_display.painters["svg"] = _paint

__all__ = [
    "DONE",
    "LEFT",
    "OWNER",
    "PASS",
    "RIGHT",
    "Action",
    "Actions",
    "Among",
    "Began",
    "BoardcoreError",
    "Choose",
    "ComponentTable",
    "DataError",
    "Deal",
    "Decision",
    "Done",
    "Draft",
    "Each",
    "EachPlayer",
    "Event",
    "Expansion",
    "Frame",
    "Game",
    "GridError",
    "Hidden",
    "If",
    "IllegalAction",
    "LoadError",
    "Market",
    "Match",
    "MissingExtra",
    "Moved",
    "Node",
    "Offer",
    "Options",
    "Pass",
    "Phase",
    "Played",
    "Public",
    "Repeat",
    "Result",
    "Revealed",
    "Rng",
    "Row",
    "Rows",
    "RuledOut",
    "RulesError",
    "SaveError",
    "Sealed",
    "Shuffled",
    "Step",
    "Table",
    "Together",
    "TurnOrder",
    "Turns",
    "Unseen",
    "UntilAllPass",
    "View",
    "While",
    "Window",
    "from_json",
    "games",
    "hookimpl",
    "load",
    "read_position",
    "register",
    "restore",
]
