# Moving a network's values towards what its positions turned out to be worth.
#
# It is gradient descent with momentum, as if each input were centred and scaled. The weights stay
# in the inputs' own units: a step is scaled by its input's pace, and the biases take up the mean.

cdef enum:
    BATCH = 64

cdef double MOMENTUM = 0.9
cdef double LEAST_VARIANCE = 0.25  # that of a fair coin: a rare flag is not blown up
cdef double WORST_ERROR = 2  # in units of the scale; a larger one counts as this
cdef double BIAS_PACE = 4  # each lane has one bias, against hundreds of weights
cdef double FIRST_SPREAD = 0.3  # of a hidden sum, before any learning


@cython.final
cdef class Fitter:
    cdef readonly Network network, slope
    cdef Network anchor
    cdef double[::1] means, paces
    cdef double spread  # the variance of the scaled inputs, in all
    cdef double far_from_zero  # the same for a position that has no inputs

    def __cinit__(self, Network network not None):
        self.network, self.anchor, self.slope = network, copy_of(network), Network()
        self.survey([], [])

    def survey(self, list positions not None, list families not None):
        cdef Py_ssize_t i, size = len(self.network.rows) + 1
        cdef double[::1] variances = zeros(size)
        cdef const Amount* amounts
        cdef float sums[LANES]
        self.anchor.add_inputs(self.network.rows)
        self.slope = Network(self.network.rows)
        self.means, self.paces = zeros(size), zeros(size)
        for position in positions:
            self.network.add_up(position, sums)  # which checks its rows
            amounts = amounts_in(position)
            for i in range(count_in(position)):
                self.means[amounts[i].row] += <double>amounts[i].amount / len(positions)
                variances[amounts[i].row] += <double>amounts[i].amount ** 2 / len(positions)
        totals = dict.fromkeys(families, 0.0)
        for i, family in zip(range(1, size), families):
            variances[i] -= self.means[i] ** 2
            if variances[i] > 1e-6:
                self.paces[i] = 1 / max(variances[i], LEAST_VARIANCE)
                totals[family] += self.paces[i] * variances[i]
        self.spread, self.far_from_zero = BIAS_PACE, 0
        for i, family in zip(range(1, size), families):
            self.paces[i] /= sqrt(max(1.0, totals[family]))
            self.spread += self.paces[i] * variances[i]
            self.far_from_zero += self.paces[i] * self.means[i] ** 2

    def scatter(self, Rng rng not None):
        cdef Py_ssize_t i, k
        cdef float weight
        cdef float* biases = self.network.row(0)
        cdef float* row
        for i in range(1, self.paces.shape[0]):
            row = self.network.row(i)
            for k in range(FIRST_HIDDEN, LANES, 2):
                reach = FIRST_SPREAD * sqrt(3 * self.paces[i] / self.spread)
                weight = (2 * rng.random() - 1) * reach
                row[k] = row[k + 1] = weight
                biases[k] = biases[k + 1] = biases[k] - weight * self.means[i]
        biases[CLOCK] = 0.5
        self.anchor = copy_of(self.network)

    def examples(
        self, list positions not None, list bases not None, double end, double memory,
        double patience,
    ):
        cdef float sums[LANES]
        cdef float slopes[LANES]
        cdef double base, target, later_base = end, later = 0
        cdef Py_ssize_t i, count = min(len(positions), len(bases))
        cdef list found = []
        for i in range(count - 1, -1, -1):
            position, base = positions[i], bases[i]
            target = (later_base - base) / self.network.scale + patience * later
            found.append((position, target, <double>(count - i) / count))
            self.network.add_up(position, sums)
            later_base, later = base, memory * target + (1 - memory) * output(sums, slopes)
        return found

    def fit(self, list examples not None, double rate, double ridge):
        cdef Py_ssize_t done = 0
        cdef double squares = 0
        for position, target, left in examples:
            squares += self.note(position, target, left) ** 2
            done += 1
            if done % BATCH == 0 or done == len(examples):
                self.step(rate / self.spread, ridge)
                PyErr_CheckSignals()
        return squares / max(done, 1)

    cpdef double note(self, bytes position, double target, double left) except? -1:
        cdef float sums[LANES]
        cdef float slopes[LANES]
        cdef const Amount* amounts = amounts_in(position)
        cdef Py_ssize_t i, row, count = count_in(position)
        cdef double amount, distance = self.far_from_zero
        if len(self.slope.rows) != len(self.network.rows):
            raise ValueError("the network has grown since the last survey")
        self.network.add_up(position, sums)
        cdef double error = output(sums, slopes) - target
        for i in range(LANES):
            slopes[i] *= min(WORST_ERROR, max(-WORST_ERROR, error))
        slopes[CLOCK] += min(WORST_ERROR, max(-WORST_ERROR, sums[CLOCK] - left))
        for i in range(count):
            row, amount = amounts[i].row, amounts[i].amount
            distance += self.paces[row] * amount * (amount - 2 * self.means[row])
        # A freak position, such as one of a game that went on and on, would overshoot.
        cdef float trust = 1 if distance < 4 * self.spread else 4 * self.spread / distance
        cdef float* table = self.slope.row(0)
        add_row(table, slopes, trust)
        for i in range(count):
            add_row(table + amounts[i].row * LANES, slopes, trust * amounts[i].amount)
        return error

    cdef int step(self, double rate, double ridge) except -1:
        cdef float change[LANES]
        cdef float* weights = self.network.row(0)
        cdef float* slopes = self.slope.row(0)
        cdef const float* anchors = self.anchor.row(0)
        cdef float shift[LANES]
        cdef float pace, pull = min(0.5, rate * ridge / (1 - MOMENTUM))
        cdef Py_ssize_t i, at
        memset(shift, 0, sizeof(shift))
        for i in range(1, self.paces.shape[0]):
            at, pace = i * LANES, rate * self.paces[i] / BATCH
            if pace:
                memset(change, 0, sizeof(change))
                add_row(change, slopes + at, -pace)
                add_row(change, slopes, pace * self.means[i])
                add_row(change, weights + at, -pull)
                add_row(change, anchors + at, pull)
                add_row(weights + at, change, 1)
                add_row(shift, change, -self.means[i])
                fade_row(slopes + at, MOMENTUM)
        add_row(shift, slopes, -rate * BIAS_PACE / BATCH)
        add_row(weights, shift, 1)
        fade_row(slopes, MOMENTUM)
        return 0


def blend(Network network not None, Network towards not None, double share):
    cdef Py_ssize_t i
    network.add_inputs(towards.rows)
    cdef float* own = network.row(0)
    cdef const float* other = towards.row(0)
    for i in range((len(towards.rows) + 1) * LANES):
        own[i] += share * (other[i] - own[i])


cpdef Network copy_of(Network network):
    return Network(network.rows, network.table, network.scale)


cdef zeros(Py_ssize_t count):
    return array("d", bytes(count * sizeof(double)))
