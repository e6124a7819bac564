"""The annotations with which an author declares what a field means."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Annotated, Any, TypeAlias, TypeVar

from msgspec import Struct

from boardcore.engine.schema.kinds import Selection
from boardcore.engine.schema.words import word
from boardcore.errors import BoardcoreError, RulesError
from boardcore.support.messages import one_of, quoted
from boardcore.support.reject_generators import check_function

_T = TypeVar("_T")


class Viewers(Enum):
    OWNER = "owner"
    OTHERS = "others"


OWNER = Viewers.OWNER
"""The seat whose place in a per-player list holds the zone."""
OTHERS = Viewers.OTHERS
"""Every seat but the zone's owner, as for a hand that is held facing outwards."""


class Public:
    """Marks a face-up zone: a list of items of `pool`, or one such item, that everyone sees.

    On a list of lists, such as melds, it marks one zone whose groups may come and go in play. On a
    dict from names to numbers, it marks goods that are counted.

    A move out of the whole list of melds removes any meld that it empties.
    """

    def __init__(self, pool: str) -> None:
        self.pool = pool


class Hidden:
    """Marks a face-down zone: a list of items, a single value, or a dict of counted goods.

    pool: the set of items that this zone shares with others; none is ever made or lost.
    among: in place of a pool, the values that each entry could have, as for hidden dice, or a
    function from the loaded game to them. They may be cells, sets or any others that never change.
    deal: in place of either, `deal(game, view, owner, rng)` makes up the whole value for a sample,
    from the view of the seat that the sample is for. `owner` is the seat whose secret it is.
    seen_by: `OWNER`, `OTHERS`, the number of one seat, or None for nobody.
    only: the items that it can ever hold, as everyone knows: `only(game, item)` says so of each,
    or `Kinds.where` selects them.
    starts_known: everyone knows which items `setup` puts in it, though not their order.
    top_shown: its top item lies face up.
    within: with `among`, the name of a public field beside this one, in which the rules keep the
    values that it could have by now. Samples take one of those.
    fixed: with `among`, the rules never change it, so whoever peeks at it remembers for good.

    Each entry of the `within` field is equally likely. If the secret is a list, each entry is a
    tuple with one whole value of it. A hidden value of None is no secret: it means that there is no
    value.

    A peek at a value that is not `fixed` is forgotten whenever it could have changed in secret, as
    at another seat's sealed answer. A secret with `deal` cannot be shown or looked at, only
    revealed.
    """

    def __init__(
        self,
        pool: str | None = None,
        *,
        among: Iterable[Any] | Callable[[Any], Iterable[Any]] | None = None,
        deal: Callable[[Any, Any, Any, Any], Any] | None = None,
        seen_by: Viewers | int | None = None,
        only: Callable[[Any, Any], bool] | Selection | None = None,
        starts_known: bool = False,
        top_shown: bool = False,
        within: str | None = None,
        fixed: bool = False,
    ) -> None:
        if [pool, among, deal].count(None) != 2:
            raise RulesError("Hidden takes either pool= or among=, or else deal=")
        if deal is not None and (not callable(deal) or starts_known):
            raise RulesError(
                "deal= takes a function of (game, view, owner, rng), and no starts_known"
            )
        if seen_by not in (None, OWNER, OTHERS) and type(seen_by) is not int:
            raise RulesError(
                "seen_by is OWNER, OTHERS, a seat or None; Table.reveal shows a zone to some"
            )
        if within is not None and (among is None or not isinstance(within, str)):
            raise RulesError("within= names a field, and needs among=; for a pool, use t.rule_out")
        if only is not None and pool is None:
            raise RulesError("only= is for a pool; with among=, list just the values it can have")
        if fixed and among is None:
            raise RulesError("fixed= needs among=; the items of a pool are always remembered")
        if top_shown and (pool is None or seen_by is not None):
            raise RulesError("top_shown= is for a pile of a pool's items that nobody sees")
        check_function(only, "only=")
        self.pool = pool
        self.among = _without_none(among) if isinstance(among, Iterable) else among
        self.deal = deal
        self.seen_by = seen_by
        self.only = only
        self.starts_known = starts_known
        self.top_shown = top_shown
        self.within = within
        self.fixed = fixed

    def _values(self, game: object) -> tuple[Any, ...] | None:
        """None for a pool, and none at all for a value that is dealt."""
        if callable(self.among):
            return _without_none(self.among(game))
        return () if self.deal else self.among


