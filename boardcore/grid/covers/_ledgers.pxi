# Counting by the cells that are left, for every supply of pieces at once. Part of _search.pyx.
#
# A search meets the same empty cells again and again, each time with other pieces in hand, and each
# time works out afresh what fits. Here each set of empty cells is visited once, and gets a
# *ledger*: for every choice of pieces that can tile it, the number of ways. That is the sum, over
# the options at its lowest cell, of the ledger of what the option leaves, with the option's piece
# added to each line that still has one to spare. Most sets have no tiling by any pieces, and so an
# empty ledger. The count is read from the ledger of the whole region.
#
# A choice of pieces is written as the search's word of counters, and is an index into an array of
# sums. So this suits a small cover with few counters and no optional cell. Ledgers cannot be
# forgotten as a memo can, so it gives up when they outgrow their room, and the search takes over.

cdef enum:
    CHOICE_BITS = 20  # a line is one word: the number of ways, above a choice of pieces
    CHOICE_MASK = (1 << CHOICE_BITS) - 1
    MOST_LINES = 1 << 22  # 32 MB
    FIRST_SLOTS = 1 << 12
    MOST_SLOTS = 1 << 20  # 16 MB
    WORK_BETWEEN_SIGNALS = 1 << 22

cdef struct Ledger:
    word filled  # the cells that are not empty. It is 0 in an unused slot.
    int start  # among the lines
    int length

# An option, and the ledger of what it leaves.
cdef struct Posting:
    const Option* option
    int start
    int length


