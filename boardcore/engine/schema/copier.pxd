cdef class Copier:
    cdef str where

    cdef object copy(self, value, list pairs)
    cdef object refuse(self, value)


cdef object settled(value)
