# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True, nonecheck=False
"""A recorded search, whose paths are numbered so that one can be drawn. See _sampling.py."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawFree, PyMem_RawMalloc, PyMem_RawRealloc
from libc.stdint cimport UINT64_MAX
from libc.string cimport memcpy, memset

from .._bits cimport MAX_WORDS, has, put
from .._placements cimport Footprint
from ._cover cimport BLANK, Option

from boardcore.errors import GridError

from .._input import WorkLimitExceeded

cdef enum:
    MAX_LINKS = 1 << 23  # 96 MB
    MAX_LIMBS = 1 << 25  # 128 MB, over all nodes
    STEPS_BETWEEN_SIGNALS = 1 << 16

cdef str TOO_LARGE = "the tiling is too large to draw from: its tables would pass 256 MB"


# Whole numbers of any size, as `limbs` digits of 32 bits.

cdef inline bint add_multiple(limb* total, const limb* term, limb times, int limbs) noexcept nogil:
    """Say whether the sum fits."""
    cdef word carry = 0
    cdef int i
    for i in range(limbs):
        carry += total[i] + <word>term[i] * times
        total[i] = <limb>carry
        carry >>= 32
    return carry == 0


cdef inline bint take_multiple(
    const limb* number, const limb* term, limb times, int limbs, limb* rest
) noexcept nogil:
    """Write what is left of the number, and say whether it was large enough."""
    cdef word owed = 0
    cdef int i
    for i in range(limbs):
        owed += <word>term[i] * times
        rest[i] = number[i] - <limb>owed
        owed = (owed >> 32) + (number[i] < <limb>owed)
    return owed == 0


cdef inline limb divide(limb* number, limb divisor, int limbs) noexcept nogil:
    """Give the remainder."""
    cdef word rest = 0
    cdef int i
    for i in reversed(range(limbs)):
        rest = rest << 32 | number[i]
        number[i] = <limb>(rest // divisor)
        rest %= divisor
    return <limb>rest


cdef inline word up_to_highest_bit(word bits) noexcept nogil:
    cdef int i
    for i in range(5):
        bits |= bits >> (1 << i)
    return bits


cdef bint append(DiagramLinks* links, const DiagramLink* added, size_t count) noexcept nogil:
    cdef size_t room = max(links.room, <size_t>256)
    cdef void* items
    if links.size + count > links.room:
        while room < links.size + count:
            room *= 2
        if room > MAX_LINKS:
            return False
        items = PyMem_RawRealloc(links.items, room * sizeof(DiagramLink))
        if not items:
            return False
        links.items, links.room = <DiagramLink*>items, room
    memcpy(links.items + links.size, added, count * sizeof(DiagramLink))
    links.size += count
    return True


@cython.final
@cython.no_gc
cdef class Diagram:
    """A node is added after all that it leads to. Nothing changes once it is finished."""

    def __cinit__(self, Cover cover not None):
        self.cover, self.nodes, self.node_room = cover, GOAL + 1, 256
        self.ends = <int*>PyMem_RawMalloc(self.node_room * sizeof(int))
        if not self.ends:
            raise MemoryError
        self.ends[DEAD_END] = self.ends[GOAL] = 0

    def __dealloc__(self):
        PyMem_RawFree(self.links.items)
        PyMem_RawFree(self.pending.items)
        PyMem_RawFree(self.ends)
        PyMem_RawFree(self.paths)

    cdef void add_link(self, int option, int child, uint32_t times) noexcept nogil:
        cdef DiagramLink link = DiagramLink(option, child, times)
        self.full |= not append(&self.pending, &link, 1)

    cdef int add_node(self, size_t links) noexcept nogil:
        """The node that has the last so many links that were added."""
        cdef void* ends
        if self.full or not links:
            return DEAD_END
        if self.nodes == self.node_room:
            ends = PyMem_RawRealloc(self.ends, 2 * self.node_room * sizeof(int))
            if not ends:
                self.full = True
                return DEAD_END
            self.ends, self.node_room = <int*>ends, 2 * self.node_room
        self.pending.size -= links
        self.full |= not append(&self.links, self.pending.items + self.pending.size, links)
        self.ends[self.nodes] = self.links.size
        self.nodes += 1
        return self.nodes - 1

    cdef int finish(self, int root) except -1:
        cdef bint counted = False
        PyMem_RawFree(self.pending.items)
        self.pending, self.limbs = DiagramLinks(NULL, 0, 0), 1
        while not counted:
            PyErr_CheckSignals()
            self.limbs *= 2
            if self.full or self.nodes * self.limbs > MAX_LIMBS:
                raise GridError(TOO_LARGE)
            PyMem_RawFree(self.paths)
            self.paths = <limb*>PyMem_RawMalloc(self.nodes * self.limbs * sizeof(limb))
            if not self.paths:
                raise MemoryError
            with nogil:
                counted = self.count_paths()
        self.root = root
        return 0

    cdef bint count_paths(self) noexcept nogil:
        """Say whether there were enough limbs."""
        cdef int node, i, limbs = self.limbs
        cdef const DiagramLink* link
        memset(self.paths, 0, self.nodes * limbs * sizeof(limb))
        self.paths[GOAL * limbs] = 1
        for node in range(GOAL + 1, <int>self.nodes):
            for i in range(self.ends[node - 1], self.ends[node]):
                link = self.links.items + i
                if not add_multiple(
                    self.paths + node * limbs, self.paths + link.child * limbs, link.times, limbs
                ):
                    return False
        return True

    def __bool__(self):
        return self.root != DEAD_END

    def draw(self, word seed, word more_seed, limit):
        cdef Proposer proposer = Proposer(self, seed, more_seed)
        # The first proposal is free: it is all that an exact diagram needs.
        if not proposer.run(UINT64_MAX if limit is None else min(max(limit, 1), UINT64_MAX)):
            raise WorkLimitExceeded(f"the search for tilings passed its limit of {limit} steps")
        proposer.shuffle()
        return self.cover.arranged(proposer.chosen, proposer.pieces)

    def successes(self, word seed, steps, int enough):
        cdef Proposer proposer = Proposer(self, seed, 0)
        cdef int found = 0
        while found < enough and proposer.run(min(steps, UINT64_MAX)):
            found += 1
        return found


@cython.final
@cython.no_gc
@cython.internal
cdef class Proposer:
    """One caller's draws from a diagram, which other threads may be using too."""

    cdef Diagram diagram
    cdef word state[4]  # of xoshiro256**
    cdef word steps
    cdef limb* numbers  # room for two
    cdef int* chosen  # the options of the last proposal
    cdef int pieces

    def __cinit__(self, Diagram diagram not None, word seed, word more_seed):
        if diagram.root == DEAD_END:
            raise GridError("there is no tiling to draw")
        self.diagram = diagram
        self.numbers = <limb*>PyMem_RawMalloc(2 * diagram.limbs * sizeof(limb))
        self.chosen = <int*>PyMem_RawMalloc((diagram.cover.area + 1) * sizeof(int))
        if not self.numbers or not self.chosen:
            raise MemoryError
        cdef word x = 0
        cdef int i
        for i in range(8):  # SplitMix64, twice round, so that each word depends on both seeds
            x += 0x9E3779B97F4A7C15ULL + (more_seed if i & 1 else seed)
            x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL
            x = (x ^ x >> 27) * 0x94D049BB133111EBULL
            x ^= x >> 31
            self.state[i & 3] = x

    def __dealloc__(self):
        PyMem_RawFree(self.numbers)
        PyMem_RawFree(self.chosen)

    cdef inline limb random_bits(self) noexcept nogil:
        cdef word* s = self.state
        cdef word result = s[1] * 5, shifted = s[1] << 17
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = s[3] << 45 | s[3] >> 19
        return <limb>((result << 7 | result >> 57) * 9 >> 32)

    cdef void random_below(self, const limb* bound, int limbs, limb* out) noexcept nogil:
        """Draw as many bits as the bound has, until they are less than it."""
        cdef int i, top = limbs - 1
        while not bound[top]:
            out[top] = 0
            top -= 1
        cdef limb mask = <limb>up_to_highest_bit(bound[top])
        while True:
            for i in range(top + 1):
                out[i] = self.random_bits()
            out[top] &= mask
            i = top
            while i and out[i] == bound[i]:
                i -= 1
            if out[i] < bound[i]:
                return

    cdef bint run(self, word limit) except -1:
        """Make proposals until one succeeds, but begin none past the limit."""
        cdef bint found = False
        cdef word until
        while not found and self.steps < limit:
            PyErr_CheckSignals()
            until = min(self.steps + STEPS_BETWEEN_SIGNALS, limit)
            with nogil:
                while not found and self.steps < until:
                    found = self.propose()
        return found

    cdef bint propose(self) noexcept nogil:
        """Follow the path that has a random number, until it ends or two of its pieces clash."""
        cdef int option, node = self.diagram.root, limbs = self.diagram.limbs
        cdef const limb* paths = self.diagram.paths
        cdef limb* number = self.numbers
        cdef limb* rest = self.numbers + limbs
        cdef const DiagramLink* link
        cdef word barred[MAX_WORDS]
        memset(barred, 0, self.diagram.cover.grid.layout.words * sizeof(word))
        self.random_below(paths + node * limbs, limbs, number)
        self.pieces = 0
        while node != GOAL:
            self.steps += 1
            link = self.diagram.links.items + self.diagram.ends[node - 1]
            while take_multiple(number, paths + link.child * limbs, link.times, limbs, rest):
                number, rest = rest, number
                link += 1
            node, option = link.child, link.option
            if link.times > 1 and option >= self.diagram.cover.first_loose:
                option += divide(number, link.times, limbs)
            elif link.times > 1:
                divide(number, link.times, limbs)  # which only names the piece
            if self.diagram.cover.options[option].kind != BLANK:
                if not self.lay(self.diagram.cover.options + option, barred):
                    return False
                self.chosen[self.pieces] = option
                self.pieces += 1
        return True

    cdef inline bint lay(self, const Option* option, word* barred) noexcept nogil:
        """Say whether a piece is clear of the barred cells, and bar what it rules out."""
        cdef const Footprint* form = self.diagram.cover.footprint(option)
        cdef int i, bit, width = self.diagram.cover.grid.layout.width
        cdef word around[MAX_WORDS]
        for i in range(form.size):
            bit = option.anchor + form.cells[i].y * width + form.cells[i].x
            if has(barred, bit):
                return False
            put(barred, bit)
        if self.diagram.cover.apart:
            self.diagram.cover.surround(option, around)
            for i in range(self.diagram.cover.grid.layout.words):
                barred[i] |= around[i]
        return True

    cdef void shuffle(self) noexcept:
        cdef limb count, i
        for count in range(self.pieces, 1, -1):
            self.random_below(&count, 1, &i)
            self.chosen[i], self.chosen[count - 1] = self.chosen[count - 1], self.chosen[i]