@cython.final
@cython.internal
cdef class Ledgers:
    cdef Tiler search  # which looks for Ctrl-C, and holds the error
    cdef word whole
    cdef Ledger* slots
    cdef size_t slot_count, used
    cdef word* lines
    cdef int line_count
    cdef word* sums  # by choice; zeros between one ledger and the next
    cdef Posting* postings  # a stack: no option is on it twice
    cdef size_t work
    cdef bint given_up

    def __cinit__(self, Tiler search not None, int choice_bits):
        self.search, self.slot_count = search, FIRST_SLOTS
        self.whole = ~(<word>0) >> (64 - search.cover.cells)
        self.slots = <Ledger*>PyMem_RawCalloc(FIRST_SLOTS, sizeof(Ledger))
        # Pages that are never written cost nothing.
        self.lines = <word*>PyMem_RawMalloc(MOST_LINES * sizeof(word))
        # Adding a piece of which none is left may carry into one more bit.
        self.sums = <word*>PyMem_RawCalloc(2 << choice_bits, sizeof(word))
        self.postings = <Posting*>PyMem_RawCalloc(search.cover.option_count + 1, sizeof(Posting))
        self.given_up = not (self.slots and self.lines and self.sums and self.postings)

    def __dealloc__(self):
        PyMem_RawFree(self.slots)
        PyMem_RawFree(self.lines)
        PyMem_RawFree(self.sums)
        PyMem_RawFree(self.postings)

    cdef inline Ledger* slot_for(self, word filled) noexcept nogil:
        cdef size_t i = (mix(&filled, 1, 0) * 0x9E3779B97F4A7C15ULL >> 40) & (self.slot_count - 1)
        while self.slots[i].filled and self.slots[i].filled != filled:
            i = (i + 1) & (self.slot_count - 1)
        return self.slots + i

    cdef void keep(self, Ledger ledger) noexcept nogil:
        self.slot_for(ledger.filled)[0] = ledger
        self.used += 1
        if 2 * self.used < self.slot_count:
            return
        cdef Ledger* old = self.slots
        cdef Ledger* larger = NULL
        cdef size_t i, count = self.slot_count
        if count < MOST_SLOTS:
            larger = <Ledger*>PyMem_RawCalloc(4 * count, sizeof(Ledger))
        if not larger:
            self.given_up = True
            return
        self.slots, self.slot_count = larger, 4 * count
        for i in range(count):
            if old[i].filled:
                self.slot_for(old[i].filled)[0] = old[i]
        PyMem_RawFree(old)

    cdef Ledger ledger_of(self, word filled, Posting* postings) noexcept nogil:
        """Work out a ledger that is not yet known."""
        cdef const int* first_group = self.search.cover.first_group
        cdef const OptionGroup* group
        cdef const Option* option
        cdef Posting* end = postings
        cdef Ledger rest
        cdef word open, after
        cdef int i, cell = lowest(~filled)
        for i in range(first_group[cell], first_group[cell + 1]):
            group = self.search.cover.groups + i
            open = group.members & probed(
                self.search.cover.allowed + group.probe * ENTRIES, filled >> cell >> 1,
                self.search.cover.cell_probes,
            )
            self.work += popcount(open)
            while open:
                option = self.search.cover.options + group.option + lowest(open)
                open &= open - 1
                after = filled | option.cells
                if walls_in(self.search, after):
                    continue
                rest = self.slot_for(after)[0]
                if not rest.filled:
                    rest = self.ledger_of(after, end)
                    if not self.given_up:
                        self.keep(rest)
                    if self.given_up:
                        return rest
                end[0] = Posting(option, rest.start, rest.length)
                end += rest.length > 0
        rest = Ledger(filled, self.line_count, self.sum_up(postings, end))
        if self.work > WORK_BETWEEN_SIGNALS:
            self.work = 0
            self.search.catch_breath()
            self.given_up |= self.search.stop == FAILED
        return rest

    cdef int sum_up(self, const Posting* posting, const Posting* end) noexcept nogil:
        """Write the lines of a new ledger, and give their number."""
        cdef word* sums = self.sums
        cdef word* first = self.lines + self.line_count
        cdef word* last = first
        cdef word* new
        cdef word line, choice, ways, tick, spent, every = 0
        cdef int spent_bit
        while posting != end:
            if last - self.lines + posting.length >= MOST_LINES:
                self.given_up = True
                return 0
            spent_bit = self.search.cover.kinds[posting.option.kind].spent_bit
            spent = (<word>1) << (spent_bit & 63) if spent_bit >= 0 else 0
            tick = posting.option.tick
            # No branch depends on a line: one that lacks the piece adds nothing.
            for line in self.lines[posting.start:posting.start + posting.length]:
                choice = (line & CHOICE_MASK) + tick
                ways = line >> CHOICE_BITS & (0 - <word>(line & spent == 0))
                last[0] = choice
                last += (sums[choice] == 0) & (ways != 0)
                sums[choice] += ways
            self.work += posting.length
            posting += 1
        new = first
        while new != last:
            ways, sums[new[0]] = sums[new[0]], 0
            new[0] |= ways << CHOICE_BITS
            every |= ways
            new += 1
        # Ways that fit in a line cannot overflow a sum, as no cell has 2**20 options.
        self.given_up |= every >> (64 - CHOICE_BITS) != 0
        self.line_count += last - first
        return last - first

    cdef object count(self):
        """None if it gives up."""
        cdef Cover cover = self.search.cover
        cdef Ledger ledger
        cdef word line, owed = 0, total = 0
        cdef int kind
        if self.given_up:
            return None
        self.lines[0], self.line_count = 1 << CHOICE_BITS | cover.start[1], 1
        with nogil:
            self.keep(Ledger(self.whole, 0, 1))
            ledger = self.ledger_of(0, self.postings)
        if self.search.stop == FAILED:
            raise self.search.error
        if self.given_up:
            return None
        for kind in range(cover.kind_count):
            if cover.kinds[kind].exact:
                put(&owed, cover.kinds[kind].spent_bit & 63)
        for line in self.lines[ledger.start:ledger.start + ledger.length]:
            if line & owed == owed:
                total += line >> CHOICE_BITS
        return total


def count_by_ledgers(Cover cover not None):
    cdef int kind, bits = 0
    if not cover.small or not 0 < cover.required == cover.cells:
        return None
    for kind in range(cover.kind_count):
        bits = max(bits, cover.kinds[kind].spent_bit - 63)
    # With no counters, the search's memo does the same.
    if not 0 < bits <= CHOICE_BITS:
        return None
    cdef Ledgers ledgers = Ledgers(Tiler(cover, UINT64_MAX, False), bits)
    return ledgers.count()
