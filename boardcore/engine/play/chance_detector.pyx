# cython: auto_pickle=False
"""Whether chance had a hand in a move. Bots ask it of every position that they try."""

cimport cython
from libc.string cimport memcmp

from boardcore.engine.play.log cimport EVENT, MOVE, Entry
from boardcore.engine.play.table cimport Table
from boardcore.engine.schema.pools cimport Zone
from boardcore.engine.rng cimport Rng

from boardcore.engine.moves.events import Revealed, Shown


@cython.final
cdef class Luck:
    cdef Rng rng
    cdef Entry log
    cdef frozenset blind

    def __cinit__(self, match, int seat):
        cdef Table table = match._table
        self.rng, self.log = table.rng.copy(), table.log
        self.blind = frozenset([
            (<Zone>zone).name
            for zone in table.layout.zones
            if (not (<Zone>zone).seen or (<Zone>zone).owner == seat)
            and not table._known.sight[(<Zone>zone).number] >> seat & 1
        ])

    def struck(self, match):
        cdef Table table = match._table
        cdef Entry entry = table.log
        if memcmp(table.rng.words, self.rng.words, sizeof(self.rng.words)):
            return True
        while entry is not None and entry is not self.log:
            if entry.kind == MOVE:
                if entry.source in self.blind:
                    return True
            elif entry.kind == EVENT and type(entry.payload) in (Revealed, Shown):
                if entry.payload.zone in self.blind:
                    return True
            entry = None if entry.before == NULL else <Entry>entry.before
        return False
