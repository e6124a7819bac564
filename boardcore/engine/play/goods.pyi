from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from boardcore.engine.play.showing import Revealer

_S = TypeVar("_S")
_Goods: TypeAlias = Mapping[Any, int] | Iterable[str]

class Trader(Revealer[_S]):
    def holds(self, goods: _Goods, zone: dict[Any, int]) -> bool:
        """Whether a counted zone has all these goods, such as `{"wood": 2, "clay": 1}`.

        Goods may also be given as one name, or as a list with a name for each.
        """
    def give(
        self, goods: _Goods, source: dict[Any, int], target: dict[Any, int], *, shown: bool = False
    ) -> None:
        """Move goods from one counted zone to another. To pay is to give to the bank.

        With `shown`, everyone sees which they are, even between two hidden zones.
        """
    def exchange(
        self,
        goods: _Goods,
        zone: dict[Any, int],
        other_goods: _Goods,
        other_zone: dict[Any, int],
        *,
        shown: bool = False,
    ) -> None:
        """Give goods from `zone` to `other_zone`, and take `other_goods` in return."""
