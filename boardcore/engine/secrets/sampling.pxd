from boardcore.engine.rng cimport Rng
from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.secrets.knowledge cimport Knowledge


cdef int redeal_pool(Knowledge known, state, Pool pool, int viewer, Rng rng) except -1
cdef int reroll_values(Knowledge known, state, int viewer, Rng rng, game, view) except -1
cdef int forget_others(Knowledge known, state, int viewer) except -1
