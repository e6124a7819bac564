# Recording a search as a Diagram. Part of _search.pyx.
#
# A recording takes the steps of a count. Where that passes up a state's number of tilings, and
# keeps it in the memo, this passes up the state's node.

cdef inline word unused(const PieceStock* kind, const word* state) noexcept nogil:
    """How many pieces of a kind that has a counter are still to be laid."""
    cdef word full = (<word>1) << (kind.spent_bit & 63)
    return (full - (state[kind.counter] & (full - kind.tick | full))) // kind.tick


cdef inline void record(
    Tiler search, const word* state, const Option* option, word child
) noexcept nogil:
    """Add a link from this state."""
    cdef word names = 1
    if search.cover.rough and search.cover.kinds[option.kind].exact:
        names = unused(&search.cover.kinds[option.kind], state)
    search.diagram.add_link(option - search.cover.options, child, names)


cdef word ending(Tiler search, const word* state) noexcept nogil:
    """The node of a state that leaves no required cell. In a rough search, pieces may be owed."""
    cdef int i, node = GOAL, words = search.cover.state_words
    cdef const PieceStock* kind
    if not search.cover.rough:
        return GOAL
    cdef word* entry = entry_for(search, state, words)
    if search.cover.required and holds(entry, state, words):
        return entry[words]
    for i in reversed(range(search.cover.kind_count)):
        kind = &search.cover.kinds[i]
        for _ in range(unused(kind, state) if kind.exact else 0):
            if node == DEAD_END or not kind.loose:
                return DEAD_END
            search.diagram.add_link(kind.first_loose, node, kind.loose)
            node = search.diagram.add_node(1)
    memcpy(entry, state, words * sizeof(word))
    entry[words] = node
    return node


@cython.final
cdef class Recorder:
    """A recording that can be made a little at a time."""

    cdef Tiler search
    cdef bint done

    def __cinit__(self, Cover cover not None):
        self.search = Tiler(cover, UINT64_MAX, False)
        self.search.diagram = Diagram(cover)
        self.search.replace_memo(SMALLEST_MEMO)
        if not self.search.memo:
            raise MemoryError
        if not (cover.required or cover.owed):
            self.search.diagram.finish(ending(self.search, cover.start))
            self.done = True

    def advance(self, steps):
        cdef Tiler search = self.search
        cdef word began = search.steps
        if not self.done:
            search.limit = min(began + steps, UINT64_MAX)
            if search.run() == PAUSED:
                return None, 0
            search.diagram.finish(search.diagram.add_node(search.frames.tilings))
            self.done = True
        return search.diagram, steps - (search.steps - began)
