from typing import Any

from boardcore.engine.moves.codec import Codec
from boardcore.engine.moves.events import Event
from boardcore.engine.program.program import Program
from boardcore.engine.schema.copier import Copier
from boardcore.engine.schema.game_schema import Schema
from boardcore.engine.schema.pools import Layout

class Engine:
    """Everything that the core derives from one loaded game."""

    game: Any
    schema: Schema
    state_type: type[Any]
    layout: Layout
    copier: Copier
    program: Program
    codec: Codec
    events: tuple[type[Event], ...]
    def __init__(self, schema: Schema, program: Program, codec: Codec) -> None: ...
