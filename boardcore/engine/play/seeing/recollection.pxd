from boardcore.engine.play.log cimport Entry
from boardcore.engine.schema.pools cimport Pool
from boardcore.engine.secrets.world_dealing cimport WorldDealer


cdef WorldDealer recollected(Entry last, Pool pool, state, int viewer)
