"""What clients send and are sent. The docstrings go into the OpenAPI document."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from boardcore.interaction import Screen

ReportPart = Literal["actions", "view", "screen"]
MOST_TOKENS = 64


class _Body(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class NewTable(_Body, kw_only=True):
    """Each of `seats` is "person" or a bot. `clock` is the seconds for each question."""

    game: str
    seats: list[str]
    options: dict[str, Any] = {}
    expansions: list[str] = []
    names: list[str | None] = []
    users: list[str | None] = []
    clock: float | None = None


class Undo(_Body, kw_only=True):
    """`step` is that of the latest report."""

    step: int


class Play(Undo, kw_only=True):
    """An action as text, or a list that is played whole or not at all.

    To pass at the chance that a hand was raised for lowers it, unless told to `keep_hand`.
    """

    action: str | Annotated[list[str], Meta(min_length=1)]
    keep_hand: bool = False


class Reseat(_Body, kw_only=True):
    """The settings to change. A `bot` plays the seat until `bot` is null again.

    With `auto`, the server answers where the seat has nothing to decide. With its `hand` up, it is
    asked at its next chance to act out of turn. With `passes_windows`, it passes all such chances.
    """

    name: str | UnsetType = UNSET
    bot: str | UnsetType | None = UNSET
    auto: bool | UnsetType = UNSET
    hand: bool | UnsetType = UNSET
    passes_windows: bool | UnsetType = UNSET


class SeatReport(Struct, omit_defaults=True):
    """Who plays a seat. A person who has `left` has done so for good."""

    name: str
    bot: str | None
    left: bool = False


class TableReport(Struct, kw_only=True):
    """What one seat, or a spectator, may know of a table.

    - `step` goes with the seat's next move, and `to_act` has the seats that the match waits for.
    - `auto`, `hand` and `passes_windows` are this seat's settings. `can_raise_hand` says whether a
      hand would make a difference, and `stopped` that the open question is put only because of it.
    - `has_windows` says whether the game has chances to act out of turn.
    - `can_undo` says that the last move was this seat's. An undo is still refused if it is unfair.
    - `clock` is the seconds for each question, and `due` the Unix time at which they run out. The
      bot `stand_in` then answers, and it also takes the seat of a person who leaves.
    - `rematch` is the id of the next table, and `notice` has news of a fault or an edit.
    - `actions` has the first 10,000 legal actions as text. It, `view` and `screen` come if they are
      asked for, unless the game's code has failed, which the notice then says.
    """

    game: str
    seat: int | None
    step: int
    over: bool
    to_act: tuple[int, ...]
    seats: list[SeatReport]
    has_windows: bool
    passes_windows: bool
    auto: bool
    hand: bool
    can_raise_hand: bool = False
    stopped: bool = False
    can_undo: bool = False
    stand_in: str | None
    clock: float | None
    due: float | None
    rematch: str | None
    notice: str
    actions: list[str] | UnsetType = UNSET
    view: dict[str, Any] | UnsetType = UNSET
    screen: Screen | UnsetType = UNSET


class RefusalBody(Struct):
    """Why a request was refused."""

    error: str


class Health(Struct):
    """The server answers, and its latest write to the store succeeded."""

    status: Literal["ok"]


class Lobby(Struct):
    """The games and the bots that are served, and the name of the user who asks."""

    games: list[dict[str, Any]]
    bots: list[str]
    user: str | None


class OpenedTable(Struct):
    """A bot's seat has no token, and nor has one that was given to a user."""

    id: str
    tokens: list[str | None]


class NextTable(Struct):
    """The rematch. Each seat has the token, or the user, that it had before."""

    id: str


class OwnTable(Struct):
    """A table at which the user has a seat."""

    id: str
    game: str
    title: str
    names: tuple[str, ...]
    over: bool
    your_turn: bool


class OwnTables(Struct):
    """Up to 200: the open ones first, and then the newest."""

    user: str | None
    tables: list[OwnTable]


class AdvisedMove(Struct):
    """A move, with how good a search found it."""

    actions: list[str]
    value: float | None
    label: str


class AdvisedMoves(Struct):
    """The best comes first."""

    moves: list[AdvisedMove]


RequestNumber = Annotated[int, Meta(ge=0, le=2**53)]


class NumberedRequest(Struct):
    """As much of a request as it takes to refuse it and keep the connection."""

    id: RequestNumber = 0


class _SocketAsk(_Body, tag_field="type", kw_only=True):
    """`id` comes back with the answer. `seat` is by default the one that is followed."""

    id: RequestNumber = 0
    seat: int | None = None


class AskToFollow(_SocketAsk, tag="follow", kw_only=True):
    """Follow one of the seats that the `tokens` or the user hold, or else watch.

    The answer has those `seats`; `of_tokens`, the seat of each token; and at a table with a clock
    the server's time, `now`.
    """

    tokens: Annotated[list[str], Meta(max_length=MOST_TOKENS)] = []
    lang: str = ""
    parts: tuple[ReportPart, ...] = ("screen",)


class AskToPlay(_SocketAsk, tag="actions", kw_only=True):
    """As the route `actions`."""

    body: Play


class AskToUndo(_SocketAsk, tag="undo", kw_only=True):
    """As the route `undo`."""

    body: Undo


class AskToReseat(_SocketAsk, tag="seat", kw_only=True):
    """As the route `seat`."""

    body: Reseat


class AskForMenu(_SocketAsk, tag="menu", kw_only=True):
    """As the route `menu`."""

    chosen: list[str] = []


class AskForSign(_SocketAsk, tag="ping", kw_only=True):
    """Its answer shows that the connection is alive."""


SocketRequest = AskToFollow | AskToPlay | AskToUndo | AskToReseat | AskForMenu | AskForSign


class SocketReply(Struct, omit_defaults=True):
    """A `patch` of the report, the outcome of the request with this `id`, or both.

    An `error` with no `id` ends the connection.
    """

    id: int | None = None
    patch: Any = None
    answer: Any = None
    status: int | None = None
    error: str | None = None
