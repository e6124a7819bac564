# cython: auto_pickle=False, binding=False, cdivision=True, embedsignature=True, nonecheck=False
"""Depth-first search of a Cover, always filling the lowest empty cell.

It keeps its own stack, so it can stop after any step: to hand over a tiling, to let Ctrl-C in, or
to give up. Different moves often leave the same state, so it remembers what states were worth.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport UINT64_MAX
from libc.string cimport memcpy, memset

from .._bits cimport ManyWords, OneWord, Size, lowest, mix, popcount, word
from ._cover cimport BLANK, CHUNK, ENTRIES, STRIDE, Cover, Group, Kind, Option, cell_of
from .._placements cimport Form

from boardcore.errors import GridError

from .._input import WorkLimitExceeded

cdef enum:
    # A short search never pays for a memo. Later slices last some milliseconds.
    FIRST_SLICE = 1 << 10
    LONGEST_SLICE = 1 << 18
    MEMO_WORDS = 1 << 21  # 16 MB
    CACHED_ENTRIES = 1 << 14
    # Cheaper states are quicker to search again than to store.
    WORTH_KEEPING = 8

cdef str TOO_MANY = "there are too many tilings to count: 2**64 or more"

cdef enum Stop:
    PAUSED
    FOUND
    FINISHED
    OVERFLOW
    FAILED

cdef struct Frame:
    word open  # the members of the group that are still to try
    word tilings
    word began  # the step at which it was entered
    const Option* option  # the one being tried
    int group
    int cell

# All that a one-word count asks about a cell, in one place.
cdef struct Site:
    const word* table  # of its first group
    word members
    word doubt  # not 0 if there may be a tiling though that group has no open option
    word needs  # the bit of the counters that must be set by now


@cython.final
@cython.internal
cdef class Tiler:
    cdef Cover cover
    cdef bint listing
    cdef word steps, until, limit
    cdef Stop stop
    cdef object error  # why it FAILED
    cdef int depth
    cdef int owed  # the area of the pieces that must still be placed
    cdef int slack  # the empty cells beyond that
    cdef word* state
    cdef Frame* frames
    cdef word* memo  # entries of a state and its number of tilings
    cdef size_t memo_size
    cdef word hits  # in the memo, by a one-word count
    # What a shortcut leaves of the problem.
    cdef word* members  # by group
    cdef unsigned char* weights  # by option
    cdef int deadline  # the last cell from which the needed piece can be laid
    cdef int needed_bit  # the bit of state that says it has been
    cdef Site sites[65]

    def __cinit__(self, Cover cover not None, word limit, bint listing, shortcut=None):
        self.cover, self.limit, self.listing = cover, limit, listing
        self.owed, self.slack = cover.owed, cover.cells - cover.owed
        self.state = <word*>PyMem_Calloc(cover.state_words, sizeof(word))
        self.frames = <Frame*>PyMem_Calloc(cover.cells + 1, sizeof(Frame))
        if not self.state or not self.frames:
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
        weights, needed = shortcut
        for option in weights:
            self.weights[option] = weights[option]
        for i in range(groups):
            for member in range(popcount(cover.groups[i].members)):
                if not self.weights[cover.groups[i].option + member]:
                    self.members[i] ^= (<word>1) << member
        if needed is not None:
            self.needed_bit, self.deadline = cover.kinds[<int>needed].spent_bit, 0
            for option in weights:
                if self.weights[option]:
                    self.deadline = max(self.deadline, cover.options[option].first)
        return 0

    cdef void grow_memo(self) noexcept:
        """Keep the memo in proportion to the work done. It is only a cache, so it may be lost."""
        cdef size_t entry = self.cover.state_words + 1, size = max(self.memo_size * 4, <size_t>1024)
        if self.steps < size or size * entry > MEMO_WORDS:
            return
        # A memo that outgrows the processor's cache halves the speed of a one-word count, so it has
        # to earn that. Waiting costs some steps, which a search with a limit may not have.
        if self.cover.small and not self.listing and self.limit == UINT64_MAX:
            if size > CACHED_ENTRIES and self.hits < self.steps // 32 and self.steps < 64 * size:
                return
        PyMem_Free(self.memo)
        self.memo = <word*>PyMem_Calloc(size * entry, sizeof(word))
        self.memo_size = size if self.memo else 0

    cdef int next_slice(self) except -1:
        PyErr_CheckSignals()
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

    cdef bint resume(self) except -1:
        """Search on, and say whether it stopped at a tiling rather than the end."""
        cdef Stop stop = PAUSED
        while stop == PAUSED:
            self.next_slice()
            with nogil:
                if self.cover.small:
                    stop = walk(<OneWord>1, self, self.until)
                else:
                    stop = walk(<ManyWords>0, self, self.until)
            if stop == PAUSED and self.steps == self.limit:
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

    cdef tuple tiling(self):
        cdef int i
        return tuple([
            self.cover.placement(self.frames[i].option)
            for i in range(self.depth + 1) if self.frames[i].option.kind != BLANK
        ])


cdef inline word weight_of(Tiler search, const Option* option) noexcept nogil:
    return search.weights[option - search.cover.options] if search.weights else 1


cdef inline word add_up(Tiler search, word total, word weight, word found) noexcept nogil:
    if (weight > 1 and found > UINT64_MAX // weight) or total + weight * found < total:
        search.stop = OVERFLOW
    return total + weight * found


cdef inline bint in_time(Size size, Tiler search, const word* state, int cell) noexcept nogil:
    """Whether the piece that a shortcut needs has been laid, or still can be."""
    cdef word counters = state[1 if Size is OneWord else search.needed_bit >> 6]
    return (cell <= search.deadline) | (counters >> (search.needed_bit & 63)) & 1


cdef inline word probed(const word* table, word bits, int probes) noexcept nogil:
    """The options that some chunks of state leave open. By threes, which compilers unroll."""
    cdef word members = ~(<word>0)
    while probes > 0:
        members &= (
            table[bits & (ENTRIES - 1)]
            & table[ENTRIES + (bits >> CHUNK & (ENTRIES - 1))]
            & table[2 * ENTRIES + (bits >> 2 * CHUNK & (ENTRIES - 1))]
        )
        table += STRIDE * ENTRIES
        bits >>= STRIDE * CHUNK
        probes -= STRIDE
    return members


cdef inline word open_options(
    Size size, Tiler search, const word* state, int index, int cell
) noexcept nogil:
    cdef const Group* group = &search.cover.groups[index]
    cdef const word* table = search.cover.allowed + group.probe * ENTRIES
    cdef word members = search.members[index]
    cdef int i, at, probes = search.cover.cell_probes
    if Size is OneWord:
        members &= probed(table, state[0] >> cell >> 1, probes)
        members &= probed(table + probes * ENTRIES, state[1], search.cover.stock_probes)
    else:
        for i in range(group.probes):
            at = search.cover.probe_bits[group.probe + i]
            members &= table[i * ENTRIES + ((state[at >> 6] >> (at & 63)) & (ENTRIES - 1))]
    return members


cdef inline void play(
    Size size, Cover cover, word* state, const Option* option, bint undo
) noexcept nogil:
    cdef word tick = 0 - option.tick if undo else option.tick
    cdef const Kind* kind
    cdef const Form* form
    cdef int i, cell
    if Size is OneWord:
        state[0] ^= option.cells
        state[1] += tick
    elif option.kind == BLANK:
        state[option.first >> 6] ^= option.cells
    else:
        kind = &cover.kinds[option.kind]
        form = &kind.forms[option.orientation]
        state[kind.counter] += tick
        for i in range(form.size):
            cell = cell_of(cover.number, cover.grid.layout.width, form, option.anchor, i)
            state[cell >> 6] ^= (<word>1) << (cell & 63)


cdef inline int lowest_empty(Size size, const word* state, int after, int words) noexcept nogil:
    cdef int i
    if Size is OneWord:
        return lowest(~state[0]) if ~state[0] else 64
    else:
        for i in range(after >> 6, words):
            if ~state[i]:
                return i * 64 + lowest(~state[i])
        return words * 64


cdef inline word* entry_for(Tiler search, const word* state, int words) noexcept nogil:
    return search.memo + (mix(state, words, 0) & (search.memo_size - 1)) * (words + 1)


cdef inline bint holds(const word* entry, const word* state, int words) noexcept nogil:
    """A blank entry holds nothing: every state that is looked up has a cell filled."""
    cdef word differs = 0
    cdef int i
    for i in range(words):
        differs |= entry[i] ^ state[i]
    return not differs


cdef Stop walk(Size size, Tiler search, word until) noexcept nogil:
    """Take steps until there is something to report. A step lays one piece."""
    cdef int words = 2 if Size is OneWord else search.cover.state_words
    cdef word pair[2]  # a copy that the compiler can keep in registers
    cdef word* state = search.state
    if Size is OneWord:
        pair[0], pair[1] = state[0], state[1]
        state = pair
    cdef Frame* frame = search.frames + search.depth
    cdef const int* first_group = search.cover.first_group
    cdef const Option* option
    cdef word* entry
    cdef word opened, found, steps = search.steps
    cdef int i, cell, group, owed = search.owed, slack = search.slack
    cdef bint complete
    cdef Stop stop

    while True:
        complete = False
        if frame.open:
            if steps == until:
                stop = PAUSED
                break
            steps += 1
            option = search.cover.options + search.cover.groups[frame.group].option
            option += lowest(frame.open)
            frame.open &= frame.open - 1
            if option.spent > slack:
                continue
            frame.option = option
            play(size, search.cover, state, option, False)
            cell = lowest_empty(size, state, frame.cell, search.cover.cell_words)
            if cell >= search.cover.required and owed == option.due:
                found, complete = 1, True
            else:
                group = first_group[cell]
                opened = open_options(size, search, state, group, cell)
                if (not opened and first_group[cell + 1] == group + 1) or not in_time(
                    size, search, state, cell
                ):
                    play(size, search.cover, state, option, True)
                    continue
                entry = entry_for(search, state, words) if search.memo else NULL
                # A listing has to visit every tiling, so it skips only the dead ends.
                if entry and holds(entry, state, words) and not (search.listing and entry[words]):
                    found = entry[words]
                else:
                    owed -= option.due
                    slack -= option.spent
                    frame += 1
                    frame[0] = Frame(opened, 0, steps, NULL, group, cell)
                    continue
        elif frame.group + 1 < first_group[frame.cell + 1]:
            frame.group += 1
            frame.open = open_options(size, search, state, frame.group, frame.cell)
            continue
        elif frame == search.frames:
            stop = FINISHED
            break
        else:
            found = frame.tilings
            if search.memo and steps - frame.began >= WORTH_KEEPING:
                entry = entry_for(search, state, words)
                for i in range(words):
                    entry[i] = state[i]
                entry[words] = found
            frame -= 1
            option = frame.option
            owed += option.due
            slack += option.spent

        play(size, search.cover, state, option, True)
        frame.tilings = add_up(search, frame.tilings, weight_of(search, option), found)
        if search.stop == OVERFLOW:
            stop = OVERFLOW
            break
        if complete and search.listing:
            stop = FOUND
            break

    if Size is OneWord:
        search.state[0], search.state[1] = pair[0], pair[1]
    search.depth, search.steps = frame - search.frames, steps
    search.owed, search.slack = owed, slack
    return stop


include "_one_word.pxi"


cdef word read_limit(limit) except? 0:
    return UINT64_MAX if limit is None else min(limit, UINT64_MAX)


def count_tilings(Cover cover not None, limit, shortcut=None):
    if not (cover.required or cover.owed):
        return 1
    cdef Tiler search = Tiler(cover, read_limit(limit), False, shortcut)
    return search.count()


def list_tilings(Cover cover not None, limit):
    if not (cover.required or cover.owed):
        yield ()
        return
    cdef Tiler search = Tiler(cover, read_limit(limit), True)
    while search.resume():
        yield search.tiling()
