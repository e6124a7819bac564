# Scoring every placement of a shape by weighted sets. Part of _placements.pyx.

cdef enum Measure:
    COVERS
    TOUCHES
    MEETS
    FILLS
    POCKETS

cdef tuple MEASURES = ("covers", "touches", "meets", "fills", "pockets")
cdef double MAX_WEIGHT = 1e100  # so that no sum overflows

cdef struct Term:
    Measure measure
    const word* bits
    double weight
    int size  # of the set, or of the smallest part that is no pocket
    int pockets  # before any placement

cdef struct Ranked:
    double score
    int order
    int spot  # its bit among the anchors


cdef int count_pockets(const Extent* grid, const word* area, const word* seeds, int size) noexcept:
    """How many parts of an area have a seed, and fewer cells than size."""
    cdef word known[MAX_WORDS]
    cdef word part[MAX_WORDS]
    cdef word grown[MAX_WORDS]
    cdef word rest, joined
    cdef int i, j, count = 0
    memset(known, 0, grid.words * sizeof(word))
    for i in range(grid.words):
        rest = seeds[i] & area[i] & ~known[i]
        while rest:
            memset(part, 0, grid.words * sizeof(word))
            part[i], joined = rest & (0 - rest), 0
            # A part is left as soon as it is too large, so another seed may run into it later.
            while not joined and count_bits(part, grid.words) < size:
                if not grow(grid, part, area, False, grown):
                    count += 1
                    break
                for j in range(grid.words):
                    part[j] = grown[j]
                    joined |= grown[j] & known[j]
            for j in range(grid.words):
                known[j] |= part[j]
            rest &= ~known[i]
    return count


cdef int pockets_after(const Extent* grid, const Term* term, const word* cells) noexcept:
    """Only the parts that a placement cuts into can change."""
    cdef word taken[MAX_WORDS]
    cdef word left[MAX_WORDS]
    cdef word near[MAX_WORDS]
    cdef int i
    for i in range(grid.words):
        taken[i], left[i] = term.bits[i] & cells[i], term.bits[i] & ~cells[i]
    grow(grid, taken, left, False, near)
    return (
        term.pockets - (count_pockets(grid, term.bits, taken, term.size) if term.pockets else 0)
        + count_pockets(grid, left, near, term.size)
    )


cdef int most_first(const void* left, const void* right) noexcept nogil:
    cdef const Ranked* a = <const Ranked*>left
    cdef const Ranked* b = <const Ranked*>right
    return (a.score < b.score) - (a.score > b.score) or a.order - b.order


cdef double read_weight(weight, str what) except? 0:
    cdef double value
    try:
        value = weight
    except (TypeError, OverflowError):
        value = NAN
    if not -MAX_WEIGHT <= value <= MAX_WEIGHT:
        raise GridError(f"a weight in {what} is a number within 1e100 of 0, not {brief(weight)}")
    return value


cdef list listed(values, str what):
    return list(values if type(values) in (list, tuple) else each(values, what))


