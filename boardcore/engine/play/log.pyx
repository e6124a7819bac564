# cython: auto_pickle=False
"""The log: an immutable chain of entries, newest first, which clones share.

An entry carries a bit for each viewer: the seats, then the spectator. Event objects are made
only when somebody reads them.
"""

cimport cython
from cpython.ref cimport Py_REFCNT, Py_XDECREF, Py_XINCREF, PyObject
from libc.stdint cimport uint32_t

from boardcore.engine.moves.events import Moved, Played, Shuffled


@cython.final
@cython.no_gc
cdef class Entry:
    def __dealloc__(self):
        # Unlink in a loop: freeing a long chain by recursion would overflow the C stack.
        cdef PyObject* link = self.before
        cdef PyObject* earlier
        while link != NULL and Py_REFCNT(<object>link) == 1:
            earlier = (<Entry>link).before
            (<Entry>link).before = NULL
            Py_XDECREF(link)
            link = earlier
        Py_XDECREF(link)


cdef Entry logged(Entry before, EntryKind kind, uint32_t seen, int number, payload):
    if before is not None and before.kind == SINK:
        before.seen = seen  # a verb may read this back from the entry that it has just made
        return before
    cdef Entry entry = Entry.__new__(Entry)
    if before is not None:
        entry.before = <PyObject*>before
        Py_XINCREF(entry.before)
    entry.kind = kind
    entry.seen = seen
    entry.number = number
    entry.payload = payload
    return entry


cdef object event_of(Entry entry, bint saw):
    if entry.kind == ACTION:
        return Played(entry.number, entry.payload)
    if entry.kind == MOVE:
        return Moved(entry.source, entry.target, entry.number, entry.payload if saw else None)
    return entry.payload


cdef list entries_for(Entry last, int viewer, int spectator, Py_ssize_t count, bytearray saw):
    """The last `count` entries that the viewer saw, newest first. `saw` is told of their items."""
    cdef list found = []
    cdef Entry entry = last
    while entry is not None and len(found) < count:
        if entry.kind == FENCE:
            if entry.number != viewer:
                viewer = spectator
        elif entry.kind == MOVE or entry.seen >> viewer & 1:
            found.append(entry)
            saw.append(entry.seen >> viewer & 1)
        entry = earlier(entry)
    return found


cdef list events_for(Entry last, int viewer, int spectator, Py_ssize_t count):
    """The last `count` events that the viewer saw."""
    cdef bytearray saw = bytearray()
    cdef list found = entries_for(last, viewer, spectator, count, saw)
    cdef Py_ssize_t i
    return [event_of(found[i], saw[i]) for i in range(len(found) - 1, -1, -1)]


def questions_for(Entry last, int viewer, int spectator, Py_ssize_t count):
    """For each of those events, what `note_question` has noted and the entry itself, or None."""
    cdef Entry entry
    return [
        None
        if entry.kind == MOVE or entry.source is None
        else (entry.source, entry.target, entry.joined != 0, entry)
        for entry in reversed(entries_for(last, viewer, spectator, count, bytearray()))
    ]


cdef list last_actions(Entry last, Py_ssize_t count):
    cdef list found = []
    cdef Entry entry = last
    while entry is not None and len(found) < count:
        if entry.kind == ACTION:
            found.append((entry.number, entry.payload))
        entry = earlier(entry)
    found.reverse()
    return found


def exported(Entry last, int spectator):
    """Yield each event, its viewers, and how a move went. None holds what a fence shuts off."""
    cdef uint32_t own = (<uint32_t>2 << spectator) - 1, seen, placed
    cdef list entries = [], owners = []
    cdef Entry entry = last
    while entry is not None:
        if entry.kind == FENCE:
            own &= <uint32_t>1 << entry.number
        else:
            entries.append(entry)
            owners.append(own)
        entry = earlier(entry)
    while entries:
        entry, own = entries.pop(), owners.pop()
        seen = fenced(entry.seen, own, spectator)
        if entry.kind == MOVE:
            placed = fenced(entry.placed, own, spectator)
            at = entry.at if placed else ON_TOP
            passage = entry.way, entry.by_chance != 0, entry.joined != 0, at, placed
            yield event_of(entry, seen != 0), seen, passage
        elif seen or type(entry.payload) is Shuffled:
            yield event_of(entry, True), seen, None


cdef inline uint32_t fenced(uint32_t viewers, uint32_t own, int spectator) noexcept:
    """Those who are not in `own` keep only what a spectator has."""
    cdef uint32_t everyone = (<uint32_t>2 << spectator) - 1
    return viewers & own | (everyone & ~own if viewers >> spectator & 1 else 0)
