"""What the store holds of a table."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import msgspec

import boardcore as bc
from boardcore.language.text import Text
from boardcore.language.voice import Voice

PERSON = "person"
Move = tuple[int, str]
Cause = Literal["opening", "undo", "edit", "restart"]


class Occupant(msgspec.Struct, frozen=True):
    name: str
    """Empty if nobody has given one."""
    bot: str | None = None
    token: str | None = None
    """The SHA-256 of the token, so that a copy of the store gives nobody a seat."""
    user: str | None = None
    passes_windows: bool = False
    auto: bool = False
    hand: bool = False
    left: bool = False
    """Whether its person has gone for good. The token and the user then only watch."""

    @property
    def is_held(self) -> bool:
        """Whether a person has the seat, though a bot may be playing it for now."""
        return bool(self.token or self.user) and not self.left


class Setup(msgspec.Struct, frozen=True):
    game: str
    seats: tuple[Occupant, ...]
    bot_seed: int
    """Apart from the match's seed, so that the bots' play tells nothing of the deal."""
    clock: float | None = None
    rematch: str | None = None

    def names(self, voice: Voice) -> tuple[str, ...]:
        """By seat. One that was not given is in the viewer's language."""
        return tuple(
            each.name or voice(_unnamed(not (each.token or each.user), number))
            for number, each in enumerate(self.seats, 1)
        )


@lru_cache(maxsize=256)
def _unnamed(is_bot: bool, number: int) -> str:
    if is_bot:
        return Text("Bot {number}", number=number)
    return Text("Player {number}", number=number)


class MatchProgress(msgspec.Struct, frozen=True):
    """Where a match stands, for those who do not open it."""

    to_act: tuple[int, ...] = ()
    scores: tuple[int | float, ...] | None = None
    winners: tuple[int, ...] | None = None

    @classmethod
    def of(cls, match: bc.Match[Any]) -> "MatchProgress":
        result = match.result
        return cls((), result.scores, result.winners) if result else cls(match.to_act)


class TableInfo(msgspec.Struct, frozen=True, kw_only=True):
    """What an app is told of a table. It holds no secret of the match."""

    id: str
    """As it stands in the table's address."""
    game: str
    """The `name` of the game that is played at it."""
    seats: tuple[str, ...]
    """For each seat, "person" or the name of the bot that plays it now."""
    names: tuple[str, ...]
    """What each seat is called at the table."""
    users: tuple[str | None, ...]
    """For each seat, its user, as `identify` names them."""
    to_act: tuple[int, ...]
    """The seats that the match waits for."""
    over: bool
    """Whether the match has ended."""
    scores: tuple[int | float, ...] | None
    """Each seat's final score; None until the match is over."""
    winners: tuple[int, ...] | None
    """The seats that have won; None until the match is over."""
    changed: datetime
    """When a move was last made, or a seat changed."""


class TableRow(NamedTuple):
    id: str
    setup: Setup
    progress: MatchProgress
    changed: float

    @classmethod
    def read(cls, name: str, game: str, seats: bytes, stand: bytes, changed: object) -> "TableRow":
        """A damaged table is still listed, with what is left of it, so that it can be deleted."""
        setup, progress = Setup(str(game), (), 0), MatchProgress()
        with suppress(msgspec.MsgspecError, TypeError, UnicodeError):
            setup = msgspec.json.decode(seats, type=Setup)
            progress = msgspec.json.decode(stand, type=MatchProgress)
        when = changed if isinstance(changed, float) and 0 <= changed < 1e10 else 0
        return cls(name, setup, progress, when)

    def info(self) -> TableInfo:
        seats, progress = self.setup.seats, self.progress
        return TableInfo(
            id=self.id,
            game=self.setup.game,
            seats=tuple(each.bot or PERSON for each in seats),
            names=self.setup.names(Voice("en")),
            users=tuple(None if each.left else each.user for each in seats),
            to_act=progress.to_act,
            over=progress.scores is not None,
            scores=progress.scores,
            winners=progress.winners,
            changed=datetime.fromtimestamp(self.changed, UTC),
        )


class Branch(NamedTuple):
    """A run of moves under one set of rules. A table plays on its last branch."""

    number: int
    parent: int | None
    cause: Cause
    rules: str
    aside: bool = False
    """Whether an edit left it with moves that a later edit may find again."""
    moves: int = 0
    played: bool = False
    """Whether a person made any of its moves."""


class BranchLine(NamedTuple):
    """Where a branch has got to: its latest save, and the moves since."""

    save: bytes
    moves: list[Move]
    position: str | None
    """A digest of where they lead. Format 1 had none."""


class Record(NamedTuple):
    setup: Setup
    branches: list[Branch]
    due: float | None
    changed: float


class TableChange(NamedTuple):
    """One change to a table, which is stored whole or not at all."""

    row: TableRow
    reseated: bool
    """Whether the seats may have other users than before."""
    due: float | None
    branch: Branch
    """As it was before these moves."""
    begins: bool
    """Whether the branch is new."""
    moves: Sequence[Move]
    by_person: int
    """How many of the moves, from the first, a person made."""
    position: str | None
    unsaved: int
    save: bytes | None
    """Of the outcome, compressed. A new branch has one, and so has the end of a match."""
    aside: Mapping[int, bool]
    """By number, the earlier branches that are set aside or taken up again."""