@cython.final
@cython.no_gc
@cython.internal
cdef class Ranking:
    """Some placements with their scores."""

    cdef Placements spots
    cdef list held  # the terms' sets
    cdef Term* terms
    cdef Ranked* ranked
    cdef int term_count, count

    def __cinit__(self, Placements spots not None, tuple measures not None, among):
        if not spots.forms:
            raise GridError("these Placements have no shape")
        self.spots, self.held = spots, []
        cdef int i
        given = [listed(measures[i], MEASURES[i]) for i in range(len(MEASURES))]
        self.terms = <Term*>PyMem_Malloc(sum([len(terms) for terms in given]) * sizeof(Term))
        if not self.terms:
            raise MemoryError
        for i in range(len(given)):
            for term in given[i]:
                self.read_term(<Measure>i, term)
        self.choose(None if among is None else listed(among, "among"))
        for i in range(self.count):
            if i & 0xFF == 0xFF:
                PyErr_CheckSignals()
            self.ranked[i].score, self.ranked[i].order = self.score(self.ranked[i].spot), i

    def __dealloc__(self):
        PyMem_Free(self.terms)
        PyMem_Free(self.ranked)

    cdef int read_term(self, Measure measure, given) except -1:
        cdef str what = MEASURES[<int>measure]
        if not isinstance(given, (tuple, list)) or len(given) != 2 + (measure == POCKETS):
            form = "(cells, size, weight)" if measure == POCKETS else "(cells, weight)"
            raise GridError(f"each item of {what} is {form}, not {brief(given)}")
        cdef const Extent* grid = &self.spots.grid.layout
        cdef Term* term = &self.terms[self.term_count]
        cdef tuple fields = tuple(given)
        self.held.append(fields[0])
        term.measure, term.bits = measure, bits_of(fields[0], self.spots.grid, what)
        term.weight, term.size = read_weight(fields[-1], what), count_bits(term.bits, grid.words)
        cdef Py_ssize_t size = MAX_WORDS * 64 + 1
        cdef bint empty = not term.size
        if measure == POCKETS:
            if fields[1] is not None:
                size = min(whole(fields[1], "the size of a pocket"), size)
            if size < 0:
                raise GridError(f"the size of a pocket cannot be negative: {brief(fields[1])}")
            term.size, term.pockets = size, count_pockets(grid, term.bits, term.bits, size)
        self.term_count += not empty
        return 0

    cdef int choose(self, list among) except -1:
        cdef Placements spots = self.spots
        cdef int i, bit = -1, count = spots.total if among is None else len(among)
        cdef int words = spots.orientations * spots.grid.layout.stride
        self.ranked = <Ranked*>PyMem_Malloc(count * sizeof(Ranked))
        if not self.ranked:
            raise MemoryError
        for i in range(count):
            if among is None:
                bit = next_bit(spots.anchors, words, bit + 1)
            else:
                bit = spots.position(among[i])
                if bit < 0:
                    raise GridError(f"{brief(among[i])} is not among the placements")
            self.ranked[i].spot = bit
        self.count = count
        return 0

    @cython.nonecheck(False)
    cdef double score(self, int spot) noexcept:
        cdef const Extent* grid = &self.spots.grid.layout
        cdef const Footprint* form = &self.spots.forms[spot // (grid.stride * 64)]
        cdef int i, n, anchor = spot % (grid.stride * 64)
        cdef word cells[MAX_WORDS]
        cdef word around[MAX_WORDS]
        memset(cells, 0, grid.stride * sizeof(word))
        for i in range(form.size):
            put(cells, anchor + form.cells[i].y * grid.width + form.cells[i].x)

        # Only the words that hold it or a neighbour matter, and they make a board of their own.
        cdef Extent near = grid[0]
        cdef int first = max(anchor - grid.width, 0) >> 6
        near.words = min((anchor + (form.height + 1) * grid.width >> 6) + 1, grid.words) - first
        near.room += first
        grow(&near, cells + first, grid.inside + first, False, around)
        for i in range(near.words):
            around[i] &= ~cells[first + i]

        cdef const Term* term
        cdef const word* ours
        cdef double total = 0
        cdef volatile double part  # never fused with the sum, so that every processor rounds alike
        for term in self.terms[:self.term_count]:
            if term.measure == POCKETS:
                n = pockets_after(grid, term, cells)
            else:
                n, ours = 0, &around[0] if term.measure == TOUCHES else &cells[first]
                for i in range(near.words):
                    n += popcount(ours[i] & term.bits[first + i])
                if term.measure == MEETS:
                    n = n > 0
                elif term.measure == FILLS:
                    n = n == term.size
            part = term.weight * n
            total += part
        return total

    cdef list scores(self):
        cdef int i
        return [self.ranked[i].score for i in range(self.count)]

    cdef list best(self, count):
        cdef Py_ssize_t asked = whole(count, "count")
        if asked < 0:
            raise GridError(f"count cannot be negative, but is {brief(count)}")
        cdef int i, kept = 0, wanted = min(asked, <Py_ssize_t>self.count)
        cdef int board = self.spots.grid.layout.stride * 64
        cdef double bar = -INFINITY
        # Each sort of the leaders raises the bar, and soon few pass it.
        for i in range(self.count if wanted else 0):
            if self.ranked[i].score > bar:
                self.ranked[kept] = self.ranked[i]
                kept += 1
                if kept == 2 * wanted:
                    qsort(self.ranked, kept, sizeof(Ranked), most_first)
                    kept, bar = wanted, self.ranked[wanted - 1].score
        qsort(self.ranked, kept, sizeof(Ranked), most_first)
        return [
            (
                self.ranked[i].score,
                self.spots.make(self.ranked[i].spot // board, self.ranked[i].spot % board),
            )
            for i in range(wanted)
        ]
