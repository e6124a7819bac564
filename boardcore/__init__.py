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
    from boardcore.engine.play.match import Match
except ModuleNotFoundError as error:
    if not (error.name or "").startswith("boardcore."):
        raise
    raise ImportError(
        "boardcore's compiled modules are missing: run `make build`, or `pip install -e .`, "
        "in its checkout"
    ) from error

from boardcore.engine.components.copies import Copies
from boardcore.engine.components.expansion import Expansion
from boardcore.engine.components.options import Options
from boardcore.engine.components.rows import Row, Rows
from boardcore.engine.components.tables import ComponentTable
from boardcore.engine.drafting.choose import Choose
from boardcore.engine.drafting.nodes import LEFT, RIGHT, Deal, Draft, Market
from boardcore.engine.drafting.pick import Pick
from boardcore.engine.drafting.trading import Trade
from boardcore.engine.flow.effects import Effect, When
from boardcore.engine.flow.frames import Frame
from boardcore.engine.flow.nodes import (
    EachOther,
    EachPlayer,
    If,
    Node,
    Phase,
    Repeat,
    Step,
    Together,
    Turns,
    Unless,
    UntilAllPass,
    While,
    Window,
)
from boardcore.engine.flow.turn_order import TurnOrder
from boardcore.engine.game import Game, depends_on
from boardcore.engine.loading import load
from boardcore.engine.moves.action import DONE, PASS, Action, Done, Pass
from boardcore.engine.moves.decision import Decision, Offer, Sealed
from boardcore.engine.moves.events import (
    Began,
    Disclosed,
    Event,
    Moved,
    Played,
    Revealed,
    Rolled,
    RuledOut,
    Shown,
    Shuffled,
    Started,
)
from boardcore.engine.moves.majority import majority
from boardcore.engine.moves.offers import Actions, Each
from boardcore.engine.moves.result import Appraisal, Result, ScoreBounds
from boardcore.engine.moves.several import Several
from boardcore.engine.moves.telling import About, Goal, Recap
from boardcore.engine.play.seeing.view import View
from boardcore.engine.play.table import Table
from boardcore.engine.plugins.hooks import hookimpl
from boardcore.engine.plugins.registry import games, register
from boardcore.engine.rng import Rng
from boardcore.engine.saves.document import from_json, restore
from boardcore.engine.schema.boards import Cell, Edge, On, Place, Side, Spot, TilePart
from boardcore.engine.schema.kinds import Kinds, Selection
from boardcore.engine.schema.marks import (
    OTHERS,
    OWNER,
    Among,
    Bookkeeping,
    Dice,
    Hidden,
    Known,
    PerSeat,
    Public,
    Seat,
    Shared,
    Unseen,
)
from boardcore.engine.waiting.question import Wait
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
from boardcore.language.text import Text
from boardcore.support.faults import Faults, read_position

__version__ = "2.0.0"

__all__ = [
    "DONE",
    "LEFT",
    "OTHERS",
    "OWNER",
    "PASS",
    "RIGHT",
    "About",
    "Action",
    "Actions",
    "Among",
    "Appraisal",
    "Began",
    "BoardcoreError",
    "Bookkeeping",
    "Cell",
    "Choose",
    "ComponentTable",
    "Copies",
    "DataError",
    "Deal",
    "Decision",
    "Dice",
    "Disclosed",
    "Done",
    "Draft",
    "Each",
    "EachOther",
    "EachPlayer",
    "Edge",
    "Effect",
    "Event",
    "Expansion",
    "Faults",
    "Frame",
    "Game",
    "Goal",
    "GridError",
    "Hidden",
    "If",
    "IllegalAction",
    "Kinds",
    "Known",
    "LoadError",
    "Market",
    "Match",
    "MissingExtra",
    "Moved",
    "Node",
    "Offer",
    "On",
    "Options",
    "Pass",
    "PerSeat",
    "Phase",
    "Pick",
    "Place",
    "Played",
    "Public",
    "Recap",
    "Repeat",
    "Result",
    "Revealed",
    "Rng",
    "Rolled",
    "Row",
    "Rows",
    "RuledOut",
    "RulesError",
    "SaveError",
    "ScoreBounds",
    "Sealed",
    "Seat",
    "Selection",
    "Several",
    "Shared",
    "Shown",
    "Shuffled",
    "Side",
    "Spot",
    "Started",
    "Step",
    "Table",
    "Text",
    "TilePart",
    "Together",
    "Trade",
    "TurnOrder",
    "Turns",
    "Unless",
    "Unseen",
    "UntilAllPass",
    "View",
    "Wait",
    "When",
    "While",
    "Window",
    "depends_on",
    "from_json",
    "games",
    "hookimpl",
    "load",
    "majority",
    "read_position",
    "register",
    "restore",
]
