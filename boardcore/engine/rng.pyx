# cython: binding=False
"""The project's own generator, xoshiro256**, so that a seed means one game everywhere.

Every saved seed depends on this file: no method may change the numbers that it draws.
"""

cimport cython
from libc.stdint cimport uint64_t

import os
from operator import index

from boardcore.errors import BoardcoreError

cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15ULL
cdef object WORD = (<object>1 << 64) - 1


cdef inline uint64_t mix(uint64_t x) noexcept:
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline uint64_t rotate(uint64_t x, int bits) noexcept:
    return (x << bits) | (x >> (64 - bits))


def checked_seed(seed):
    if seed is None:
        # Too wide for a player to find by trying seeds against the cards they see.
        return int.from_bytes(os.urandom(16), "big")
    try:
        seed = index(seed)
    except TypeError:
        raise BoardcoreError(f"a seed is a whole number, not {type(seed).__name__}") from None
    if seed < 0 or seed.bit_length() > 256:
        raise BoardcoreError("a seed is a whole number from 0 to 2**256 - 1")
    return seed


@cython.final
@cython.no_gc
cdef class Rng:
    """A generator that draws the same numbers on every platform and Python version."""

    def __cinit__(self):
        self.words[0] = GOLDEN  # all-zero words would repeat for ever

    def __init__(self, seed=None, str stream not None=""):
        cdef uint64_t parts[4]
        cdef uint64_t x = 0
        cdef int i
        cdef Py_UCS4 letter
        seed = checked_seed(seed)
        for i in range(4):
            parts[i] = seed & WORD
            seed >>= 64
        for letter in stream:
            x = mix(x + GOLDEN + <uint64_t>letter)
        # Two passes, so that every word depends on every part of the seed.
        for i in range(8):
            x = mix(x + GOLDEN + parts[i & 3])
            self.words[i & 3] = x

    cdef uint64_t next(self) noexcept:
        cdef uint64_t* s = self.words
        cdef uint64_t result = rotate(s[1] * 5, 7) * 9
        cdef uint64_t shifted = s[1] << 17
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = rotate(s[3], 45)
        return result

    cdef uint64_t below(self, uint64_t bound) noexcept:
        # Mask and reject: exactly uniform, with no division.
        cdef uint64_t mask = bound - 1
        cdef uint64_t drawn
        cdef int shift = 1
        while shift < 64:
            mask |= mask >> shift
            shift *= 2
        while True:
            drawn = self.next() & mask
            if drawn < bound:
                return drawn

    cdef Rng copy(self):
        cdef Rng twin = Rng.__new__(Rng)
        twin.words = self.words
        return twin

    def random(self):
        """A float from 0 up to, but not including, 1."""
        self.used = True
        if self._script is not None:
            return self._script.fraction()
        return (self.next() >> 11) / 9007199254740992.0

    def randrange(self, start, stop=None):
        """One of `range(start, stop)`, or of `range(start)`."""
        self.used = True
        if stop is None:
            start, stop = 0, start
        size = index(stop) - index(start)
        if not 0 < size <= WORD:
            raise BoardcoreError(f"cannot draw from range({start}, {stop})")
        if self._script is not None:
            return start + self._script.below(size, start)
        return start + self.below(size)

    def randint(self, low, high):
        """A whole number from `low` to `high`, both included."""
        return self.randrange(low, high + 1)

    def roll(self, sides=6):
        """Throw a die."""
        return self.randrange(1, sides + 1)

    def choice(self, items):
        """One of the items."""
        self.used = True
        cdef Py_ssize_t size = len(items)
        if size == 0:
            raise BoardcoreError("cannot choose from nothing")
        if self._script is not None:
            return items[self._script.place_in(items)]
        return items[<Py_ssize_t>self.below(size)]

    cpdef shuffle(self, list items):
        """Shuffle a list in place. For a zone, use `Table.shuffle`."""
        cdef Py_ssize_t i, j
        self.used = True
        if self.watched:
            self.stirred = self.stirred or []
            self.stirred.append(items)
        if self._script is not None:
            return self._script.shuffle(items)
        for i in range(len(items) - 1, 0, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]

    def shuffled(self, items):
        """The items as a new, shuffled list."""
        cdef list result = list(items)
        self.shuffle(result)
        return result

    def sample(self, items, Py_ssize_t k):
        """`k` of the items, none twice."""
        cdef list result = list(items)
        cdef Py_ssize_t i, j
        self.used = True
        if not 0 <= k <= len(result):
            raise BoardcoreError(f"cannot sample {k} of {len(result)} items")
        if self._script is not None:
            return self._script.sample(result, k)
        for i in range(k):
            j = i + self.below(len(result) - i)
            result[i], result[j] = result[j], result[i]
        return result[:k]

    def getstate(self):
        """The state, as 64 hexadecimal digits."""
        if self._script is not None:
            self.setstate(self._script.state())
        return "".join([f"{self.words[i]:016x}" for i in range(4)])

    def setstate(self, str state not None):
        """Go back to a state from `getstate`."""
        if len(state) != 64 or state.strip("0123456789abcdef") or not state.strip("0"):
            raise BoardcoreError("a generator's state is 64 hexadecimal digits, not all zero")
        for i in range(4):
            self.words[i] = int(state[16 * i:16 * i + 16], 16)
        self._script = None  # from a known state, nothing is left to chance

    def __setstate__(self, state):
        self.setstate(state)

    def __reduce__(self):
        return Rng, (0,), self.getstate()
