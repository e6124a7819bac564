"""The annotations that declare where items lie and who sees them."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any

from msgspec import Struct

from boardcore.errors import BoardcoreError, RulesError
from boardcore.support.reject_generators import check_function


class _Viewer(Enum):
    OWNER = "owner"
    OTHERS = "others"


OWNER = _Viewer.OWNER
"""The seat whose place in a per-player list holds the zone."""
OTHERS = _Viewer.OTHERS
"""Every seat but the zone's owner, as for a hand that is held facing outwards."""


class Public:
    """Marks a face-up zone: a list of items of `pool`, or one such item, that everyone sees.

    On a list of lists, such as melds, it marks one zone whose groups may come and go in play.
    """

    def __init__(self, pool: str) -> None:
        self.pool = pool


class Hidden:
    """Marks a face-down zone: a list of items, or a single value.

    pool: the set of items that this zone shares with others; none is ever made or lost.
    among: in place of a pool, the values that each entry could have, as for hidden dice.
    seen_by: `OWNER`, `OTHERS`, the number of one seat, or None for nobody.
    only: `only(game, item)` says whether the zone can ever hold an item, as everyone knows.
    starts_known: everyone knows which items `setup` puts in it, though not their order.
    within: with `among`, the name of a public field beside this one, in which the rules keep the
    values that it could have by now. Samples take one of those.
    """

    def __init__(
        self,
        pool: str | None = None,
        *,
        among: Iterable[Any] | None = None,
        seen_by: _Viewer | int | None = None,
        only: Callable[[Any, Any], bool] | None = None,
        starts_known: bool = False,
        within: str | None = None,
    ) -> None:
        if (pool is None) == (among is None):
            raise RulesError("Hidden takes either pool= or among=")
        if seen_by not in (None, OWNER, OTHERS) and type(seen_by) is not int:
            raise RulesError(
                "seen_by is OWNER, OTHERS, a seat or None; Table.reveal shows a zone to some"
            )
        if within is not None and (among is None or not isinstance(within, str)):
            raise RulesError("within= names a field, and needs among=; for a pool, use t.rule_out")
        check_function(only, "only=")
        self.pool = pool
        self.among = None if among is None else tuple(among)
        if None in (self.among or ()):
            raise RulesError("leave None out of among=: it means an empty zone, which all can see")
        self.seen_by = seen_by
        self.only = only
        self.starts_known = starts_known
        self.within = within


class Unseen(Struct, frozen=True):
    """Stands in a view for a zone that the seat cannot see. `len` still works."""

    count: int
    """How many items the zone holds."""

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Any]:
        raise BoardcoreError("this seat cannot see that zone: only its length is known")
