from boardcore.engine.secrets.knowledge cimport Knowledge
from boardcore.engine.rng cimport Rng


cdef int redeal(Knowledge known, state, int viewer, Rng rng) except -1
