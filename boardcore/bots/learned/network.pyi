from array import array
from collections.abc import Hashable, Iterable
from typing import Any, final

from boardcore import Match, Rng
from boardcore.bots.learned.inputs import Inputs

WIDTH: int

@final
class Network:
    """A position is `bytes` that hold the row and the amount of each input that is not zero."""

    rows: dict[str, int]
    """By the input's name, from 1."""
    scale: float
    """The points that an output of 1 stands for."""
    def __init__(
        self, names: Iterable[str] = (), table: bytes | None = None, scale: float = 1
    ) -> None: ...
    def to_bytes(self) -> bytes:
        """The biases and then each row, as this machine's float32."""
    def add_inputs(self, names: Iterable[str]) -> None:
        """Add a row of zeros for each name that is new."""
    def position(self, amounts: dict[str, float]) -> bytes:
        """A position that has only these inputs. Two positions can be joined with `+`."""
    def value(self, position: bytes, amounts: dict[str, float] | None = None) -> float:
        """In points. `amounts` are further inputs, of which unknown ones count for nothing."""

@final
class InputReader:
    def __init__(self, inputs: Inputs, rows: array[int]) -> None:
        """`rows` has the network's row for each of the inputs' names, or 0 if it has none."""
    def position(self, match: Match[Any], seat: int) -> bytes: ...

@final
class Fitter:
    network: Network
    slope: Network
    """The gradient of the loss, with what momentum keeps of earlier batches."""
    def __init__(self, network: Network) -> None: ...
    def survey(self, positions: list[bytes], families: list[Hashable]) -> None:
        """Set each input's pace from how it varies, and from how much its whole family does."""
    def scatter(self, rng: Rng) -> None:
        """Give the hidden sums random weights, in pairs that cancel, so that no value changes."""
    def examples(
        self, positions: list[bytes], bases: list[float], end: float, memory: float, patience: float
    ) -> list[tuple[bytes, float, float]]:
        """One seat's positions in a game, each with its target and the share of the game left.

        The targets are the returns of TD(lambda), with `memory` as lambda and `patience` as the
        discount. A reward is a change of the base, which is `end` at the end of the game.
        """
    def fit(self, examples: list[tuple[bytes, float, float]], rate: float, ridge: float) -> float:
        """Make one pass, and give the mean squared error. `ridge` pulls towards the start."""
    def note(self, position: bytes, target: float, left: float) -> float:
        """Add to `slope` for half the squared errors of value and clock. Give the value's error."""

def blend(network: Network, towards: Network, share: float) -> None:
    """Move a network part of the way to another, whose rows begin with the same names."""

def copy_of(network: Network) -> Network: ...
