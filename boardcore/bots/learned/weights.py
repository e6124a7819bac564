"""The file of a trained network. It is JSON, so reading one runs no code."""

import re
import struct
from array import array
from functools import cached_property
from math import isfinite
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Meta, Struct

from boardcore import DataError
from boardcore.bots.learned.network import WIDTH, Network
from boardcore.support.files import FilePath, read_bytes, text_of
from boardcore.support.messages import quoted
from boardcore.support.outputs import OutputKind

FORMAT = 1
KIND = "boardcore weights"
WEIGHTS_FILE = OutputKind("a file of weights", re.compile(rf'"kind": *"{KIND}"'.encode()).search)
NO_WEIGHTS: Final = "none"
MAX_BYTES = 64 * 2**20

_ROW = struct.Struct(f"<{WIDTH}f")
_Row = Annotated[bytes, Meta(min_length=_ROW.size, max_length=_ROW.size)]
_Count = Annotated[int, Meta(ge=0, le=2**53)]


class CurvePoint(Struct, frozen=True, array_like=True):
    """How the bot did in the trials of one stretch of training.

    A trial is a game against the untrained `greedy`, or without rivals one that is played to win.
    """

    games: _Count
    """How many games of training had been played by its end."""
    trials: Annotated[int, Meta(ge=1, le=2**53)]
    """How many of that stretch's games were trials."""
    win_rate: Annotated[float, Meta(ge=0, le=1)]
    """In those trials."""
    lead: float
    """Its mean lead in them, in points; without rivals, its score."""


class _Heading(Struct):
    kind: Any = None
    format: Any = None


class Weights(Struct, frozen=True, eq=False, dict=True, kw_only=True):
    """The whole file. Each row is 32 little-endian float32, which JSON has in base64."""

    kind: str = KIND
    format: int = FORMAT
    game: str
    rules: int
    players: tuple[int, ...]
    corrects: bool
    """Whether the value is added to the game's own `evaluate`, or else to the lead in score."""
    observes: bool
    games: _Count
    curve: tuple[CurvePoint, ...]
    scale: Annotated[float, Meta(gt=0, lt=1e30)]
    biases: _Row
    rows: dict[str, _Row]
    optional: tuple[str, ...] = ()
    """The inputs that only some of the games in training had."""

    def __post_init__(self) -> None:
        if not isfinite(sum(sum(_ROW.unpack(row)) for row in [self.biases, *self.rows.values()])):
            raise ValueError("a weight is not a finite number")

    @cached_property
    def network(self) -> Network:
        rows = [self.biases, *self.rows.values()]
        table = array("f", [weight for row in rows for weight in _ROW.unpack(row)])
        return Network(self.rows, table.tobytes(), self.scale)

    def save(self, path: FilePath) -> None:
        WEIGHTS_FILE.write(path, msgspec.json.encode(self).replace(b'=","', b'=",\n"') + b"\n")


def rows_of(network: Network) -> tuple[bytes, dict[str, bytes]]:
    """The biases, and the row of each input that counts for anything."""
    table = array("f", network.to_bytes())
    biases, *rows = (_ROW.pack(*table[at : at + WIDTH]) for at in range(0, len(table), WIDTH))
    return biases, {name: row for name, row in zip(network.rows, rows, strict=True) if any(row)}


def given_weights(given: "FilePath | Weights | None") -> Weights | Literal["none"] | None:
    """A bot's `weights=`, with any file read."""
    if given is None or isinstance(given, Weights):
        return given
    return NO_WEIGHTS if given == NO_WEIGHTS else read_weights(given)


def read_weights(path: FilePath) -> Weights:
    data = read_bytes(path, MAX_BYTES, DataError)
    foreign = f"{path} is not a file of weights, as `boardcore train` writes"
    try:
        text = text_of(data, None, str(path), "", DataError)
        heading = msgspec.json.decode(text, type=_Heading)
    except (DataError, msgspec.DecodeError, RecursionError):
        damaged = WEIGHTS_FILE.recognises(data[:100])
        raise DataError(f"{path} is damaged or cut short" if damaged else foreign) from None
    if heading.kind != KIND or type(heading.format) is not int or heading.format < 1:
        raise DataError(foreign)
    if heading.format > FORMAT:
        raise DataError(
            f"{path} has format {quoted(heading.format)}, from a newer boardcore; "
            f"this one reads up to format {FORMAT}, so upgrade it"
        )
    try:
        return msgspec.json.decode(text, type=Weights)
    except msgspec.DecodeError as error:
        raise DataError(f"{path} is damaged: {error}") from None
