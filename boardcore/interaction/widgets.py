"""What a screen is made of. The docstrings go into its schema."""

from typing import Literal

from msgspec import Struct

Point = tuple[float, float]


class _Data(Struct, frozen=True, omit_defaults=True, kw_only=True):
    pass


class GraphSpot(_Data, frozen=True, kw_only=True):
    """A graph's place or edge, or a tile's part: its middle, and what to call it.

    An edge has an SVG `path` along it. A part has one round the `area` of its whole region.
    """

    at: Point
    path: str = ""
    area: str = ""
    name: str


class BoardPlan(_Data, frozen=True, kw_only=True):
    """Where things lie in a board's drawing.

    The middle of the cell with the key "x,y" is at origin + x * across + y * down, and `corners`
    are measured from there. A graph's `spots` have keys such as "edge 3", and lie from `corner`.

    An endless board may be drawn with gaps closed up. Then `columns` and `rows` have a pair for
    each run of lines that is shown: its first x or y, and the number to use for that in the sum.
    """

    origin: Point
    across: Point
    down: Point
    corners: list[Point]
    corner: Point
    spots: dict[str, GraphSpot]
    columns: list[tuple[int, int]] = []
    rows: list[tuple[int, int]] = []


class Drawing(_Data, frozen=True, kw_only=True):
    """A part of the picture.

    A panel has `text` for its title, and `parts`. A note has `text`, and a chart `rows`. The rest
    have `svg`, the inside of an SVG image of this `size`, and `text` to say what it shows. A board
    also has a `plan`, and in `pieces` the keys of the spots that each kind of piece stands on.
    For showing it in less room, a counter also has its `value`, and any `icon` as SVG of 24 by 24.
    A panel that is for `reference`, such as a key, need not be in sight.
    """

    id: str
    kind: str
    text: str = ""
    seat: int | None = None
    share: float = 1.0
    reference: bool = False
    parts: "list[Drawing]" = []
    rows: list[list[str]] = []
    headed: bool = False
    svg: str = ""
    size: tuple[int, int] = (0, 0)
    plan: BoardPlan | None = None
    pieces: dict[str, list[str]] = {}
    value: str = ""
    icon: str = ""


class Button(_Data, frozen=True, kw_only=True):
    """Something to click. It has actions to `play`, or else the next menu's `chosen`.

    A tick box has `ticked`, how many of its items are, and perhaps a `price`. One with a `refusal`
    cannot be clicked. It is `tied` if a part of the picture leads to all that it does, and `free`
    if it leaves the question waiting. `about` says what its cards do, and `pictures` has the ids of
    the parts that it names.
    """

    label: str
    play: list[str] = []
    chosen: list[str] = []
    about: str = ""
    pictures: list[str] = []
    tied: bool = False
    free: bool = False
    ticked: int | None = None
    price: int = 0
    refusal: str = ""


class Area(_Data, frozen=True, kw_only=True):
    """A layer of a board that can be clicked: the board's id, and the keys of its spots."""

    board: str
    spots: list[str]


class Ghost(_Data, frozen=True, kw_only=True):
    """One way round of a tile: its cells, and its SVG with the middle of cell 0,0 at the origin.

    `rotated` and `flipped` are the keys of the ghosts that those lead to.
    """

    cells: list[tuple[int, int]]
    svg: str
    rotated: int
    flipped: int | None = None


class Aim(_Data, frozen=True, kw_only=True):
    """A spot to point at, on the part whose id is `board`. Add its key to the menu's `chosen`.

    With `ghosts`, a key is "x,y,ghost". `tile` is the id of the part that is being placed, and
    `start` the advised spot. If the picture lacks the board or some spots, show `drawing` for it.
    If the spots are parts of tiles, `parts` adds them to the `spots` of the board's plan.
    """

    label: str
    board: str
    spots: list[str]
    ghosts: dict[int, Ghost] = {}
    tile: str = ""
    start: str = ""
    drawing: Drawing | None = None
    parts: dict[str, GraphSpot] = {}


class Menu(_Data, frozen=True, kw_only=True):
    """What the seat can do, after the clicks in `chosen`. If those are a whole move, `play` it.

    `parts` says what a click does on the part with each id, or on each of `areas`. `status` sums
    up the choice so far, and `confirm` ends a choice of tick boxes.
    """

    chosen: list[str] = []
    play: list[str] = []
    buttons: list[Button] = []
    parts: dict[str, Button] = {}
    areas: dict[str, Area] = {}
    aim: Aim | None = None
    status: str = ""
    confirm: Button | None = None


class LogLine(_Data, frozen=True, kw_only=True):
    """Something that happened. It is `new` if that was after the seat's own last action."""

    kind: Literal["round", "phase", "move", "detail"]
    text: str
    new: bool = False
