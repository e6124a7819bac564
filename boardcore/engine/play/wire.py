"""The JSON form of one game's states, events, decisions and views."""

from functools import cached_property
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.seeing.view import View
from boardcore.engine.schema.annotations import is_union, unwrap
from boardcore.engine.schema.decoding import Decoder
from boardcore.engine.schema.forms import form_of

_T = TypeVar("_T")


class Wire:
    """Reads and describes one loaded game's JSON."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.plain = self._decoder()

    def _decoder(self, *, masked: bool = False) -> Decoder:
        families = {
            Action: self.engine.codec.classes,
            Event: self.engine.events,
            Decision: tuple(self.engine.program.askings),
        }
        return Decoder(self.engine.state_type, families, masked=masked, game=self.engine.game)

    def read(self, data: Any, cls: type[_T]) -> _T:
        """Check parsed JSON against a type and build the value; raises ValidationError."""
        value: _T = self.plain.read(data, cls)
        return value

    def schema(self) -> dict[str, Any]:
        decoder = self._decoder(masked=True)
        kinds = {"view": View, "event": Event, "action": Action}
        return {name: decoder.schema(kind) for name, kind in kinds.items()}

    @cached_property
    def outline(self) -> list[Any]:
        """What a snapshot's shape depends on: Structs' fields, the flow's paths, rules' waits."""
        decoder = self._decoder()
        for kind in (self.engine.state_type, Event, Decision):
            decoder.strict(form_of(kind))
        shapes = [
            [
                cls.__name__,
                [f"{f.encode_name}: {_spelt(f.type)}" for f in msgspec.structs.fields(cls)],
            ]
            for cls in decoder.originals
        ]
        rules = self.engine.program.rules.by_name
        waits = sorted(f"{name} {rule.outline.digest}" for name, rule in rules.items())
        return [sorted(shapes), [*sorted(self.engine.program.sites), *waits]]


def _spelt(hint: Any) -> str:
    """Name a type the same way in every Python version."""
    hint, _ = unwrap(hint)
    if not get_args(hint) or get_origin(hint) is Literal:
        return str(getattr(hint, "__name__", hint))
    name = "union" if is_union(hint) else get_origin(hint).__name__
    return f"{name}[{','.join(sorted(map(_spelt, get_args(hint))))}]"
