from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, final, overload

from typing_extensions import TypeVar

from boardcore.engine.moves.action import Action

_A = TypeVar("_A", bound=Action, default=Action, covariant=True)

def each(action: type[_A], *factors: Iterable[Any]) -> Each[_A]: ...

@final
class Each(Generic[_A]):
    """One action for every combination of some values: what `Action.each` returns."""

    @property
    def action(self) -> type[_A]:
        """The class of its actions."""
    @property
    def factors(self) -> tuple[Any, ...]:
        """What fills their fields: each a tuple of values, a board's set or `Placements`."""
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_A]: ...
    def __contains__(self, action: object, /) -> bool: ...

@final
class Actions(Sequence[Action]):
    """A seat's legal actions: lazy, in a fixed order, and unchanged by later moves."""

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, key: int, /) -> Action: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[Action]: ...
    @property
    def groups(self) -> tuple[Action | Each, ...]:
        """The options as the rules gave them, so that an interface can see their structure."""
