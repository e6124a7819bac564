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

    A tick box has the `action` that it stands for, `ticked`, how many of its items are, and perhaps
    a `price`. `verb` is the label that all buttons of its kind share. One with a `refusal`
    cannot be clicked. It is `tied` if a part of the picture leads to all that it does, and `free`
    if it leaves the question waiting. `about` says what its cards do, `help` what its kind of
    action does, and `pictures` has the ids of the parts that it names.
    """

    label: str
    verb: str = ""
    action: str = ""
    play: list[str] = []
    chosen: list[str] = []
    about: str = ""
    help: str = ""
    pictures: list[str] = []
    tied: bool = False
    free: bool = False
    ticked: int | None = None
    price: int = 0
    refusal: str = ""


class Area(_Data, frozen=True, kw_only=True):
    """Some spots of a board: its id, and their keys. With no spots, it is a whole part."""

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


class Gain(_Data, frozen=True, kw_only=True):
    """What a move at `spot` is sure to add to the seat's score. `text` gives it line by line."""

    spot: str
    points: float
    text: str = ""


class Menu(_Data, frozen=True, kw_only=True):
    """What the seat can do, after the clicks in `chosen`. If those are a whole move, `play` it.

    `parts` says what a click does on the part with each id, or on each of `areas`. `status` sums
    up the choice so far, and `confirm` ends a choice of tick boxes. `refusals` says why each of
    some parts cannot be clicked. `gain` comes if "gain " and a spot's key was the last of `chosen`.
    """

    chosen: list[str] = []
    play: list[str] = []
    buttons: list[Button] = []
    parts: dict[str, Button] = {}
    areas: dict[str, Area] = {}
    aim: Aim | None = None
    status: str = ""
    confirm: Button | None = None
    refusals: dict[str, str] = {}
    gain: Gain | None = None


class LogLine(_Data, frozen=True, kw_only=True):
    """Something that happened. It is `new` if that was after the seat's own last action.

    A whole move is one line, with the `seat` that made it, the `places` in the picture that it
    concerns, and the keys of its `pictures` in the screen's `log_pictures`.
    """

    kind: Literal["round", "phase", "move", "detail"]
    text: str
    new: bool = False
    seat: int | None = None
    places: list[Area] = []
    pictures: list[str] = []


class Topic(_Data, frozen=True, kw_only=True):
    """A phase, a score line or an option: its name in the game's code, and what players read."""

    name: str
    title: str
    help: str = ""
    value: str = ""


class GameGuide(_Data, frozen=True, kw_only=True):
    """The game's aim, some paragraphs on `how` to play, and the help that does not change."""

    aim: str
    how: list[str]
    phases: list[Topic]
    scoring: list[Topic]
    options: list[Topic]


class GoalProgress(_Data, frozen=True, kw_only=True):
    """A goal: the seat has got to `have` of `need`, if that is not 0. It is worth `points` now."""

    title: str
    help: str
    have: int
    need: int
    points: float


class ScoreLine(_Data, frozen=True, kw_only=True):
    """One line of a running score. Its `points` are None if they rest on a secret."""

    name: str
    title: str
    help: str
    points: float | None
    goals: list[GoalProgress]


class RunningScore(_Data, frozen=True, kw_only=True):
    """What the seat would score if the game ended now."""

    total: float | None
    lines: list[ScoreLine]


class SeatSummary(_Data, frozen=True, kw_only=True):
    """A seat in one line of `text`. `panel` is the id of its area in the picture, if it has one.

    It is `asked` if the open question was put to it. Its `total` is None if that rests on a secret.
    """

    seat: int
    name: str
    text: str
    asked: bool
    panel: str
    total: float | None
