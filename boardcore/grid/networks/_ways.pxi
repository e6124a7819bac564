# Connectivity and shortest ways. A way may start or end at a blocked place, but never passes
# through one. Part of _graph.pyx.


cdef Members joining(Graph graph, Members near, Members far):
    """The edges from near to far, or with None to anywhere."""
    cdef const Net* net = &graph.net
    cdef Members out = new_edges(graph)
    cdef int k, i = -1
    while (i := near.after(i)) >= 0:
        for k in range(net.first[i], net.first[i + 1]):
            if far is None or has(far.bits, net.arc[k].to):
                put(out.bits, net.arc[k].edge)
    return out


cdef inline bint flood_word(
    const Net* net, word* places, const word* through, word blocked, int64_t steps, word goal
) noexcept nogil:
    """As flood, for places that fit in a register, which needs no queue."""
    cdef word seen = places[0], front = seen, near
    cdef int k, here
    while front and steps and not seen & goal:
        near = 0
        while front:
            here = lowest(front)
            front &= front - 1
            for k in range(net.first[here], net.first[here + 1]):
                near |= <word>has(through, net.arc[k].edge) << net.arc[k].to
        front = near & ~seen & ~blocked
        seen |= near
        steps -= 1
    places[0] = seen
    return (seen & goal) != 0


cdef bint flood(
    const Net* net, word* places, const word* through, const word* blocked, int64_t steps,
    const word* goal=NULL,
) noexcept nogil:
    """Grow places in place, that many times or until they stop growing. True once at a goal."""
    if 0 < net.places <= 64:
        return flood_word(net, places, through, blocked[0], steps, goal[0] if goal else 0)
    cdef uint16_t queue[MAX_SIZE + 1]
    cdef int i, k, here = -1, head = 0, tail = 0, words = (net.places + 63) >> 6
    cdef word fresh
    cdef Arc arc
    while (here := next_bit(places, words, here + 1)) >= 0:
        queue[tail] = here
        tail += 1
    while True:
        for i in range(words if goal else 0):
            if places[i] & goal[i]:
                return True
        if not steps or head == tail:
            return False
        for here in queue[head:tail]:
            head += 1
            for k in range(net.first[here], net.first[here + 1]):
                # No branches: the processor could not predict them.
                arc = net.arc[k]
                fresh = <word>has(through, arc.edge) & ~<word>has(places, arc.to)
                places[arc.to >> 6] |= fresh << (arc.to & 63)
                queue[tail] = arc.to
                tail += fresh & ~<word>has(blocked, arc.to)
        steps -= 1


cdef Members reach(Graph graph, Members start, int64_t steps, through, blocked):
    cdef Members edges = usable(graph, through), stops = barred(graph, blocked)
    cdef Members out = new_places(graph)
    memcpy(out.bits, start.bits, start.words * sizeof(word))
    flood(&graph.net, out.bits, edges.bits, stops.bits, steps)
    return out


cdef list place_groups(Graph graph, Members through, Members blocked):
    cdef Members part, rest = ~blocked
    cdef int i, seed = -1
    parts = []
    while (seed := rest.after(seed)) >= 0:
        part = new_places(graph)
        put(part.bits, seed)
        flood(&graph.net, part.bits, through.bits, blocked.bits, INT64_MAX)
        for i in range(part.words):
            part.bits[i] &= rest.bits[i]
            rest.bits[i] &= ~part.bits[i]
        parts.append(part)
    return parts


cdef list edge_groups(Graph graph, Members edges, Members blocked):
    cdef Members part, inner, rest = combine(edges, edges, c"|")
    cdef int end, seed = -1
    parts = []
    while (seed := rest.after(seed)) >= 0:
        inner = new_places(graph)
        for end in (graph.net.link[seed].a, graph.net.link[seed].b):
            if not has(blocked.bits, end):
                put(inner.bits, end)
        flood(&graph.net, inner.bits, edges.bits, blocked.bits, INT64_MAX)
        part = combine(joining(graph, combine(inner, blocked, c"-"), None), edges, c"&")
        put(part.bits, seed)
        rest = combine(rest, part, c"-")
        parts.append(part)
    return parts


@cython.final
@cython.internal
cdef class Ways:
    """What Dijkstra's search found."""

    cdef int64_t* distance  # INT64_MAX where there is no way; owns the memory of all three
    cdef int64_t* heap  # of distance * MAX_SIZE + place, from index 1
    cdef Arc* back  # the last edge of the way to each place
    cdef int waiting
    cdef int found  # the nearest goal, or -1

    def __dealloc__(self):
        PyMem_Free(self.distance)

    cdef void push(self, int place, int64_t distance) noexcept:
        cdef int64_t entry = distance * MAX_SIZE + place
        self.distance[place] = distance
        self.waiting += 1
        cdef int i = self.waiting
        while i > 1 and self.heap[i // 2] > entry:
            self.heap[i] = self.heap[i // 2]
            i //= 2
        self.heap[i] = entry

    cdef int64_t pop(self) noexcept:
        cdef int64_t least = self.heap[1], last = self.heap[self.waiting]
        cdef int i = 1, child = 2
        self.waiting -= 1
        while child <= self.waiting:
            if child < self.waiting and self.heap[child + 1] < self.heap[child]:
                child += 1
            if last <= self.heap[child]:
                break
            self.heap[i] = self.heap[child]
            i, child = child, 2 * child
        self.heap[i] = last
        return least


cdef Ways explore(Graph graph, Members start, Members goal, through, blocked):
    """Measure outwards from start, as far as the nearest goal, or with None all the way."""
    cdef Members edges = usable(graph, through), stops = barred(graph, blocked)
    cdef const Net* net = &graph.net
    cdef Ways ways = Ways.__new__(Ways)
    cdef int k, here, room = 1 + net.places + 2 * net.edges
    cdef int64_t entry, far
    cdef Arc arc
    ways.distance = <int64_t*>zeroed(
        (net.places + room) * sizeof(int64_t) + net.places * sizeof(Arc)
    )
    ways.heap = ways.distance + net.places
    ways.back = <Arc*>(ways.heap + room)
    ways.found = -1
    for here in range(net.places):
        ways.distance[here] = INT64_MAX
        if has(start.bits, here):
            ways.push(here, 0)
    while ways.waiting:
        entry = ways.pop()
        here = entry % MAX_SIZE
        if entry // MAX_SIZE > ways.distance[here]:
            continue
        if goal is not None and has(goal.bits, here):
            ways.found = here
            break
        if has(stops.bits, here) and not has(start.bits, here):
            continue
        for k in range(net.first[here], net.first[here + 1]):
            arc = net.arc[k]
            far = ways.distance[here] + net.link[arc.edge].length
            if has(edges.bits, arc.edge) and far < ways.distance[arc.to]:
                ways.back[arc.to] = Arc(here, arc.edge)
                ways.push(arc.to, far)
    return ways
