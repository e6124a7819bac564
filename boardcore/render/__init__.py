"""Pictures. A game describes a view in a few shapes, which are drawn as SVG or as terminal text.

>>> import boardcore as bc
>>> game = bc.load(bc.games()[0], players=2)
>>> svg(game, game.start(seed=7).view(0))[:4]
'<svg'
"""

from typing import TYPE_CHECKING, Any

from boardcore import BoardcoreError, Game, View
from boardcore.render.compose import framed
from boardcore.render.default.picture import default_parts
from boardcore.render.icons import Icon
from boardcore.render.model import (
    Badge,
    Board,
    Card,
    Chart,
    Counter,
    Ground,
    Layer,
    Mark,
    Note,
    Panel,
    Part,
    Picture,
    Piece,
    Region,
    Space,
    Tile,
    Wedge,
    _Shape,
)
from boardcore.render.vector import parts as vector
from boardcore.support.messages import quoted

if TYPE_CHECKING:
    from rich.console import RenderableType

# A notebook asks a shape to draw itself. This is set here since the drawing imports the shapes.
_Shape._repr_svg_ = Icon._repr_svg_ = vector.preview  # type: ignore[attr-defined]


def svg(game: Game[Any], view: View[Any], *, lang: str = "en") -> str:
    """A view as one self-contained SVG image."""
    return vector.document(framed(game, view, lang=lang))


def text(
    game: Game[Any], view: View[Any], width: int | None = None, *, lang: str = "en"
) -> "RenderableType":
    """A view as coloured text for `rich` to print, as wide as the console or `width` at most."""
    from boardcore.render.terminal.parts import Printed  # late: SVG needs no rich

    if width is not None and (type(width) is not int or width < 1):
        raise BoardcoreError(f"width is a number of columns, not {quoted(width)}")
    return Printed(framed(game, view, lang=lang), width)


__all__ = [
    "Badge",
    "Board",
    "Card",
    "Chart",
    "Counter",
    "Ground",
    "Icon",
    "Layer",
    "Mark",
    "Note",
    "Panel",
    "Part",
    "Picture",
    "Piece",
    "Region",
    "Space",
    "Tile",
    "Wedge",
    "default_parts",
    "svg",
    "text",
]
