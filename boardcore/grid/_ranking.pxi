# Scoring every placement of a shape by weighted sets. Part of _placements.pyx.

cdef enum Measure:
    COVERS
    TOUCHES
    MEETS
    FILLS
    POCKETS

cdef enum:
    # Cutting a set into strips pays if there is a placement to score for every so many cells.
    CELLS_PER_PLACEMENT = 32
    BATCH = 256  # placements scored between looks for Ctrl-C

cdef tuple MEASURES = ("covers", "touches", "meets", "fills", "pockets")
cdef double MAX_WEIGHT = 1e100  # so that no sum overflows

cdef struct Term:
    Measure measure
    const word* bits
    double weight
    int size  # of the set, or of the smallest part that is no pocket
    int pockets  # before any placement
    word pocket_cells[MAX_WORDS]

cdef struct Ranked:
    double score
    int order
    short orientation
    short anchor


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


cdef inline void lay(const Extent* grid, const Footprint* form, int anchor, word* cells) noexcept:
    cdef int i
    memset(cells, 0, grid.stride * sizeof(word))
    for i in range(form.size):
        put(cells, anchor + form.cells[i].y * grid.width + form.cells[i].x)


cdef inline void add_term(double* total, const Term* term, int n) noexcept:
    """Add a term's share, given how many of its cells or pockets were counted."""
    if term.measure == MEETS:
        n = n > 0
    elif term.measure == FILLS:
        n = n == term.size
    # Never fused with the sum, so that every processor rounds alike.
    cdef volatile double part = term.weight * n
    total[0] += part


