from boardcore.engine.play.table cimport Table
from boardcore.engine.rng cimport Rng


cdef Table sampled(Table table, int viewer, Rng rng)
