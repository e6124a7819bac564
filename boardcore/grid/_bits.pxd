# Multi-word bitboards. Cell (x, y) is bit y * width + x, with no padding between rows.
# A hex board is the same rectangle, sheared: (q, r) also touches (q + 1, r - 1) and (q - 1, r + 1).

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

ctypedef uint64_t word

cdef extern from "_bits.h" nogil:
    int popcount "bc_popcount"(word bits)
    int lowest "bc_lowest"(word bits)

    ctypedef struct Pair "bc_pair":
        pass
    Pair load "bc_load"(const word* words)
    void store "bc_store"(word* words, Pair pair)
    Pair both "bc_both"(Pair x, Pair y)
    Pair either "bc_either"(Pair x, Pair y)
    Pair shifted "bc_shifted"(const word* words, word shift)

cdef enum:
    MAX_SIDE = 64
    MAX_WORDS = 64
    # Boards of up to this many words need no allocation, and kernels work in blocks of it.
    BLOCK = 4

cdef struct Extent:
    int width
    int height
    int words
    int stride  # words, rounded up to whole blocks
    word* inside
    word* room  # room + n * stride: the cells with at least n columns to their right
    int left  # the coordinates of bit 0
    int top
    bint hex


cdef inline bint has(const word* bits, int index) noexcept nogil:
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void put(word* bits, int index) noexcept nogil:
    bits[index >> 6] |= (<word>1) << (index & 63)


cdef inline int count_bits(const word* bits, int words) noexcept nogil:
    cdef int i, total = 0
    for i in range(words):
        total += popcount(bits[i])
    return total


cdef inline int rank(const word* bits, int index) noexcept nogil:
    """How many set bits come before this one."""
    cdef word below = ((<word>1) << (index & 63)) - 1
    return count_bits(bits, index >> 6) + popcount(bits[index >> 6] & below)


cdef inline int nth_bit(const word* bits, int n) noexcept nogil:
    """The position of set bit number n, which must exist."""
    cdef int i = 0
    while n >= popcount(bits[i]):
        n -= popcount(bits[i])
        i += 1
    cdef word rest = bits[i]
    while n:
        rest &= rest - 1
        n -= 1
    return i * 64 + lowest(rest)


cdef inline int next_bit(const word* bits, int words, int start) noexcept nogil:
    """The first set bit at or after start, or -1."""
    cdef int i = start >> 6
    if i >= words:
        return -1
    cdef word rest = bits[i] & (~(<word>0) << (start & 63))
    while not rest:
        i += 1
        if i == words:
            return -1
        rest = bits[i]
    return i * 64 + lowest(rest)


cdef inline word mix(const word* bits, int words, word state) noexcept nogil:
    cdef int i
    for i in range(words):
        state = (state ^ bits[i]) * 0x9E3779B97F4A7C15ULL
        state ^= state >> 32
    return state


# Word i of a board moved one step. A shift by the width takes two goes, as it may be 64.

cdef inline word east(const Extent* grid, const word* bits, int i) noexcept nogil:
    cdef const word* movable = grid.room + grid.stride
    return (bits[i] & movable[i]) << 1 | ((bits[i - 1] & movable[i - 1]) >> 63 if i else 0)


cdef inline word west(const Extent* grid, const word* bits, int i) noexcept nogil:
    cdef word carry = bits[i + 1] << 63 if i + 1 < grid.words else 0
    return (bits[i] >> 1 | carry) & grid.room[grid.stride + i]


cdef inline word south(const Extent* grid, const word* bits, int i) noexcept nogil:
    return bits[i] << (grid.width - 1) << 1 | (bits[i - 1] >> (64 - grid.width) if i else 0)


cdef inline word north(const Extent* grid, const word* bits, int i) noexcept nogil:
    cdef word carry = bits[i + 1] << (64 - grid.width) if i + 1 < grid.words else 0
    return bits[i] >> (grid.width - 1) >> 1 | carry


cdef inline word word_at(const Extent* grid, const word* bits, int i) noexcept nogil:
    return bits[i] if 0 <= i < grid.words else 0


cdef inline void shift(
    const Extent* grid, const word* bits, int dx, int dy, word* out
) noexcept nogil:
    """Write the bits moved by up to MAX_SIDE each way, less those that leave the rectangle."""
    cdef int i, back = -(dy * grid.width + dx) + 2 * MAX_WORDS * 64  # never negative
    cdef int skip = (back >> 6) - 2 * MAX_WORDS, within = back & 63
    cdef int lost = min(dx if dx > 0 else -dx, grid.width)
    cdef const word* columns = grid.room + (grid.width - lost if dx > 0 else lost) * grid.stride
    for i in range(grid.words):
        out[i] = (
            word_at(grid, bits, i + skip) >> within
            | word_at(grid, bits, i + skip + 1) << 1 << (63 - within)
        ) & (grid.room[i] & ~columns[i] if dx > 0 else columns[i])


cdef inline bint grow_hexes(
    const Extent* grid, const word* bits, const word* within, word* out
) noexcept nogil:
    cdef word rising[MAX_WORDS]
    cdef word falling[MAX_WORDS]
    cdef word added = 0, near
    cdef int i
    for i in range(grid.words):
        rising[i], falling[i] = bits[i] | east(grid, bits, i), bits[i] | west(grid, bits, i)
    for i in range(grid.words):
        near = rising[i] | falling[i] | north(grid, rising, i) | south(grid, falling, i)
        added |= near & within[i] & ~bits[i]
        out[i] = bits[i] | near & within[i]
    return added != 0


cdef inline bint grow(
    const Extent* grid, const word* bits, const word* within, bint diagonal, word* out
) noexcept nogil:
    """Write bits plus their neighbours in within to out, and say whether there were any."""
    cdef word wide[MAX_WORDS]
    cdef const word* vertical = bits
    cdef word added = 0, near
    cdef int i
    if grid.hex:
        return grow_hexes(grid, bits, within, out)
    if diagonal:
        vertical = wide
    for i in range(grid.words):
        wide[i] = bits[i] | east(grid, bits, i) | west(grid, bits, i)
    for i in range(grid.words):
        near = (wide[i] | north(grid, vertical, i) | south(grid, vertical, i)) & within[i]
        added |= near & ~bits[i]
        out[i] = bits[i] | near
    return added != 0


cdef inline void flood(
    const Extent* grid, word* bits, const word* within, bint diagonal, Py_ssize_t steps
) noexcept nogil:
    """Grow bits in place, that many times or until they stop growing."""
    cdef word other[MAX_WORDS]
    cdef word* now = bits
    cdef word* then = other
    # On stopping early both buffers hold the answer.
    while steps:
        if not grow(grid, now, within, diagonal, then):
            return
        now, then = then, now
        steps -= 1
    if now != bits:
        memcpy(bits, now, grid.words * sizeof(word))


# A kernel that takes a Size is compiled twice, and its loops over words vanish from the first.
ctypedef char OneWord
ctypedef int ManyWords

ctypedef fused Size:
    OneWord
    ManyWords


cdef inline int words_in(Size size) noexcept nogil:
    if Size is OneWord:
        return 1
    else:
        return size
