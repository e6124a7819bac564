# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True
"""A tiling problem, compiled to the tables that _search.pyx walks.

The state of a search is one long bit string: a bit per cell, then a counter per kind of piece,
which overflows into a bit of its own when the last is used. An option is open when its cells and
that bit are clear. A table per few bits of state says which of 64 options they leave open, so the
search never looks at one that does not fit.

A *rough* cover has bits for the required cells only, and owes no piece: see _sampling.py.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from .._algebra cimport combine_words, overlap
from .._bits cimport Extent, count_bits, grow, has, lowest, next_bit, popcount, put
from .._cells cimport AnySet, bit_at, bits_of, grid_of
from .._placements cimport MAX_FORMS, Placements, new_placement
from .._shapes cimport AnyShape

from boardcore.errors import GridError

cdef enum:
    MAX_KINDS = 1024
    MAX_OPTIONS = 1 << 20
    MAX_PROBES = 1 << 20  # 128 MB of tables
    MAX_NEEDS = 257  # the largest shape, and its counter
    MAX_STATE = 1024  # words: enough for every cell and the widest counters


cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count + 1, size)
    if not memory:
        raise MemoryError
    return memory


cdef int in_search_order(const void* left, const void* right) noexcept nogil:
    cdef const Option* a = <const Option*>left
    cdef const Option* b = <const Option*>right
    # A blank comes last. No two options tie, so every platform's sort agrees.
    return (
        a.first - b.first or <unsigned short>a.kind - <unsigned short>b.kind
        or a.orientation - b.orientation or a.anchor - b.anchor
    )


cdef Placements open_to(AnyShape shape, usable, allowed):
    """The placements within the usable cells that a piece is allowed."""
    cdef Placements spots = shape.placements(usable)  # new, so that nobody sees it change
    cdef word chosen[MAX_FORMS * MAX_WORDS]
    cdef int bit, words = spots.orientations * spots.grid.layout.stride
    if type(allowed) is Placements:
        if (<Placements>allowed).shape is not shape or (<Placements>allowed).grid != spots.grid:
            raise GridError("a piece's placements must be of its own shape, on the same grid")
        combine_words(spots.anchors, c"&", (<Placements>allowed).anchors, words, spots.anchors)
    elif allowed is not None:
        memset(chosen, 0, words * sizeof(word))
        for spot in allowed:
            bit = spots.position(spot)
            if bit >= 0:
                put(chosen, bit)
        memcpy(spots.anchors, chosen, words * sizeof(word))
    spots.total = count_bits(spots.anchors, words)
    return spots


@cython.final
@cython.no_gc
cdef class Cover:
    def __cinit__(self, problem, bint rough=False):
        free, usable = problem.free, problem.usable
        self.grid = grid_of(free, "free")
        self.rough, self.apart, self.diagonal = rough, problem.apart, problem.diagonal
        self.order, self.area = problem.order, len(usable)
        self.number_cells((<AnySet>free).bits, bits_of(usable, self.grid, "optional"))
        self.stock(problem.supplies)
        self.option_count = self.list_options(problem)
        self.tabulate(self.first_loose)
        if self.small and not rough:
            self.find_gaps()

    def __dealloc__(self):
        PyMem_Free(self.start)
        PyMem_Free(self.kinds)
        PyMem_Free(self.options)
        PyMem_Free(self.first_group)
        PyMem_Free(self.groups)
        PyMem_Free(self.probe_bits)
        PyMem_Free(self.allowed)

    cdef int number_cells(self, const word* free, const word* usable) except -1:
        """Required cells first, and across the short side, where dead ends show soonest."""
        cdef int width = self.grid.layout.width, height = self.grid.layout.height
        cdef int i, bit
        cdef word columns = 0, rows = 0
        for i in range(width * height):
            self.number[i] = IGNORED
            if has(free, i):
                put(&columns, i % width)
                put(&rows, i // width)
        cdef bint by_columns = popcount(columns) > popcount(rows), required
        for required in (True, False):
            if self.rough and not required:
                break
            for i in range(width * height):
                bit = i % height * width + i // height if by_columns else i
                if has(usable, bit) and has(free, bit) == required:
                    self.number[bit] = self.cells
                    self.cells += 1
                    self.required += required
        self.cell_words = max(1, (self.cells + 63) // 64)
        return 0

    cdef int stock(self, list pieces) except -1:
        """Lay out the counters."""
        if len(pieces) > MAX_KINDS:
            raise GridError(f"a tiling takes at most {MAX_KINDS} different shapes")
        self.shapes, self.kind_count = tuple([piece.shape for piece in pieces]), len(pieces)
        self.kinds = <PieceStock*>zeroed(len(pieces), sizeof(PieceStock))
        self.start = <word*>zeroed(MAX_STATE, sizeof(word))
        cdef int i, bits, at = self.cell_words * 64
        for i, (shape, count, exact, _) in enumerate(pieces):
            if not isinstance(shape, AnyShape) or not (count is None or 0 < count <= self.area):
                raise GridError("a tiling needs shapes, in numbers that fit")
            self.kinds[i] = PieceStock(&(<AnyShape>shape).forms[0], at >> 6, -1, 0, 0, 0, 0)
            if count is not None:
                bits = (count - 1).bit_length()
                if (at & 63) + bits > 63:
                    at = (at | 63) + 1
                self.start[at >> 6] |= <word>((1 << bits) - count) << (at & 63)
                self.kinds[i].counter, self.kinds[i].spent_bit = at >> 6, at + bits
                self.kinds[i].tick, self.kinds[i].exact = (<word>1) << (at & 63), exact
                self.owed += count * len(shape) if exact and not self.rough else 0
                at += bits + 1
        self.state_words = max(self.cell_words + 1, (at >> 6) + 1)
        self.small = self.state_words == 2 and (self.rough or not self.apart)
        self.stock_probes = ((at - self.cell_words * 64 - 1) + STRIDE * CHUNK) // (STRIDE * CHUNK)
        self.stock_probes *= STRIDE
        return 0

    cdef int list_options(self, problem) except -1:
        """List them by lowest cell, and give their number."""
        cdef const word* free = bits_of(problem.free, self.grid, "free")
        found = [open_to(piece.shape, problem.usable, piece.allowed) for piece in problem.supplies]
        total = sum([len(each) for each in found])
        if total > MAX_OPTIONS:
            raise GridError(f"the tiling is too large: it has over {MAX_OPTIONS} placements")
        self.options = <Option*>zeroed(total + self.cells, sizeof(Option))
        cdef int kind, bit, i, cell, count = 0, stride = self.grid.layout.stride
        cdef Placements spots
        cdef Option option
        cdef const Footprint* form
        for kind in range(len(found)):
            spots = found[kind]
            bit = next_bit(spots.anchors, spots.orientations * stride, 0)
            while bit >= 0:
                form = &spots.forms[bit // (stride * 64)]
                option = Option(
                    cells=0, tick=self.kinds[kind].tick, kind=kind, due=0, spent=form.size,
                    anchor=bit % (stride * 64), first=self.cells, orientation=bit // (stride * 64),
                )
                if self.rough:
                    option.spent = 0
                elif self.kinds[kind].exact:
                    option.due, option.spent = form.size, 0
                for i in range(form.size):
                    cell = cell_of(self.number, self.grid.layout.width, form, option.anchor, i)
                    if cell != IGNORED:
                        option.first = min(option.first, cell)
                        option.cells |= (<word>1) << (cell & 63)
                # Whatever covered a required cell beside this piece would touch it.
                if (option.first < self.required or self.kinds[kind].exact) and not (
                    self.apart and self.touches(&option, free)
                ):
                    self.options[count] = option
                    self.kinds[kind].loose += option.first == self.cells
                    count += 1
                bit = next_bit(spots.anchors, spots.orientations * stride, bit + 1)
        for cell in range(self.required, self.cells):
            self.options[count] = Option(
                cells=(<word>1) << (cell & 63), tick=0, kind=BLANK, due=0, spent=1, anchor=0,
                first=cell, orientation=0,
            )
            count += 1
        qsort(self.options, count, sizeof(Option), in_search_order)
        self.first_loose = count
        for kind in reversed(range(self.kind_count)):
            self.first_loose -= self.kinds[kind].loose
            self.kinds[kind].first_loose = self.first_loose
        return count

    cdef bint touches(self, const Option* option, const word* cells) noexcept:
        cdef word around[MAX_WORDS]
        self.surround(option, around)
        return overlap(around, cells, self.grid.layout.words)

    cdef void surround(self, const Option* option, word* out) noexcept nogil:
        """Write the cells of the grid that no other piece may cover, if pieces are kept apart."""
        cdef const Footprint* form = self.footprint(option)
        cdef int i, width = self.grid.layout.width, words = self.grid.layout.words
        cdef word body[MAX_WORDS]
        memset(body, 0, words * sizeof(word))
        for i in range(form.size):
            put(body, option.anchor + form.cells[i].y * width + form.cells[i].x)
        grow(&self.grid.layout, body, self.grid.layout.inside, self.diagonal, out)
        combine_words(out, c"-", body, words, out)

    cdef int needs(self, const Option* option, int* bits) noexcept:
        """Write the bits of state that must be clear for an option, and give their number."""
        if option.kind == BLANK:
            return 0
        cdef const PieceStock* kind = &self.kinds[option.kind]
        cdef const Footprint* form = self.footprint(option)
        cdef int i, count = 0
        for i in range(form.size):
            bits[count] = cell_of(self.number, self.grid.layout.width, form, option.anchor, i)
            count += bits[count] != IGNORED
        bits[count] = kind.spent_bit
        return count + (kind.spent_bit >= 0)

    cdef list choose_probes(self, const OptionGroup* group, int cell):
        """The first bit of each chunk of state that a group depends on, in rising order."""
        cdef int bits[MAX_NEEDS]
        cdef int member, i
        if self.small:
            # The same number for every group, so that the search's loops are predictable.
            return [cell + 1 + i * CHUNK for i in range(self.cell_probes)] + [
                64 + i * CHUNK for i in range(self.stock_probes)
            ]
        chunks = set()
        for member in range(popcount(group.members)):
            for i in range(self.needs(&self.options[group.option + member], bits)):
                chunks.add(bits[i] // CHUNK * CHUNK)
        return sorted(chunks)

    cdef int find_gaps(self) except -1:
        """Prepare to see, with a few shifts, that a state has walled in a cell."""
        cdef const Extent* grid = &self.grid.layout
        cdef word lower[64]  # by distance
        cdef int i, x, y, way, cell, other, best
        memset(lower, 0, sizeof(lower))
        for i in range(grid.width * grid.height):
            cell, x, y = self.number[i], i % grid.width + grid.left, i // grid.width + grid.top
            for way in range(0 if cell == IGNORED else 3 if grid.hex else 2):
                other = bit_at(grid, x + 1 - way, y + (way > 0))
                if other >= 0 and self.number[other] != IGNORED:
                    other = self.number[other]
                    put(&lower[max(cell, other) - min(cell, other)], min(cell, other))
        for i in range(GAPS):
            best = 0
            for other in range(64):
                if popcount(lower[other]) > popcount(lower[best]):
                    best = other
            self.gaps[i] = Gap(lower[best], best)
            lower[best] = 0
        # Judged by the options themselves, so it holds for any shape and any gap left out.
        for cell in range(self.required):
            put(&self.sociable, cell)
        for i in range(self.option_count):
            self.sociable &= ~self.options[i].cells | beside(self.gaps, self.options[i].cells)
        return 0

    cdef int tabulate(self, int options) except -1:
        cdef int cell, size, option = 0, groups = 0
        cdef word reach
        # Every cell gets a group, even an empty one.
        self.first_group = <int*>zeroed(self.cells + 1, sizeof(int))
        self.groups = <OptionGroup*>zeroed(self.cells + options // 64, sizeof(OptionGroup))
        for cell in range(self.cells):
            self.groups[groups].option, size = option, 0
            while option < options and self.options[option].first == cell:
                if size == 64:
                    groups += 1
                    self.groups[groups].option, size = option, 0
                put(&self.groups[groups].members, size)
                reach = self.options[option].cells >> cell >> 1 if self.small else 0
                while self.cell_probes * CHUNK < 64 and reach >> (self.cell_probes * CHUNK):
                    self.cell_probes += STRIDE
                size += 1
                option += 1
            groups += 1
            self.first_group[cell + 1] = groups

        cdef int i
        cdef list probes = []
        for cell in range(self.cells):
            PyErr_CheckSignals()
            for i in range(self.first_group[cell], self.first_group[cell + 1]):
                self.groups[i].probe = len(probes)
                probes += self.choose_probes(&self.groups[i], cell)
                self.groups[i].probes = len(probes) - self.groups[i].probe
            if len(probes) > MAX_PROBES:
                raise GridError("the tiling is too large: its tables would pass 128 MB")
        self.probe_bits = <int*>zeroed(len(probes), sizeof(int))
        self.allowed = <word*>zeroed(len(probes) * ENTRIES, sizeof(word))
        for i in range(len(probes)):
            self.probe_bits[i] = probes[i]
        for i in range(groups):
            self.fill_tables(&self.groups[i])
        return 0

    cdef void fill_tables(self, const OptionGroup* group) noexcept:
        cdef int bits[MAX_NEEDS]
        cdef const int* starts = self.probe_bits + group.probe
        cdef word* tables = self.allowed + group.probe * ENTRIES
        cdef word* table
        cdef const Option* option
        cdef int member, i, probe, value
        # First the members that each single bit blocks; then every combination of bits.
        for member in range(popcount(group.members)):
            option = &self.options[group.option + member]
            for i in range(self.needs(option, bits)):
                if bits[i] == option.first:
                    continue
                # From the end, since a small problem's cell probes may run on past bit 63.
                probe = group.probes - 1
                while not 0 <= bits[i] - starts[probe] < CHUNK:
                    probe -= 1
                put(&tables[probe * ENTRIES + (1 << (bits[i] - starts[probe]))], member)
        for probe in range(group.probes):
            table = tables + probe * ENTRIES
            for value in range(1, ENTRIES):
                table[value] = table[value & (value - 1)] | table[1 << lowest(value)]
            for value in range(ENTRIES):
                table[value] = ~table[value]

    def in_order(self, cells):
        return sorted(cells, key=lambda xy: self.number[bit_at(&self.grid.layout, xy[0], xy[1])])

    def placing(self, int kind):
        return [self.described(i) for i in range(self.option_count) if self.options[i].kind == kind]

    def covering(self, int x, int y):
        cdef int bits[MAX_NEEDS]
        cdef int i, j, cell = self.number[bit_at(&self.grid.layout, x, y)]
        found = []
        for i in range(self.option_count):
            for j in range(self.needs(&self.options[i], bits)):
                if bits[j] == cell:
                    found.append(self.described(i))
        return found

    cdef tuple described(self, int option):
        cdef int kind = self.options[option].kind
        return option, kind, self.placement(&self.options[option], self.shapes[kind]).cells

    cdef int option_over(self, int kind, list cells) except -1:
        """The option that lays a kind on just these cells."""
        cdef int bits[MAX_NEEDS]
        cdef word wanted[MAX_WORDS]
        cdef int i, cell, option, first = self.cells
        memset(wanted, 0, self.cell_words * sizeof(word))
        for x, y in cells:
            cell = self.number[bit_at(&self.grid.layout, x, y)]
            put(wanted, cell)
            first = min(first, cell)
        for option in range(self.groups[self.first_group[first]].option, self.option_count):
            if self.options[option].kind == kind:
                self.needs(&self.options[option], bits)
                for i in range(len(cells)):
                    if not has(wanted, bits[i]):
                        break
                else:
                    return option
        raise GridError(f"no piece of the tiling covers just {cells}")

    cdef object placement(self, const Option* option, shape):
        """An option as a placement of a shape that equals its kind's."""
        cdef AnyShape own = self.shapes[option.kind], wanted = shape
        cdef int orientation = option.orientation
        if wanted is not own:  # each numbers the orientations from its own picture
            orientation = wanted.orientations.index(own.orientations[orientation])
        return new_placement(wanted, wanted.forms, self.grid, option.anchor, orientation)

    cdef tuple arranged(self, const int* options, int count):
        """A tiling, in the order in which the pieces were given."""
        cdef int first[MAX_KINDS]
        cdef int following[MAX_WORDS * 64]  # the next of the same kind
        cdef int i, kind, most
        for kind in range(self.kind_count):
            first[kind] = -1
        for i in reversed(range(count)):
            kind = self.options[options[i]].kind
            following[i], first[kind] = first[kind], i
        cdef list tiling = []
        for kind, most, shape in self.order:
            while most and first[kind] >= 0:
                tiling.append(self.placement(&self.options[options[first[kind]]], shape))
                first[kind] = following[first[kind]]
                most -= 1
        return tuple(tiling)
