# Deals items into zones of fixed sizes, each item to a zone that it may be in: a bipartite
# matching, started greedily at random and mended by augmenting paths. Items come shuffled.

cdef struct Deal:
    int items
    int zones
    int room[64]
    uint64_t* may  # for each item, a bit for each zone that it may go to
    int* zone_of


cdef bint solve(Deal* deal, Rng rng) noexcept:
    cdef int i, z, largest = 0
    for z in range(deal.zones):
        if deal.room[z] > deal.room[largest]:
            largest = z
    # Items that cannot fall back on the largest zone (the deck, as a rule) choose first.
    for i in range(deal.items):
        deal.zone_of[i] = -1
        if not deal.may[i] >> largest & 1:
            seat_by_room(deal, i, rng)
    for z in range(deal.zones):
        if z != largest:
            fill(deal, z)
    fill(deal, largest)
    for i in range(deal.items):
        if deal.zone_of[i] < 0 and not augment(deal, i):
            return False
    return True


cdef void seat_by_room(Deal* deal, int item, Rng rng) noexcept:
    cdef int z, total = 0
    for z in range(deal.zones):
        if deal.may[item] >> z & 1:
            total += deal.room[z]
    if total == 0:
        return
    total = rng.below(total)
    for z in range(deal.zones):
        if deal.may[item] >> z & 1:
            total -= deal.room[z]
            if total < 0:
                deal.zone_of[item] = z
                deal.room[z] -= 1
                return


cdef void fill(Deal* deal, int zone) noexcept:
    cdef int i = 0
    while deal.room[zone] and i < deal.items:
        if deal.zone_of[i] < 0 and deal.may[i] >> zone & 1:
            deal.zone_of[i] = zone
            deal.room[zone] -= 1
        i += 1


cdef bint augment(Deal* deal, int item) noexcept:
    """Make room for an item by shifting a chain of others towards a zone with space."""
    cdef int entrant[64]  # the item that would move into each reached zone
    cdef uint64_t reached = 0, fresh = deal.may[item]
    cdef int mover = item, z, left, i = 0, idle = 0
    while True:
        for z in range(deal.zones):
            if fresh >> z & 1:
                entrant[z] = mover
                if deal.room[z]:
                    deal.room[z] -= 1
                    while z >= 0:
                        left = deal.zone_of[entrant[z]]
                        deal.zone_of[entrant[z]] = z
                        z = left
                    return True
        reached |= fresh
        fresh = idle = 0
        while not fresh:
            if idle == deal.items:
                return False
            mover = i
            i = i + 1 if i + 1 < deal.items else 0
            idle += 1
            if deal.zone_of[mover] >= 0 and reached >> deal.zone_of[mover] & 1:
                fresh = deal.may[mover] & ~reached
