"""Where each part of a panel goes. Both drawings share this, in their own units."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, TypeVar

from boardcore.render.default.items import Listing
from boardcore.render.model import Board, Counter, Layer, Panel, Part


class Sized(Protocol):
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...


_B = TypeVar("_B", bound=Sized)


class Spacing(NamedTuple):
    across: int
    down: int
    narrowest: int
    """The least width worth giving to a panel, or to what stands beside a board."""


def arrange(
    parts: Iterable[Part], width: int, draw: Callable[[Part, int], _B], spacing: Spacing
) -> list[tuple[int, int, _B]]:
    """Set parts like words. Each new kind of part starts a line, and a board floats left."""
    placed: list[tuple[int, int, _B]] = []
    x = y = margin = 0
    below_line = below_board = 0
    last_kind: type | None = None

    shares = 0.0  # of the panels in this row

    def drawn(part: Part) -> _B:
        room = width - margin
        if isinstance(part, Panel):
            shared = int((room + spacing.across) * part.share) - spacing.across
            room = shared if shared >= spacing.narrowest else room
        return draw(part, room)

    for part in parts:
        kind = (
            Layer if isinstance(part, Layer) else Counter if type(part) is Listing else type(part)
        )
        block = drawn(part)
        shares = shares + part.share if isinstance(part, Panel) else 0
        if (
            kind is last_kind is Panel
            and shares <= 1
            and spacing.narrowest <= width - x < block.width
        ):
            block = draw(part, width - x)  # Its neighbour holds a board that outgrew its share.
        if x > margin and (kind is not last_kind or x + block.width > width):
            x, y = margin, below_line
            shares = part.share if isinstance(part, Panel) else 0
        too_wide = margin + block.width > width or kind is Board
        if margin and x == margin and (y >= below_board or too_wide):
            x, y, margin = 0, max(y, below_board), 0
            block = drawn(part)
        placed.append((x, y, block))
        bottom = y + block.height + spacing.down
        if kind is Board and x == 0 and width - block.width >= spacing.narrowest:
            margin = x = block.width + spacing.across
            below_line, below_board = y, bottom
        else:
            x += block.width + spacing.across
            below_line = max(below_line, bottom)
        last_kind = kind
    return placed


def extent(placed: Iterable[tuple[int, int, Sized]]) -> tuple[int, int]:
    corners = [(x + block.width, y + block.height) for x, y, block in placed]
    return max((x for x, _ in corners), default=0), max((y for _, y in corners), default=0)
