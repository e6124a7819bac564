from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, Self, TypeAlias, TypeVar, final, overload

_P = TypeVar("_P", bound=str | int | tuple[int, ...])
_M = TypeVar("_M")
_Edges: TypeAlias = int | Iterable[int]

class Graph(Generic[_P]):
    """Places joined by edges, such as the cities and routes of a map.

    A place is a str, an int or a tuple of ints. An edge goes by its index, and runs both ways.
    Wherever places or edges are taken, a set, any iterable or just one will do. ``through`` names
    the edges that a way may follow; by default, all. A way may start or end at a ``blocked`` place,
    but never passes through one. Graphs are immutable and equal by value, and have up to 16,384
    places and as many edges.

    An edge is given as two places and a length from 0 to 1,000,000, which is 1 if left out.
    ``places`` lists every place, which fixes their order and allows one with no edge.

    >>> roads = Graph([("a", "b", 2), ("b", "c", 3), ("a", "b", 1)])
    >>> roads.shortest_path("a", "c"), roads.longest_trail([0, 1, 2])
    ([2, 1], 6)
    """

    _board: Any
    def __new__(
        cls,
        edges: Iterable[tuple[_P, _P] | tuple[_P, _P, int]],
        places: Iterable[_P] | None = None,
        positions: Mapping[_P, tuple[float, float]] | None = None,
    ) -> Self:
        """An edge is two places and a length from 0 to 1,000,000, which is 1 if left out.

        ``places`` lists them all, in order; without it, they are the edges' ends as they appear.
        """
    @property
    def all_places(self) -> PlaceSet[_P]:
        """Every place."""
    @property
    def all_edges(self) -> EdgeSet:
        """Every edge."""
    @property
    def positions(self) -> Mapping[_P, tuple[float, float]]:
        """Where to draw each place, as `(x, y)` with y downwards.

        If none were given, they are worked out, the same each time, with edges about 1 long.
        """
    def places(self, members: _P | Iterable[_P] = ()) -> PlaceSet[_P]:
        """The set of these places."""
    def edges(self, members: _Edges = ()) -> EdgeSet:
        """The set of the edges with these indices."""
    def edge(self, index: int, /) -> tuple[_P, _P, int]:
        """One edge's two places and its length."""
    def length(self, edges: _Edges) -> int:
        """The total length of these edges."""
    def ends(self, edges: _Edges) -> PlaceSet[_P]:
        """The places at either end of these edges."""
    def edges_at(self, places: _P | Iterable[_P]) -> EdgeSet:
        """The edges with an end at one of these places."""
    def between(self, a: _P | Iterable[_P], b: _P | Iterable[_P]) -> EdgeSet:
        """The edges with one end at `a` and the other at `b`."""
    def twins(self, edges: _Edges) -> EdgeSet:
        """The other edges that join the same two places as one of these."""
    def neighbours(self, places: _P | Iterable[_P], through: _Edges | None = None) -> PlaceSet[_P]:
        """The other places that are one edge from these."""
    def spread(
        self,
        places: _P | Iterable[_P],
        steps: int | None = None,
        through: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
    ) -> PlaceSet[_P]:
        """These places, and those within that many edges of them; by default, any number."""
    def connects(
        self,
        a: _P | Iterable[_P],
        b: _P | Iterable[_P],
        through: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
    ) -> bool:
        """Whether there is a way from `a` to `b`."""
    def components(
        self, through: _Edges | None = None, *, blocked: _P | Iterable[_P] | None = None
    ) -> list[PlaceSet[_P]]:
        """The groups of connected places, in the order of their first places.

        A place with no edge to follow is a group of its own, and a blocked place is in none.
        """
    def networks(self, edges: _Edges, *, blocked: _P | Iterable[_P] | None = None) -> list[EdgeSet]:
        """These edges in connected groups, in the order of their first edges."""
    def distances(
        self,
        start: _P | Iterable[_P],
        through: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
    ) -> dict[_P, int]:
        """The length of the shortest way from `start` to each place that has one."""
    def distance(
        self,
        a: _P | Iterable[_P],
        b: _P | Iterable[_P],
        through: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
    ) -> int | None:
        """The length of the shortest way from `a` to `b`, or None if there is no way."""
    def shortest_path(
        self,
        a: _P | Iterable[_P],
        b: _P | Iterable[_P],
        through: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
    ) -> list[int] | None:
        """The edges of a shortest way from `a` to `b`, in order, or None if there is no way."""
    def longest_trail(
        self,
        edges: _Edges | None = None,
        *,
        blocked: _P | Iterable[_P] | None = None,
        limit: int | None = None,
    ) -> int:
        """The greatest total length of a way along these edges that uses none of them twice.

        A search that would take more than ``limit`` steps, each a look at one edge, raises
        WorkLimitExceeded. It releases the GIL, and Ctrl-C stops it.
        """
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_svg_(self) -> str: ...

class Members(Generic[_M]):
    """What sets of places and of edges have in common."""

    @property
    def graph(self) -> Graph[Any]:
        """The graph that it belongs to."""
    @property
    def members(self) -> tuple[_M, ...]:
        """The members in order, which is also how msgspec encodes the set."""
    def index(self, member: _M, /) -> int:
        """The position of a member, so that `members[members.index(member)] == member`."""
    def union(self, *others: _M | Iterable[_M]) -> Self:
        """The members of this set or of any of the others."""
    def isdisjoint(self, other: _M | Iterable[_M], /) -> bool:
        """Whether the sets have no member in common."""
    def __and__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __rand__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __or__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __ror__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __xor__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __rxor__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __sub__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __rsub__(self, other: _M | Iterable[_M], /) -> Self: ...
    def __le__(self, other: _M | Iterable[_M], /) -> bool: ...
    def __lt__(self, other: _M | Iterable[_M], /) -> bool: ...
    def __ge__(self, other: _M | Iterable[_M], /) -> bool: ...
    def __gt__(self, other: _M | Iterable[_M], /) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _repr_svg_(self) -> str: ...
    def __invert__(self) -> Self: ...
    def __bool__(self) -> bool: ...
    def __len__(self) -> int: ...
    def __contains__(self, member: object, /) -> bool: ...
    def __iter__(self) -> Iterator[_M]: ...
    @overload
    def __getitem__(self, index: int, /) -> _M: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[_M]: ...

@final
class PlaceSet(Members[_P]):
    """An immutable set of one graph's places, in the graph's order.

    msgspec encodes it as ``{"members": [...]}``, and ``graph.places(**data)`` reads that back.
    """

@final
class EdgeSet(Members[int]):
    """An immutable set of one graph's edges, as indices from the lowest up.

    msgspec encodes it as ``{"members": [...]}``, and ``graph.edges(**data)`` reads that back.
    """
