from collections.abc import Container, Iterable
from typing import Any, Generic, TypeAlias, TypeVar

from boardcore.engine.rng import Rng
from boardcore.engine.schema.pools import Zone
from boardcore.engine.secrets.knowledge import Knowledge

_S = TypeVar("_S")
_I = TypeVar("_I")
_Zone: TypeAlias = list[_I] | list[list[_I]] | dict[_I, int] | Zone

class Mover(Generic[_S]):
    _known: Knowledge
    @property
    def state(self) -> _S:
        """The whole state, secrets included. Rules change it in place."""
    @property
    def rng(self) -> Rng:
        """The match's generator: the only chance that rules may use."""
    def zone(self, name: str, seat: int | None = None) -> Any:
        """A zone by its field's name: its list or, for a single value, a handle to move it by.

        One of a dict or list of zones is named with its key, as in `"supply[copper]"`.
        """
    def zones(self, name: str) -> list[Any]:
        """That zone of every seat, or each zone of that dict."""
    def move(
        self,
        item: _I,
        source: _Zone[_I],
        target: _Zone[_I],
        *,
        at: int | None = None,
        shown: bool = False,
    ) -> None:
        """Move one item to the end (the top) of `target`, or to position `at`.

        With `shown`, everyone sees it on its way, even between two hidden zones.
        """
    def move_all(
        self,
        source: _Zone[_I],
        target: _Zone[_I],
        items: Iterable[_I] | None = None,
        shown: bool = False,
    ) -> None:
        """Move `items`, or everything in `source`. With `shown`, everyone sees them go."""
    def draw(
        self,
        source: _Zone[_I],
        target: _Zone[_I],
        count: int = 1,
        *,
        discards: list[_I] | None = None,
    ) -> list[_I]:
        """Move up to `count` items from the top of `source`, and return them.

        Counted goods have no top, and are drawn at random.
        If it runs out, the zone `discards` is shuffled into it and the draw goes on.
        """
    def swap(
        self, item: _I, zone: _Zone[_I], other: _I, other_zone: _Zone[_I] | None = None
    ) -> None:
        """Put two items in each other's places. Without `other_zone`, both lie in `zone`."""
    def pass_around(self, zones: Iterable[_Zone[_I]]) -> None:
        """Hand each zone's contents to the next, and the last's to the first, all at once."""
    def shuffle(self, zone: list[Any]) -> None:
        """Shuffle a zone."""
    def reorder(self, zone: list[_I], items: Iterable[_I]) -> None:
        """Put a zone's items in the order given. Whoever cannot see it forgets their places."""
    def labels(self, zone: _Zone[Any], *, among: Container[Any] | None = None) -> list[Any]:
        """The distinct labels of a zone's items, oldest first; with `among`, only those in it."""
    def find(self, zone: _Zone[Any], label: object) -> Any:
        """An item of a zone that has this label, or None. Of a face-up zone's, the newest."""
    def _choose_copy(self, zone: object, copies: list[_I]) -> _I: ...
