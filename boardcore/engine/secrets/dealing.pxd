from libc.stdint cimport uint64_t

cdef struct Hiding:  # a zone to be dealt
    const uint64_t* may  # a bit for each of the pool's items that may lie there
    int size


cdef bint deal_fairly(int* items, int count, Hiding* zones, int zone_count, uint64_t seed) except -1
