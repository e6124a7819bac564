# The operators of every set, whether of cells, places or edges.

from cpython.object cimport Py_EQ, Py_GE, Py_GT, Py_LE, Py_LT

from ._bits cimport word


cdef inline void combine_words(
    const word* a, char op, const word* b, int words, word* out
) noexcept nogil:
    """Inlined into each operator, which leaves only its own branch."""
    cdef int i
    for i in range(words):
        if op == c"&":
            out[i] = a[i] & b[i]
        elif op == c"|":
            out[i] = a[i] | b[i]
        elif op == c"^":
            out[i] = a[i] ^ b[i]
        else:
            out[i] = a[i] & ~b[i]


cdef inline bint compare_words(const word* a, int op, const word* b, int words) noexcept nogil:
    cdef word extra = 0, missing = 0
    cdef int i
    for i in range(words):
        extra |= a[i] & ~b[i]
        missing |= b[i] & ~a[i]
    if op == Py_LE or op == Py_LT:
        return extra == 0 and (op == Py_LE or missing != 0)
    if op == Py_GE or op == Py_GT:
        return missing == 0 and (op == Py_GE or extra != 0)
    return ((extra | missing) == 0) == (op == Py_EQ)


cdef inline bint overlap(const word* a, const word* b, int words) noexcept nogil:
    cdef int i
    for i in range(words):
        if a[i] & b[i]:
            return True
    return False
