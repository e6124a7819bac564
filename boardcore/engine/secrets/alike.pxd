from libc.stdint cimport uint32_t

from boardcore.engine.schema.pools cimport Zone
from boardcore.engine.secrets.knowledge cimport Knowledge


cdef int saw_copies(Knowledge known, Zone zone, tuple items, uint32_t viewers) except -1
cdef int doubt_about(Knowledge known, Zone zone, int bit) except -1