def _without_none(given: Iterable[Any]) -> tuple[Any, ...]:
    values = tuple(given)
    if any(value is None for value in values):
        raise RulesError("leave None out of among=: it means an empty zone, which all can see")
    for value in (value for value in values if not isinstance(value, Hashable)):
        raise RulesError(f"among= needs values that never change, not {quoted(value)}")
    return values


class Unseen(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """Stands in a view for a zone that the seat cannot see. `len` still works."""

    count: int
    """How many items the zone holds."""
    top: int | str | None = None
    """The top item of a pile that shows it."""

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Any]:
        raise BoardcoreError("this seat cannot see that zone: only its length is known")


class Known(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """What a seat knows of a zone that it cannot see, from hints, peeks and earlier moves."""

    holds: tuple[int | str, ...] = ()
    """The labels, or the values, that are in it for certain."""
    places: tuple[tuple[int, int | str], ...] = ()
    """Those whose place is known too, each after its index in the zone."""
    could_be: tuple[int | str, ...] | None = None
    """Every label that it may have, if some have been ruled out and at most 40 are left."""


class Among:
    """Declares the values that a field can ever take. An action's ids and parsing follow.

    Give the values, a function from the loaded game to them, or a pool whose labels they are:

        cell: Annotated[int, Among(range(9))]
        bid: Annotated[int, Among(lambda game: range(game.options.most))]
        card: Annotated[str, Among(pool="cards")]

    zone: the zone that an action's field points at, so that a click there chooses it. The value is
    the label of an item in that zone or, if that is a list or dict of zones, the key of one.
    A `Seat` needs no values beside it, and points at that seat's zone.
    """

    def __init__(
        self,
        values: Iterable[Any] | Callable[[Any], Iterable[Any]] | None = None,
        *,
        pool: str | None = None,
        zone: str | None = None,
    ) -> None:
        if (values is None) == (pool is None) and (values is not None or zone is None):
            raise RulesError("Among takes either values or pool=")
        self.values = tuple(values) if isinstance(values, Iterable) else values
        self.pool = pool
        self.zone = zone

    def _word(self, value: Any) -> str:
        return word(value)

    def _listed(self, game: object, pools: Mapping[str, Any]) -> Sequence[Any]:
        if self.values is not None:
            return tuple(self.values(game) if callable(self.values) else self.values)
        if self.pool is None or self.pool not in pools:
            raise RulesError(f"no pool {self.pool!r}: {one_of(self.pool, pools)}")
        return tuple(pools[self.pool].labels.values())


class Dice:
    """Marks a field that holds what a die shows, or a list or tuple of that for several.

    `faces` is a number of sides, or the ints or strs on them, as for `Table.roll`.
    """

    def __init__(self, faces: int | Iterable[int | str] = 6) -> None:
        self.faces = tuple(range(1, faces + 1) if isinstance(faces, int) else faces)
        if not self.faces or not {*map(type, self.faces)} <= {int, str}:
            raise RulesError(
                f"Dice takes a number of sides, or a list of ints or strs, not {quoted(faces)}"
            )


class Meaning(Enum):
    """The marks behind the aliases below."""

    SEAT = "Seat"
    PER_SEAT = "PerSeat"
    SHARED = "Shared"
    BOOKKEEPING = "Bookkeeping"


Seat: TypeAlias = Annotated[int, Meaning.SEAT]
"""An int that is a seat, in a state, an action, a decision or an event. It needs no `Among`."""
PerSeat: TypeAlias = Annotated[list[_T], Meaning.PER_SEAT]
"""A list with an entry for each seat, as in `coins: PerSeat[int]`."""
Shared: TypeAlias = Annotated[_T, Meaning.SHARED]
"""A list that is not by seat, though it may be as long as the players: `Shared[list[int]]`."""
Bookkeeping: TypeAlias = Annotated[_T, Meaning.BOOKKEEPING]
"""A field that the rules need and that pictures leave out. It is no secret: views have it."""
