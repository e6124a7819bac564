# Reading a seat's observation as a position of the network.

cdef struct Link:  # adds source * weight * size / total to the target; a size of -1 leaves both out
    int source, target, size, total
    float weight


@cython.final
cdef class InputReader:
    cdef object observer
    cdef Py_ssize_t planes, cells, observed, first_input
    cdef object observation
    cdef float[::1] numbers  # the observation, each plane's count, and then the sums of the links
    cdef const int[::1] rows
    cdef bytes links
    cdef bytearray found

    def __cinit__(self, inputs, const int[::1] rows not None):
        self.observer, self.rows, self.links = inputs.observer(), rows, inputs.links
        self.planes, self.cells, self.observed = inputs.planes, inputs.cells, inputs.observed
        self.first_input = inputs.first
        numbers = array("f", bytes(sizeof(float) * (self.first_input + rows.shape[0])))
        self.numbers, self.observation = numbers, memoryview(numbers)[:self.observed]
        self.found = bytearray(rows.shape[0] * sizeof(Amount))
        if rows.shape[0] != len(inputs.names):
            raise ValueError("each input needs a row, or 0")

    def position(self, match, int seat):
        self.observer.of_match(match, seat, self.observation)
        cdef float* numbers = &self.numbers[0]
        cdef float* sums = numbers + self.observed
        cdef const Link* link = <const Link*>PyBytes_AS_STRING(self.links)
        cdef Amount* found = <Amount*><char*>self.found
        cdef Py_ssize_t i, count = 0
        cdef float amount
        memset(sums, 0, (self.numbers.shape[0] - self.observed) * sizeof(float))
        for i in range(self.planes):
            sums[i] = marked(numbers + i * self.cells, self.cells)
        for i in range(len(self.links) // <Py_ssize_t>sizeof(Link)):
            amount = numbers[link[i].source]
            if amount:
                if link[i].size >= 0:
                    amount *= numbers[link[i].size] / numbers[link[i].total]
                numbers[link[i].target] += link[i].weight * amount
        numbers += self.first_input
        for i in range(self.rows.shape[0]):
            if numbers[i] and self.rows[i]:
                found[count] = Amount(self.rows[i], numbers[i])
                count += 1
        return PyBytes_FromStringAndSize(<char*>found, count * sizeof(Amount))


cdef inline int marked(const float* plane, Py_ssize_t cells) noexcept:
    cdef int count = 0
    cdef Py_ssize_t i
    for i in range(cells):
        count += plane[i] > 0
    return count