cdef int pockets_after(const Extent* grid, const Term* term, const word* cells) noexcept:
    """Only the parts that a placement cuts into can change."""
    cdef word taken[MAX_WORDS]
    cdef word left[MAX_WORDS]
    cdef word near[MAX_WORDS]
    cdef int i
    for i in range(grid.words):
        taken[i], left[i] = term.bits[i] & cells[i], term.bits[i] & ~cells[i]
    grow(grid, taken, left, False, near)
    cdef int lost = count_pockets(grid, term.pocket_cells, taken, term.size) if term.pockets else 0
    return term.pockets - lost + count_pockets(grid, left, near, term.size)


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
    cdef unsigned char* strips  # of the term in hand, and then of its pockets
    cdef int* corners  # where each placement's window starts in them

    def __cinit__(self, Placements spots not None, tuple measures not None, among):
        if not spots.forms:
            raise GridError("these Placements have no shape")
        self.spots, self.held = spots, []
        cdef int i
        given = [listed(measures[i], MEASURES[i]) for i in range(len(MEASURES))]
        cdef size_t room = 0
        for terms in given:
            room += len(terms)
        self.terms = <Term*>PyMem_Malloc(room * sizeof(Term))
        if not self.terms:
            raise MemoryError
        for i in range(len(given)):
            for term in given[i]:
                self.read_term(<Measure>i, term)
        self.choose(None if among is None else listed(among, "among"))
        if self.suits_windows():
            self.score_in_windows()
            return
        for i in range(self.count):
            if i % BATCH == BATCH - 1:
                PyErr_CheckSignals()
            self.score_on_board(&self.ranked[i])

    def __dealloc__(self):
        PyMem_Free(self.terms)
        PyMem_Free(self.ranked)
        PyMem_Free(self.strips)
        PyMem_Free(self.corners)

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
            memset(term.pocket_cells, 0, grid.words * sizeof(word))
            term.size, term.pockets = size, find_pockets(grid, term.bits, size, term.pocket_cells)
        self.term_count += not empty
        return 0

    cdef int choose(self, list among) except -1:
        cdef Placements spots = self.spots
        cdef int i, bit, orientation, stride = spots.grid.layout.stride
        cdef int count = spots.total if among is None else len(among)
        cdef word rest
        self.ranked = <Ranked*>PyMem_Malloc(count * sizeof(Ranked))
        if not self.ranked:
            raise MemoryError
        if among is not None:
            for i in range(count):
                bit = spots.position(among[i])
                if bit < 0:
                    raise GridError(f"{brief(among[i])} is not among the placements")
                self.ranked[i] = Ranked(0, i, bit // (stride * 64), bit % (stride * 64))
            self.count = count
            return 0
        count = 0
        for orientation in range(spots.orientations):
            for i in range(stride):
                rest = spots.anchors[orientation * stride + i]
                while rest:
                    self.ranked[count] = Ranked(0, count, orientation, i * 64 + lowest(rest))
                    rest &= rest - 1
                    count += 1
        self.count = count
        return 0

    cdef bint suits_windows(self) noexcept:
        cdef const Extent* grid = &self.spots.grid.layout
        cdef int i
        for i in range(self.spots.orientations):
            if not fits_window(&self.spots.forms[i]):
                return False
        return self.count > grid.width * grid.height // CELLS_PER_PLACEMENT

    @cython.nonecheck(False)
    cdef int score_in_windows(self) except -1:
        """One term at a time, for all the placements: see _windows.pxi."""
        cdef const Extent* grid = &self.spots.grid.layout
        cdef int i, size = strips_size(grid), length = strip_length(grid)
        cdef unsigned int anchor, width = grid.width
        cdef Framed forms[MAX_FORMS]
        self.strips = <unsigned char*>PyMem_Malloc(2 * size)
        self.corners = <int*>PyMem_Malloc(self.count * sizeof(int))
        if not self.strips or not self.corners:
            raise MemoryError
        for i in range(self.spots.orientations):
            forms[i] = framed(grid, &self.spots.forms[i])
        for i in range(self.count):
            anchor = self.ranked[i].anchor
            self.corners[i] = forms[self.ranked[i].orientation].corner
            self.corners[i] += anchor % width * length + anchor // width

        cdef const Term* term
        cdef const Framed* form
        cdef word ours
        for term in self.terms[:self.term_count]:
            PyErr_CheckSignals()
            memset(self.strips, 0, 2 * size)
            cut_strips(grid, term.bits, self.strips)
            if term.measure == POCKETS:
                cut_strips(grid, term.pocket_cells, self.strips + size)
                self.add_pockets(term, forms, self.strips + size)
                continue
            for i in range(self.count):
                form = &forms[self.ranked[i].orientation]
                ours = form.around if term.measure == TOUCHES else form.cells
                ours &= window_at(self.strips + self.corners[i])
                add_term(&self.ranked[i].score, term, popcount(ours))
        return 0

    @cython.nonecheck(False)
    cdef int add_pockets(
        self, const Term* term, const Framed* forms, const unsigned char* pocket_strips
    ) except -1:
        """As pockets_after does, which is still asked when the window does not show enough."""
        cdef const Extent* grid = &self.spots.grid.layout
        cdef const Framed* form
        cdef Ranked* spot
        cdef word area, left, near, before
        cdef word cells[MAX_WORDS]
        cdef int i, lost, made, size = term.size
        cdef bint hexes = grid.hex
        for i in range(self.count):
            if i % BATCH == BATCH - 1:
                PyErr_CheckSignals()
            spot = &self.ranked[i]
            form = &forms[spot.orientation]
            area = window_at(self.strips + self.corners[i])
            left, near = area & ~form.cells, widened(area & form.cells, hexes)
            before = window_at(pocket_strips + self.corners[i])
            lost = pockets_in_window(before, form.cells, 0, size, hexes)
            made = pockets_in_window(left, near, roomy(left, size, hexes), size, hexes)
            if lost == UNSURE or made == UNSURE:
                lay(grid, &self.spots.forms[spot.orientation], spot.anchor, cells)
                add_term(&spot.score, term, pockets_after(grid, term, cells))
            else:
                add_term(&spot.score, term, term.pockets - lost + made)
        return 0

    @cython.nonecheck(False)
    cdef void score_on_board(self, Ranked* spot) noexcept:
        cdef const Extent* grid = &self.spots.grid.layout
        cdef const Footprint* form = &self.spots.forms[spot.orientation]
        cdef int i, n, anchor = spot.anchor
        cdef word cells[MAX_WORDS]
        cdef word around[MAX_WORDS]
        lay(grid, form, anchor, cells)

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
        for term in self.terms[:self.term_count]:
            if term.measure == POCKETS:
                n = pockets_after(grid, term, cells)
            else:
                n, ours = 0, &around[0] if term.measure == TOUCHES else &cells[first]
                for i in range(near.words):
                    n += popcount(ours[i] & term.bits[first + i])
            add_term(&spot.score, term, n)

    cdef list scores(self):
        cdef int i
        return [self.ranked[i].score for i in range(self.count)]

    cdef list best(self, count):
        cdef Py_ssize_t asked = whole(count, "count")
        if asked < 0:
            raise GridError(f"count cannot be negative, but is {brief(count)}")
        cdef int i, kept = 0, wanted = min(asked, <Py_ssize_t>self.count)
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
                self.spots.make(self.ranked[i].orientation, self.ranked[i].anchor),
            )
            for i in range(wanted)
        ]
