# The longest trail, by branch and bound. Part of _graph.pyx.
#
# It rests on Euler's theorem. Call a place odd if an odd number of edges end there. One trail can
# take all of a network that has at most two odd places. In any other, some longest trail runs
# between two of them, and every other odd place keeps an unused edge.

cdef enum:
    STEPS_BETWEEN_SIGNALS = 1 << 20

cdef struct TrailStep:
    int place
    int arc  # the next one to try
    int edge  # the one that led here
    int64_t length
    int64_t hope  # no trail that starts this way is longer

# The unused edges that can be reached from a place.
cdef struct Remainder:
    int64_t hope  # no trail from there is longer
    bint exact  # and one is that long
    bint tree

cdef struct Hunt:
    Net net
    TrailStep* stack  # owns the memory of all four
    int64_t* seen  # for each place, the number of the last look that reached it
    int* queue
    char* used
    int64_t looks
    int64_t best
    int64_t steps
    int64_t pause  # the step at which to check for the limit and for Ctrl-C
    int64_t limit


cdef int64_t longest(const Net* net, Members edges, const word* blocked, int64_t limit) except -1:
    cdef Hunt hunt
    memset(&hunt, 0, sizeof(Hunt))
    hunt.limit = limit
    try:
        extract(net, edges, blocked, &hunt.net)
        hunt.stack = <TrailStep*>zeroed(
            (hunt.net.edges + 1) * (sizeof(TrailStep) + 1)
            + hunt.net.places * (sizeof(int64_t) + sizeof(int))
        )
        hunt.seen = <int64_t*>(hunt.stack + hunt.net.edges + 1)
        hunt.queue = <int*>(hunt.seen + hunt.net.places)
        hunt.used = <char*>(hunt.queue + hunt.net.places)
        with nogil:
            search(&hunt)
        return hunt.best
    finally:
        PyMem_Free(hunt.stack)
        PyMem_Free(hunt.net.link)


cdef int extract(const Net* net, Members edges, const word* blocked, Net* out) except -1:
    """These edges alone. Each end at a blocked place becomes a dead end of its own."""
    cdef uint16_t renamed[MAX_SIZE]  # one more than the new number, or 0
    cdef int ends[2]
    cdef int side, end, places = 0, count = count_bits(edges.bits, edges.words), n = 0, i = -1
    memset(renamed, 0, net.places * sizeof(uint16_t))
    open_net(out, 2 * count, count)
    while (i := edges.after(i)) >= 0:
        for side in range(2):
            end = net.link[i].b if side else net.link[i].a
            if not renamed[end] or has(blocked, end):
                places += 1
                renamed[end] = places
            ends[side] = renamed[end] - 1
        out.link[n] = Link(ends[0], ends[1], net.link[i].length)
        n += 1
    out.places = places
    index_net(out)
    return 0


cdef int search(Hunt* hunt) except -1 nogil:
    cdef const int* first = hunt.net.first
    cdef int place
    for place in range(hunt.net.places):
        if (first[place + 1] - first[place]) & 1:
            walk(hunt, place)
    for place in range(hunt.net.places):
        if not hunt.seen[place]:  # its network has no odd place
            walk(hunt, place)
    return 0


cdef int walk(Hunt* hunt, int start) except -1 nogil:
    """Try every trail from start that might beat the best. A long one would overflow recursion."""
    cdef const Net* net = &hunt.net
    cdef Remainder ahead = look(hunt, start)
    cdef bint tree = ahead.tree  # there, looking ahead costs more than walking
    cdef TrailStep* top = hunt.stack
    cdef int64_t length, hope
    cdef Arc arc
    if ahead.exact:
        hunt.best = max(hunt.best, ahead.hope)
    top[0] = TrailStep(start, net.first[start], -1, 0, ahead.hope)
    while True:
        if hunt.steps >= hunt.pause:
            pause(hunt)
        if top.arc == net.first[top.place + 1] or top.hope <= hunt.best:
            if top == hunt.stack:
                return 0
            hunt.used[top.edge] = False
            top -= 1
            continue
        arc = net.arc[top.arc]
        top.arc += 1
        hunt.steps += 1
        if hunt.used[arc.edge]:
            continue
        hunt.used[arc.edge] = True
        length, hope = top.length + net.link[arc.edge].length, top.hope
        hunt.best = max(hunt.best, length)
        if not tree and net.first[arc.to + 1] - net.first[arc.to] > 2:
            ahead = look(hunt, arc.to)
            hope = min(hope, length + ahead.hope)
            if ahead.exact:
                hunt.best = max(hunt.best, hope)
        top += 1
        top[0] = TrailStep(arc.to, net.first[arc.to], arc.edge, length, hope)


cdef Remainder look(Hunt* hunt, int start) noexcept nogil:
    cdef const Net* net = &hunt.net
    cdef int64_t twice = 0, lost = 0, spared = 0, least, length
    cdef int k, here, degree, head = 0, tail = 1, odd = 0, arcs = 0
    cdef Arc arc
    hunt.looks += 1
    hunt.seen[start] = hunt.looks
    hunt.queue[0] = start
    while head < tail:
        here = hunt.queue[head]
        head += 1
        degree, least = 0, INT64_MAX
        hunt.steps += net.first[here + 1] - net.first[here]
        for k in range(net.first[here], net.first[here + 1]):
            arc = net.arc[k]
            if not hunt.used[arc.edge]:
                length = net.link[arc.edge].length
                twice += length
                least = min(least, length)
                degree += 1
                if hunt.seen[arc.to] != hunt.looks:
                    hunt.seen[arc.to] = hunt.looks
                    hunt.queue[tail] = arc.to
                    tail += 1
        arcs += degree
        # Leaving the start takes one edge there, which turns it from odd to even or back.
        if degree and (degree + (here == start)) & 1:
            odd += 1
            lost += least
            spared = max(spared, least)
    # The trail may end at one odd place, and one unused edge may serve two of the others.
    return Remainder((twice - lost + spared) // 2, odd <= 1, arcs // 2 < tail)


cdef int pause(Hunt* hunt) except -1 nogil:
    if hunt.steps > hunt.limit:
        with gil:
            raise WorkLimitExceeded(
                f"the search for the longest trail passed its limit of {hunt.limit} steps"
            )
    if hunt.steps >= STEPS_BETWEEN_SIGNALS:
        with gil:
            PyErr_CheckSignals()
    hunt.pause = hunt.steps + 1 + min(hunt.limit - hunt.steps, <int64_t>STEPS_BETWEEN_SIGNALS)
    return 0
