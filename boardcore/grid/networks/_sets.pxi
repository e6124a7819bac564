# Sets of places and of edges: bit n is the graph's place or edge number n. Part of _graph.pyx.

# A set is a dataclass, whose field is its JSON, so that msgspec needs no hook to encode it.
Listed = make_dataclass(
    "Listed", [("members", tuple)], namespace={"__slots__": ()}, init=False, repr=False, eq=False
)


@cython.freelist(64)
cdef class Members:
    """What sets of places and of edges have in common."""

    cdef readonly Graph graph
    cdef word* bits
    cdef word small[BLOCK]
    cdef int size  # in bits
    cdef int words
    cdef tuple listed  # its members, once they have been asked for

    def __cinit__(self):
        self.graph = NOWHERE
        self.bits = self.small

    def __init__(self, *args, **kwargs):
        raise GridError("make a set with Graph.places() or Graph.edges()")

    def __dealloc__(self):
        if self.bits != self.small:
            PyMem_Free(self.bits)

    @cython.final
    cdef inline int after(self, int i) noexcept:
        """The next member's number, or -1."""
        return next_bit(self.bits, self.words, i + 1)

    @cython.final
    cdef object member(self, int i):
        return i if type(self) is EdgeSet else self.graph.names[i]

    @cython.final
    cdef list as_list(self):
        cdef int i = -1
        members = []
        while (i := self.after(i)) >= 0:
            members.append(self.member(i))
        return members

    @cython.final
    cdef int position(self, member) except -2:
        """The number of a member, or -1 for anything else."""
        cdef Py_ssize_t i
        if type(self) is EdgeSet:
            i = clamped(member, NULL) if is_index(member) else -1
        else:
            i = find_place(self.graph, member)
        return i if 0 <= i < self.size and has(self.bits, i) else -1

    @property
    def members(self):
        """The members in order, which is also how msgspec encodes the set."""
        # msgspec sorts a dataclass's fields without holding them, so the set must.
        if self.listed is None:
            listed = tuple(self.as_list())
            if self.listed is None:
                self.listed = listed
        return self.listed

    def index(self, member, /):
        """The position of a member, so that `members[members.index(member)] == member`."""
        cdef int i = self.position(member)
        if i < 0:
            raise GridError(f"{brief(member)} is not in the set")
        return rank(self.bits, i)

    def union(self, *others):
        """The members of this set or of any of the others."""
        cdef Members out = self
        for other in others:
            out = combine(out, alike(self, other), c"|")
        return out

    def isdisjoint(self, other, /):
        """Whether the sets have no member in common."""
        cdef Members theirs = alike(self, other)
        return not overlap(self.bits, theirs.bits, self.words)

    def __contains__(self, member):
        return self.position(member) >= 0

    def __getitem__(self, index):
        if type(index) is slice:
            return self.as_list()[index]
        cdef int n = sequence_index(index, count_bits(self.bits, self.words))
        return self.member(nth_bit(self.bits, n))

    def __iter__(self):
        return iter(self.as_list())

    def __len__(self):
        return count_bits(self.bits, self.words)

    def __bool__(self):
        return self.after(-1) >= 0

    def __hash__(self):
        return <Py_hash_t>(mix(self.bits, self.words, self.size) >> 1)

    def __richcmp__(self, other, int op):
        if op == Py_EQ or op == Py_NE:
            if type(other) is not type(self):
                return NotImplemented
            if not same_graph(self.graph, (<Members>other).graph):
                return op == Py_NE
        cdef Members theirs = alike(self, other)
        return compare_words(self.bits, op, theirs.bits, self.words)

    def __and__(self, other):
        return combine(self, alike(self, other), c"&")

    def __rand__(self, other):
        return combine(self, alike(self, other), c"&")

    def __or__(self, other):
        return combine(self, alike(self, other), c"|")

    def __ror__(self, other):
        return combine(self, alike(self, other), c"|")

    def __xor__(self, other):
        return combine(self, alike(self, other), c"^")

    def __rxor__(self, other):
        return combine(self, alike(self, other), c"^")

    def __sub__(self, other):
        return combine(self, alike(self, other), c"-")

    def __rsub__(self, other):
        return combine(alike(self, other), self, c"-")

    def __invert__(self):
        cdef Members out = new_like(self)
        cdef int i
        for i in range(self.words):
            out.bits[i] = ~self.bits[i]
        if self.size & 63:
            out.bits[self.words - 1] &= ((<word>1) << (self.size & 63)) - 1
        return out

    def __repr__(self):
        return f"<{type(self).__name__} {self.as_list()}>"

    def _repr_svg_(self):
        return svg(self)

    def __reduce__(self):
        return self.graph.edges if type(self) is EdgeSet else self.graph.places, (self.as_list(),)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


