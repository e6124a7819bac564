# cython: auto_pickle=False
"""Whether chance, or a secret that came out, had a hand in a move. Bots ask it of each one."""

cimport cython
from libc.string cimport memcmp

from boardcore.engine.play.log cimport EVENT, MOVE, Entry
from boardcore.engine.play.table cimport Table
from boardcore.engine.schema.pools cimport Zone
from boardcore.engine.rng cimport Rng

from boardcore.engine.moves.events import Disclosed, Revealed, RuledOut, Shown

cdef frozenset OF_A_ZONE = frozenset([Disclosed, Revealed, RuledOut, Shown])


@cython.final
cdef class Luck:
    cdef Rng rng
    cdef Entry log
    cdef frozenset unseen, blind

    def __cinit__(self, match, int seat):
        cdef Table table = match._table
        self.rng, self.log = table.rng.copy(), table.log
        zones = [
            zone for zone in table.layout.zones
            if not table._known.sight[(<Zone>zone).number] >> seat & 1
        ]
        self.unseen = frozenset([(<Zone>zone).name for zone in zones])
        # What leaves a rival's hand is that rival's choice, and no chance.
        self.blind = frozenset([
            (<Zone>zone).name for zone in zones
            if not (<Zone>zone).seen or (<Zone>zone).owner == seat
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
            elif entry.kind == EVENT and type(entry.payload) in OF_A_ZONE:
                if entry.payload.zone in self.unseen:
                    return True
            elif entry.kind == EVENT and entry.payload.reveals and self.unseen:
                return True
            entry = None if entry.before == NULL else <Entry>entry.before
        return False
