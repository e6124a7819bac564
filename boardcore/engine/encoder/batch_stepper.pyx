# cython: auto_pickle=False, binding=False, boundscheck=False, wraparound=False
"""Steps some rows of a batch: plays each one's action, and writes what its next seat sees."""

cimport cython
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from boardcore.engine.moves.offers cimport Actions
from boardcore.engine.play.table cimport Table
from boardcore.engine.rng cimport Rng
from boardcore.engine.encoder.action_masks cimport ActionMasks
from boardcore.engine.encoder.observer cimport Observer
from boardcore.grid._bits cimport popcount

from boardcore.errors import BoardcoreError, RulesError

cdef enum:
    MOST_DEALS = 100


def first_illegal(
    const unsigned char[:, ::1] legal, const int64_t[::1] ids, const unsigned char[::1] chosen
):
    cdef Py_ssize_t row
    for row in range(min(legal.shape[0], ids.shape[0], chosen.shape[0])):
        if chosen[row] and not (0 <= ids[row] < legal.shape[1] and legal[row, ids[row]]):
            return row
    return None


def draw_legal(
    const unsigned char[:, ::1] legal, const int64_t[::1] counts, Rng rng not None, int64_t[::1] ids
):
    cdef Py_ssize_t row, at, left, size = legal.shape[1]
    cdef uint64_t eight
    for row in range(min(legal.shape[0], counts.shape[0], ids.shape[0])):
        left, at = rng.below(max(counts[row], 1)), 0
        while at + 8 <= size:
            memcpy(&eight, &legal[row, at], 8)
            if eight:
                if popcount(eight) > left:
                    break
                left -= popcount(eight)
            at += 8
        while at < size and (left or not legal[row, at]):
            left -= legal[row, at]
            at += 1
        ids[row] = at


cdef Py_ssize_t count_set(const unsigned char* mask, Py_ssize_t size) noexcept:
    cdef Py_ssize_t at = 0, total = 0
    cdef uint64_t eight
    while at + 8 <= size:
        memcpy(&eight, mask + at, 8)
        if eight:
            total += popcount(eight)
        at += 8
    while at < size:
        total += mask[at]
        at += 1
    return total


@cython.final
cdef class Stepper:
    cdef object game, pay
    cdef ActionMasks numbering
    cdef readonly list matches
    cdef list observers, seeds, offers
    cdef Py_ssize_t first, size
    cdef int64_t max_steps
    cdef int64_t[::1] ids, seats, counts, steps
    cdef unsigned char[::1] chosen, ended, truncated
    cdef unsigned char[:, ::1] legal, masks, planes
    cdef float[:, ::1] features, rewards

    def __cinit__(self, layout, dict arrays not None, rows, pay, int64_t max_steps):
        self.game, self.pay, self.max_steps = layout.game, pay, max_steps
        self.first, self.size = rows.start, len(rows)
        self.numbering = ActionMasks(layout.game)
        self.observers = [Observer(layout, 1) for _ in rows]
        self.matches, self.offers = [None] * self.size, [None] * self.size
        own = {name: array[rows.start:rows.stop] for name, array in arrays.items()}
        self.ids, self.seats, self.counts = own["ids"], own["seats"], own["counts"]
        self.steps, self.features, self.rewards = own["steps"], own["features"], own["rewards"]
        self.chosen, self.ended = own["chosen"].view("B"), own["ended"].view("B")
        self.legal, self.masks = own["legal"].view("B"), own["masks"].view("B")
        self.truncated = own["truncated"].view("B")
        self.planes = own["planes"].reshape(self.size, own["planes"][0].size)

    def reset(self, seed):
        cdef Py_ssize_t row
        self.seeds = [Rng(seed, f"row {self.first + row}") for row in range(self.size)]
        for row in range(self.size):
            self.clear(row)
            try:
                self.deal(row)
                self.show(row)
            except BoardcoreError as error:
                raise type(error)(f"row {self.first + row}: {error}") from error

    def step(self):
        cdef Py_ssize_t row
        for row in range(self.size):
            self.clear(row)
            if self.chosen[row]:
                try:
                    self.play(row)
                    self.show(row)
                except BoardcoreError as error:
                    raise type(error)(f"row {self.first + row}: {error}") from error

    def match(self, Py_ssize_t row):
        if not 0 <= row - self.first < self.size:
            raise IndexError(row)
        return self.matches[row - self.first].clone()

    cdef inline void clear(self, Py_ssize_t row) noexcept:
        cdef Py_ssize_t seat
        self.ended[row] = self.truncated[row] = False
        for seat in range(self.rewards.shape[1]):
            self.rewards[row, seat] = 0

    cdef int deal(self, Py_ssize_t row) except -1:
        self.steps[row] = 0
        for _ in range(MOST_DEALS):
            self.matches[row] = self.game.start(self.seeds[row].randrange(2**62))
            if not self.matches[row].over:
                return 0
        raise RulesError(f"{self.game.name} ends before it asks anything, {MOST_DEALS} times over")

    cdef int play(self, Py_ssize_t row) except -1:
        cdef Py_ssize_t seat
        match = self.matches[row]
        action = self.numbering.action(self.ids[row], match)
        (<Actions?>self.offers[row]).last = action  # its id is in the mask: spare a second check
        match.play((<Table>match._table).to_act[0], action)
        self.steps[row] += 1
        result = (<Table>match._table)._result
        if result is not None:
            rewards = self.pay(result)
        elif self.steps[row] == self.max_steps:
            rewards = self.pay.forfeit(match)
            self.truncated[row] = True
        else:
            return 0
        for seat in range(self.rewards.shape[1]):
            self.rewards[row, seat] = rewards[seat]
        self.ended[row] = True
        return self.deal(row)

    cdef int show(self, Py_ssize_t row) except -1:
        match = self.matches[row]
        cdef Table table = match._table
        # A seat stays first in `to_act` until its sealed answer is whole.
        seat = table.to_act[0]
        self.seats[row] = seat
        self.offers[row] = match.actions(seat)
        self.numbering.fill(<Actions>self.offers[row], &self.legal[row, 0], match)
        self.counts[row] = count_set(&self.legal[row, 0], self.numbering.size)
        memcpy(&self.masks[row, 0], &self.legal[row, 0], self.numbering.size)
        return (<Observer>self.observers[row]).live(
            table, seat, <char*>&self.planes[row, 0], &self.features[row, 0]
        )
