# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True, nonecheck=False
"""Depth-first search of a Cover, always filling the lowest empty cell.

It keeps its own stack, so it can stop after any step: to hand over a tiling, to let Ctrl-C in, or
to give up. Different moves often leave the same state, so it remembers what states were worth.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_RawCalloc, PyMem_RawFree, PyMem_RawMalloc
from libc.stdint cimport UINT64_MAX
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from .._bits cimport (
    MAX_WORDS, ManyWords, OneWord, Size, has, lowest, mix, next_bit, popcount, put, word,
)
from .._placements cimport Footprint
from ._cover cimport (
    BLANK, CHUNK, ENTRIES, IGNORED, STRIDE, Cover, Option, OptionGroup, PieceStock, beside, cell_of,
)
from ._diagram cimport DEAD_END, GOAL, Diagram

from boardcore.errors import GridError

from .._input import WorkLimitExceeded

cdef enum:
    # A short search never pays for a memo. Later slices last some milliseconds.
    FIRST_SLICE = 1 << 10
    LONGEST_SLICE = 1 << 18
    SMALLEST_MEMO = 1 << 10
    MEMO_WORDS = 1 << 21  # 16 MB
    CACHED_ENTRIES = 1 << 14
    # Cheaper states are quicker to search again than to store.
    WORTH_KEEPING = 8

TOO_MANY = "there are too many tilings to count: 2**64 or more"

cdef enum Halt:
    PAUSED
    FOUND
    FINISHED
    OVERFLOW
    FAILED

cdef struct Fork:
    word open  # the members of the group that are still to try
    word tilings  # or in a recording, the links that it has so far
    word began  # the step at which it was entered
    const Option* option  # the one being tried
    int group
    int cell

# All that a one-word count asks about a cell, in one place.
cdef struct CellProbe:
    const word* table  # of its first group
    word members
    word doubt  # not 0 if there may be a tiling though that group has no open option
    word needs  # the bit of the counters that must be set by now


@cython.final
@cython.internal
cdef class Tiler:
    cdef Cover cover
    cdef bint listing
    cdef Diagram diagram  # None unless it is recording
    cdef word steps, until, limit
    cdef Halt stop
    cdef object error  # why it FAILED
    cdef int depth
    cdef int owed  # the area of the pieces that must still be placed
    cdef int slack  # the empty cells beyond that
    cdef word* state
    cdef Fork* frames
    # If pieces are kept apart, the empty cells around each are filled along with it.
    cdef short* moats  # those cells, piece after piece, each run followed by its length
    cdef int moats_end
    cdef word* memo  # entries of a state and its number of tilings
    cdef size_t memo_size
    cdef word hits  # in the memo, by a one-word search
    # What a shortcut leaves of the problem.
    cdef word* members  # by group
    cdef unsigned char* weights  # by option
    cdef int deadline  # the last cell from which the needed piece can be laid
    cdef int needed_bit  # the bit of state that says it has been
    # Its share of a count on several threads: see _threads.py.
    cdef int fork, thread, threads
    cdef object report
    cdef CellProbe sites[65]

    def __cinit__(self, Cover cover not None, word limit, bint listing, shortcut=None, share=None):
        if share is not None:
            self.fork, self.thread, self.threads, self.report = share
        self.cover, self.limit, self.listing = cover, limit, listing
        self.owed, self.slack = cover.owed, cover.cells - cover.owed
        self.state = <word*>PyMem_Calloc(cover.state_words, sizeof(word))
        self.frames = <Fork*>PyMem_Calloc(cover.cells + 1, sizeof(Fork))
        self.moats = <short*>PyMem_Calloc(2 * cover.cells + 1, sizeof(short))
        if not self.state or not self.frames or not self.moats:
            raise MemoryError
        memcpy(self.state, cover.start, cover.state_words * sizeof(word))
        self.take(shortcut)
        if cover.cells and self.slack >= 0:
            if cover.small:
                self.frames.open = open_options(<OneWord>1, self, self.state, 0, 0)
            else:
                self.frames.open = open_options(<ManyWords>0, self, self.state, 0, 0)

    def __dealloc__(self):
        PyMem_Free(self.state)
        PyMem_Free(self.frames)
        PyMem_Free(self.moats)
        PyMem_Free(self.memo)
        PyMem_Free(self.members)
        PyMem_Free(self.weights)

    cdef int take(self, shortcut) except -1:
        cdef Cover cover = self.cover
        cdef int i, member, option, groups = cover.first_group[cover.cells]
        self.members = <word*>PyMem_Calloc(groups + 1, sizeof(word))
        if not self.members:
            raise MemoryError
        for i in range(groups):
            self.members[i] = cover.groups[i].members
        self.deadline = cover.cells
        if shortcut is None:
            return 0
        self.weights = <unsigned char*>PyMem_Calloc(cover.option_count + 1, 1)
        if not self.weights:
            raise MemoryError
        memset(self.weights, 1, cover.option_count)
        orbits, needed = shortcut.orbits, shortcut.needed
        for option in orbits:
            self.weights[option] = len(orbits[option])
        for i in range(groups):
            for member in range(popcount(cover.groups[i].members)):
                if not self.weights[cover.groups[i].option + member]:
                    self.members[i] ^= (<word>1) << member
        if needed is not None:
            self.needed_bit, self.deadline = cover.kinds[<int>needed].spent_bit, 0
            for option in orbits:
                if self.weights[option]:
                    self.deadline = max(self.deadline, cover.options[option].first)
        return 0

    cdef void grow_memo(self) noexcept:
        """Keep the memo in proportion to the work done. It is only a cache, so it may be lost."""
        cdef size_t size = max(self.memo_size * 4, <size_t>SMALLEST_MEMO)
        if self.steps < size or size * (self.cover.state_words + 1) > MEMO_WORDS:
            return
        # A memo that outgrows the processor's cache halves the speed of a one-word search, so it
        # has to earn that. Waiting costs some steps, which a count with a limit may not have, nor a
        # listing that has no shortcut.
        cdef bint can_wait = self.weights != NULL if self.listing else self.limit == UINT64_MAX
        if self.cover.small and can_wait:
            if size > CACHED_ENTRIES and self.hits < self.steps // 32 and self.steps < 64 * size:
                return
        self.replace_memo(size)

    cdef void replace_memo(self, size_t size) noexcept:
        cdef word* memo = <word*>PyMem_Calloc(size * (self.cover.state_words + 1), sizeof(word))
        if memo:
            PyMem_Free(self.memo)
            self.memo, self.memo_size = memo, size

    cdef int report_steps(self) except -1:
        if self.report is not None:
            self.report(self.thread, self.steps)
        return 0

    cdef int next_slice(self) except -1:
        PyErr_CheckSignals()
        self.report_steps()
        self.grow_memo()
        cdef word length = min(max(self.steps, <word>FIRST_SLICE), <word>LONGEST_SLICE)
        self.until = min(self.steps + length, self.limit)
        return 0

    cdef object too_long(self):
        return WorkLimitExceeded(f"the search for tilings passed its limit of {self.limit} steps")

    cdef void catch_breath(self) noexcept with gil:
        """Between the slices of a recursive search, which cannot raise."""
        try:
            if self.steps > self.limit:
                raise self.too_long()
            self.next_slice()
        except BaseException as error:
            self.stop, self.error = FAILED, error

    cdef Halt run(self) except FAILED:
        """Search on. It is PAUSED only at the limit."""
        cdef Halt stop
        while True:
            self.next_slice()
            with nogil:
                if self.cover.small:
                    stop = walk(<OneWord>1, self, self.until)
                else:
                    stop = walk(<ManyWords>0, self, self.until)
            if stop != PAUSED or self.steps == self.limit:
                return stop

    cdef bint resume(self) except -1:
        """Search on, and say whether it stopped at a tiling rather than the end."""
        cdef Halt stop = self.run()
        if stop == PAUSED:
            raise self.too_long()
        if stop == OVERFLOW:
            raise GridError(TOO_MANY)
        return stop == FOUND

    cdef object count(self):
        cdef word total
        if not self.cover.small:
            self.resume()
            return self.frames.tilings
        self.next_slice()
        with nogil:
            total = count_one_word(self)
        if self.stop == FAILED:
            raise self.error
        if self.stop == OVERFLOW:
            raise GridError(TOO_MANY)
        return total

    cdef int laid(self, int* options) noexcept:
        """Write the options of the tiling just found, in rising order, and give their number."""
        cdef int i, count = 0
        for i in range(self.depth + 1):
            if self.frames[i].option.kind != BLANK:
                options[count] = self.frames[i].option - self.cover.options
                count += 1
        return count

    cdef tuple tiling(self):
        cdef int options[MAX_WORDS * 64]
        cdef int count = self.laid(options)
        return self.cover.arranged(options, count)


include "_walk.pxi"
include "_one_word.pxi"
include "_ledgers.pxi"
include "_recording.pxi"
include "_images.pxi"


cdef word read_limit(limit) except? 0:
    return UINT64_MAX if limit is None else min(limit, UINT64_MAX)


def count_tilings(Cover cover not None, limit, shortcut=None, share=None):
    if not (cover.required or cover.owed):
        return 1
    cdef Tiler search = Tiler(cover, read_limit(limit), False, shortcut, share)
    total = search.count()
    search.report_steps()
    return total
