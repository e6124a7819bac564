# cython: auto_pickle=False, binding=False, boundscheck=False, cdivision=True, wraparound=False
"""A small network over named inputs, most of which are zero in any one position.

Each input has a row of 32 weights. A position's rows, each times its amount, are added to the
biases, which gives 32 sums. With `left` as the sum CLOCK, held between 0 and 1, the value is

    DIRECT + left * EARLY + 2 * left * (1 - left) * MIDDLE + 0.3 * (the gains - the losses)

times the network's scale. The gains and the losses are the other 28 sums in turn, each counted only
if it is above 0. CLOCK learns how much of the game is left. What a thing is worth depends on that
more than on anything else, and the 28 alone would take many more games to find it out.

Format 1 of the weights file stands for this formula, so it may not change.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport sqrt
from libc.string cimport memcpy, memset

from boardcore.engine.rng cimport Rng

from array import array

# In C for the sake of `restrict`, without which the loops are not vectorised.
cdef extern from *:
    """
    #define BC_LANES 32
    static inline void bc_add_row(float* __restrict to, const float* __restrict row, float times) {
        for (int k = 0; k < BC_LANES; k++) to[k] += times * row[k];
    }
    static inline void bc_fade_row(float* __restrict row, float share) {
        /* The tiny amount keeps it from the denormal numbers, which are very slow. */
        for (int k = 0; k < BC_LANES; k++) row[k] = share * row[k] + 1e-20f;
    }
    """
    enum:
        LANES "BC_LANES"
    void add_row "bc_add_row"(float* to, const float* row, float times) noexcept
    void fade_row "bc_fade_row"(float* row, float share) noexcept

cdef enum:
    DIRECT, CLOCK, EARLY, MIDDLE, FIRST_HIDDEN

cdef struct Amount:
    int row
    float amount

cdef float HIDDEN_SHARE = 0.3
WIDTH = LANES


cdef double output(const float* sums, float* slopes) noexcept:
    """The value before its scale, and how fast it changes with each sum."""
    cdef double left = min(1.0, max(0.0, <double>sums[CLOCK]))
    cdef double total = 0
    cdef int k
    slopes[DIRECT], slopes[CLOCK] = 1, 0
    slopes[EARLY], slopes[MIDDLE] = left, 2 * left * (1 - left)
    for k in range(FIRST_HIDDEN, LANES):
        slopes[k] = 0 if sums[k] <= 0 else -HIDDEN_SHARE if k & 1 else HIDDEN_SHARE
    for k in range(LANES):
        total += slopes[k] * sums[k]
    if 0 < left < 1:
        slopes[CLOCK] = sums[EARLY] + (2 - 4 * left) * sums[MIDDLE]
    return total


cdef inline const Amount* amounts_in(bytes position) noexcept:
    return <const Amount*>PyBytes_AS_STRING(position)


cdef inline Py_ssize_t count_in(bytes position) except -1:
    return len(position) // <Py_ssize_t>sizeof(Amount)


@cython.final
cdef class Network:
    cdef readonly dict rows
    cdef public double scale
    cdef bytearray table  # the biases are row 0

    def __cinit__(self, names=(), table=None, double scale=1):
        self.rows, self.scale = {name: row for row, name in enumerate(names, 1)}, scale
        cdef Py_ssize_t size = (len(self.rows) + 1) * LANES * sizeof(float)
        self.table = bytearray(size if table is None else table)
        if len(self.table) != size:
            raise ValueError("the table needs a row of biases, and a row for each name")

    def __reduce__(self):
        return Network, (list(self.rows), self.to_bytes(), self.scale)

    def to_bytes(self):
        return bytes(self.table)

    def add_inputs(self, names):
        for name in names:
            if name not in self.rows:
                self.table.extend(bytes(LANES * sizeof(float)))
                self.rows[name] = len(self.rows) + 1

    def position(self, dict amounts not None):
        cdef bytearray found = bytearray()
        cdef Amount one
        for name, amount in amounts.items():
            if amount and name in self.rows:
                one = Amount(self.rows[name], amount)
                found += (<char*>&one)[:sizeof(Amount)]
        return bytes(found)

    def value(self, bytes position not None, dict amounts=None):
        cdef float sums[LANES]
        cdef float slopes[LANES]
        self.add_up(position, sums)
        if amounts is not None:
            for name, amount in amounts.items():
                if (row := self.rows.get(name)) is not None:
                    add_row(sums, self.row(row), amount)
        return self.scale * output(sums, slopes)

    cdef inline float* row(self, Py_ssize_t number) noexcept:
        return <float*><char*>self.table + number * LANES

    cdef int add_up(self, bytes position, float* sums) except -1:
        cdef const Amount* amounts = amounts_in(position)
        cdef const float* table = self.row(0)
        cdef Py_ssize_t i, last = len(self.rows)
        memcpy(sums, table, LANES * sizeof(float))
        for i in range(count_in(position)):
            if not 0 < amounts[i].row <= last:
                raise ValueError("the position is of another network")
            add_row(sums, table + amounts[i].row * LANES, amounts[i].amount)
        return 0


include "reading.pxi"
include "fitting.pxi"
