from collections.abc import Iterator
from os import PathLike
from typing import Any, Generic, SupportsIndex, TypeVar, final

from boardcore.engine.game import Game
from boardcore.engine.moves.action import Action
from boardcore.engine.moves.decision import Decision
from boardcore.engine.moves.events import Event
from boardcore.engine.moves.offers import Actions
from boardcore.engine.moves.result import Result
from boardcore.engine.play.compiled import Engine
from boardcore.engine.play.seeing.view import View
from boardcore.engine.play.table import Table
from boardcore.engine.rng import Rng

_S = TypeVar("_S")

@final
class Match(Generic[_S]):
    """One play of a game. It knows every secret: hand players views, never the match."""

    _early: int
    _origin: int | Table[_S, Any]
    _table: Table[_S, Any]
    @property
    def game(self) -> Game[_S]:
        """The rules that it is played by."""
    @property
    def state(self) -> _S:
        """The whole state, secrets included. Read it; only actions may change it."""
    @property
    def over(self) -> bool:
        """Whether the game has ended."""
    @property
    def result(self) -> Result | None:
        """The scores and winners; None until the match is over."""
    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that may act now: several in a simultaneous step, none when over."""
    @property
    def question(self) -> Decision | None:
        """The decision that is open; None when over."""
    @property
    def history(self) -> tuple[tuple[int, Action], ...]:
        """Every (seat, action) since the match's start, sealed ones included."""
    def _bookmark(self) -> Match[_S]: ...
    def _is_at(self, bookmark: Match[_S]) -> bool: ...
    def actions(self, seat: SupportsIndex) -> Actions:
        """The seat's legal actions; empty if it is not to act."""
    def play(
        self, seat: SupportsIndex, action: Action, *, step: SupportsIndex | None = None
    ) -> None:
        """Play an action, or raise `IllegalAction` and change nothing.

        With `step`, the `view.step` that the answer was made for, a stale answer is refused.
        """
    def playout(self, seed: int | None = None, *, max_steps: int | None = None) -> Result | None:
        """Play random legal actions for every seat, to the end, and give the result.

        `seed` fixes the choices; the match's own generator still rolls and shuffles. With
        `max_steps` it stops after that many actions, and gives None if the match is not over.
        """
    def view(self, seat: SupportsIndex | None) -> View[_S]:
        """What a seat may know now. None is a spectator."""
    def events(self, seat: SupportsIndex | None, since: int = 0) -> list[Event]:
        """What a seat has seen happen, leaving out the first `since` events."""
    def clone(self) -> Match[_S]:
        """An independent copy."""
    def resample(self, seat: SupportsIndex | None, seed: int | None = None) -> Match[_S]:
        """A new match that the seat cannot tell from this one, with all else dealt afresh.

        The seat remembers where in a deck it saw a card go, and follows that card as others draw.
        It forgets such places when the deck is shuffled or reordered, or when `move` or `swap`
        takes out a card that it does not see. So take a top card with `draw`. No places are kept in
        a hand that its owner sees.

        The sample has a new generator, and cannot be undone past its start. Another seat's finished
        sealed answer is replaced by a random one, and other seats keep only the public events.

        The core follows up to 20,000 ways that unseen moves could have gone in a pool of 5 labels,
        and about 180 in one of 52. Past that, a sample may be a deal that cannot be true. Where
        what is known of several zones overlaps, the deal comes from random exchanges, and is very
        nearly even.
        """
    def undo(self, *, past_reveal: bool = True) -> None:
        """Take back the last action. `past_reveal=False` refuses if it showed anything new.

        That is so if it turned up an item or used chance, or if the seat would have seen anything
        different on another deal. An undo replays up to 128 actions.
        """
    def _length(self) -> int: ...
    def _backwards(self) -> Iterator[tuple[int, int, Action]]: ...
    def _unveiled(self) -> bool: ...
    def retract(self, seat: SupportsIndex) -> None:
        """Take back the seat's last action in a sealed answer. The other seats' answers stay."""
    def rewound(self, to: int = 0) -> Match[_S]:
        """A new match, as this one was after its first `to` actions."""
    def to_json(self) -> bytes:
        """The save, as bytes."""
    def save(self, path: str | PathLike[str]) -> None:
        """Write the save. If that fails, any older file there is left whole.

        It raises `SaveError` if the save would not open: if `state` was changed by hand, or past 64
        MiB, 100 levels of nesting or 4,000,000 brackets, commas and quotation marks. A kill may
        leave an unfinished `.NAME.*.tmp`, which can be deleted.
        """

def laid_out(engine: Engine, state: Any, rng: Rng) -> Table[Any, Any]: ...
def from_seed(engine: Engine, seed: int | None, early: int = -1) -> Match[Any]: ...
def from_table(origin: Table[_S, Any], early: int = -1) -> Match[_S]: ...
