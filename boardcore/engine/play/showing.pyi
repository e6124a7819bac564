from collections.abc import Iterable
from typing import Any, TypeVar

from boardcore.engine.play.moving import Mover, _Zone

_S = TypeVar("_S")
_I = TypeVar("_I")

class Revealer(Mover[_S]):
    def reveal(self, zone: _Zone[Any], *, to: int | Iterable[int] | None = None) -> None:
        """Turn a hidden zone face up, for everyone or some seats, until `conceal`."""
    def show(
        self, item: Any, zone: _Zone[Any] | dict[str, int], *, to: int | Iterable[int] | None = None
    ) -> None:
        """Show an item of a hidden zone, or a list of them, to everyone or some seats."""
    def look(
        self, zone: _Zone[_I], count: int = 1, *, to: int | Iterable[int] | None = None
    ) -> list[_I]:
        """Show the top `count` items of a zone where they lie, and return them, topmost first."""
    def conceal(self, zone: _Zone[Any]) -> None:
        """Turn a revealed zone face down again. Those who saw it remember."""
    def rule_out(self, zone: _Zone[_I] | dict[str, int], items: Iterable[_I] | _I) -> None:
        """Let everyone know that the zone holds none of `items`, as after not following suit."""
    def disclose(self, zone: _Zone[_I] | dict[str, int], items: Iterable[_I] | _I) -> bool:
        """Tell everyone whether the zone holds any of `items`, and return that.

        A rule may act openly on the answer, as in "draw until you hold an ace".
        """