@cython.final
cdef class PlaceSet(Members, Listed):
    """An immutable set of one graph's places, in the graph's order."""

    @classmethod
    def __class_getitem__(cls, place):
        return GenericAlias(cls, place)


@cython.final
cdef class EdgeSet(Members, Listed):
    """An immutable set of one graph's edges, as indices from the lowest up."""


cdef inline Members sized(Members blank, Graph graph, int size):
    cdef int words = (size + 63) >> 6
    if words > BLOCK:
        blank.bits = <word*>zeroed(words * sizeof(word))
    blank.graph, blank.size, blank.words = graph, size, words
    return blank


cdef Members new_places(Graph graph):
    """An empty set, to be filled before anyone sees it."""
    return sized(PlaceSet.__new__(PlaceSet), graph, graph.net.places)


cdef Members new_edges(Graph graph):
    return sized(EdgeSet.__new__(EdgeSet), graph, graph.net.edges)


cdef inline Members new_like(Members model):
    return new_edges(model.graph) if type(model) is EdgeSet else new_places(model.graph)


cdef inline Members combine(Members a, Members b, char op):
    cdef Members out = new_like(a)
    combine_words(a.bits, op, b.bits, a.words, out.bits)
    return out


# Arguments: a set, any iterable of members, or one member.

cdef inline bint is_index(value) noexcept:
    # A list of bools is a mask, and an array may have __index__ and yet hold many.
    return type(value) is int or (
        is_whole(value) and type(value) is not bool and not hasattr(value, "__len__")
    )


cdef int find_place(Graph graph, place) except -2:
    """A place's number, or -1. JSON turns a tuple into a list, so that will do too."""
    try:
        number = graph.numbers.get(tuple(place) if type(place) is list else place)
    except TypeError:
        return -1
    return -1 if number is None or type(place) is bool else number


cdef int place_number(Graph graph, place) except -1:
    cdef int i = find_place(graph, place)
    if i < 0:
        raise GridError(f"{brief(place)} is not a place of this graph")
    return i


cdef int edge_number(Graph graph, edge) except -1:
    if not is_index(edge):
        raise GridError(f"an edge is given by its index, not as {brief(edge)}")
    cdef Py_ssize_t i = clamped(edge, NULL)
    if not 0 <= i < graph.net.edges:
        raise GridError(f"there is no edge {brief(edge)} in a graph of {graph.net.edges} edges")
    return i


cdef Members own(Members given, Graph graph, str what):
    if not same_graph(given.graph, graph):
        raise GridError(f"{what} must be of this graph, but the set is of another: {given.graph}")
    return given


cdef object listing(given, str what, str kind):
    if type(given) is list or type(given) is tuple:
        return given
    if isinstance(given, (Members, AnySet)):
        raise GridError(f"{what} must be {kind}, but is of type {type(given).__name__}")
    return each(given, what)


cdef Members places_of(Graph graph, given, str what):
    if type(given) is PlaceSet:
        return own(<Members>given, graph, what)
    cdef Members out = new_places(graph)
    write_places(graph, given, what, out.bits)
    return out


cdef int write_places(Graph graph, given, str what, word* bits) except -1:
    cdef size_t size = (graph.net.places + 63) // 64 * sizeof(word)
    memset(bits, 0, size)
    if type(given) is PlaceSet:
        own(<Members>given, graph, what)
        memcpy(bits, (<Members>given).bits, size)
    elif isinstance(given, str) or is_index(given) or is_one_tuple(graph, given):
        put(bits, place_number(graph, given))
    else:
        for place in listing(given, what, "places"):
            put(bits, place_number(graph, place))
            PyErr_CheckSignals()  # it may be endless
    return 0


cdef bint is_one_tuple(Graph graph, given) except -1:
    """Whether this is meant as one place. No graph has both ints and tuples for places."""
    return (
        isinstance(given, tuple)
        and len(given) > 0
        and is_index(given[0])
        and find_place(graph, given[0]) < 0
    )


cdef Members edges_of(Graph graph, given, str what):
    if type(given) is EdgeSet:
        return own(<Members>given, graph, what)
    cdef Members out = new_edges(graph)
    for edge in (given,) if is_index(given) else listing(given, what, "edges"):
        put(out.bits, edge_number(graph, edge))
        PyErr_CheckSignals()
    return out


cdef inline Members alike(Members model, other):
    if type(model) is EdgeSet:
        return edges_of(model.graph, other, "the other side")
    return places_of(model.graph, other, "the other side")


cdef Members usable(Graph graph, through):
    return ~new_edges(graph) if through is None else edges_of(graph, through, "the edges to follow")


cdef Members barred(Graph graph, blocked):
    return new_places(graph) if blocked is None else places_of(graph, blocked, "blocked")
