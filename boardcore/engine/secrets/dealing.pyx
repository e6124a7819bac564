# cython: auto_pickle=False, boundscheck=False, cdivision=True
"""Deals items into zones of fixed sizes, evenly over the deals that put each where it may lie.

Zones that may hold the same items are dealt as one *kind*. An item that fits one kind only, and a
kind whose items all fit the same other kinds, are dealt exactly. Counting the deals of whatever
remains is #P-hard, so those items are seated somehow and then stirred, by two moves that each
leave the even distribution as it is.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from boardcore.grid._bits cimport has, lowest, next_bit, put

# In the bundled games, two rounds already leave no bias that 15,000 samples can show.
cdef enum:
    ROUNDS = 5

cdef struct Kind:
    uint64_t* may  # by the items' numbers in this deal
    int start  # its empty places are places[start:start + room]
    int room
    int into  # while merging: the kind that it joins
    int pick, onward, mark  # while searching or looping: the seat met here, the next kind, a stamp

cdef struct Deal:
    uint64_t chance
    int words
    int kind_count
    Kind* kinds
    uint64_t* left  # the items still to be placed
    int* places
    int* spare
    int* dealt  # by place: the item's number

cdef struct Tangle:  # the part that cannot be dealt exactly
    int size
    int* item_at  # by seat; each kind has those from its `start`
    int* kind_at
    int* choices  # by item: how many kinds it fits, then those kinds
    char* fits  # by item and kind


cdef inline uint64_t random_word(Deal* deal) noexcept:
    """SplitMix64. Its few steps inline, where the match's generator would cost a call."""
    deal.chance += 0x9E3779B97F4A7C15ULL
    cdef uint64_t x = deal.chance
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline int scaled(uint32_t bits, int bound) noexcept:
    return <uint64_t>bits * <uint64_t>bound >> 32


cdef inline int below(Deal* deal, int bound) noexcept:
    return scaled(<uint32_t>random_word(deal), bound)


cdef bint deal_fairly(
    int* items, int count, Hiding* zones, int zone_count, uint64_t seed
) except -1:
    """Reorder `items` into the zones' contents, one zone after another; False if none fits."""
    cdef Deal deal
    cdef int i, z, start = 0
    cdef size_t words = (count + 63) // 64, sets = (zone_count + 1) * words
    deal.left = <uint64_t*>PyMem_Malloc(8 * sets + sizeof(Kind) * zone_count + 12 * <size_t>count)
    if deal.left == NULL:
        raise MemoryError
    memset(deal.left, 0, 8 * sets)
    deal.chance, deal.words, deal.kind_count = seed, words, zone_count
    deal.kinds = <Kind*>(deal.left + sets)
    deal.dealt = <int*>(deal.kinds + zone_count)
    deal.places, deal.spare = deal.dealt + count, deal.dealt + 2 * count
    for i in range(count):
        put(deal.left, i)
        deal.places[i] = i
    for z in range(zone_count):
        deal.kinds[z].may = deal.left + (z + 1) * words
        deal.kinds[z].start, deal.kinds[z].room = start, zones[z].size
        start += zones[z].size
        gather(deal.kinds[z].may, zones[z].may, items, count)
    try:
        if not deal_exactly(&deal) or (deal.kind_count and not deal_by_stirring(&deal)):
            return False
        for i in range(count):
            deal.spare[i] = items[deal.dealt[i]]
        memcpy(items, deal.spare, count * sizeof(int))
        return True
    finally:
        PyMem_Free(deal.left)


cdef void gather(uint64_t* by_number, const uint64_t* by_bit, int* items, int count) noexcept:
    cdef uint64_t word = 0
    cdef int i
    for i in range(count - 1, -1, -1):
        word = word << 1 | has(by_bit, items[i])
        if i & 63 == 0:
            by_number[i >> 6], word = word, 0


cdef inline void place(Deal* deal, int item, Kind* kind) noexcept:
    cdef int* places = deal.places + kind.start
    cdef int chosen = below(deal, kind.room)
    kind.room -= 1
    deal.dealt[places[chosen]] = item
    places[chosen] = places[kind.room]
    deal.left[item >> 6] &= ~(<uint64_t>1 << (item & 63))


cdef bint deal_exactly(Deal* deal) noexcept:
    cdef int z, placed = 1
    while placed:
        merge(deal)
        placed = place_the_forced(deal)
        if placed < 0:
            return False
        if placed == 0:
            for z in range(deal.kind_count):
                if is_innermost(deal, &deal.kinds[z]):
                    if not fill(deal, &deal.kinds[z]):
                        return False
                    placed = 1
    return True


cdef void merge(Deal* deal) noexcept:
    """Join the kinds that may hold the same of the items left, and drop the full ones."""
    cdef Kind* kinds = deal.kinds
    cdef int y, z, w, start, count = 0, end = 0
    for z in range(deal.kind_count):
        for w in range(deal.words):
            kinds[z].may[w] &= deal.left[w]
        kinds[z].into = z if kinds[z].room else -1
        for y in range(z if kinds[z].room else 0):
            if kinds[y].into == y and memcmp(kinds[y].may, kinds[z].may, 8 * deal.words) == 0:
                kinds[z].into = y
                break
    for y in range(deal.kind_count):
        if kinds[y].into == y:
            start = end
            for z in range(y, deal.kind_count):
                if kinds[z].into == y:
                    memcpy(deal.spare + end, deal.places + kinds[z].start, 4 * kinds[z].room)
                    end += kinds[z].room
            kinds[count].may, kinds[count].start = kinds[y].may, start
            kinds[count].room = end - start
            count += 1
    deal.kind_count = count
    deal.places, deal.spare = deal.spare, deal.places


cdef int place_the_forced(Deal* deal) noexcept:
    """Place each item that fits one kind only. Gives how many, or -1 if one has no room."""
    cdef uint64_t once, twice, forced
    cdef int w, z, placed = 0
    for w in range(deal.words):
        once = twice = 0
        for z in range(deal.kind_count):
            twice |= once & deal.kinds[z].may[w]
            once |= deal.kinds[z].may[w]
        if once != deal.left[w]:
            return -1
        for z in range(deal.kind_count):
            forced = deal.kinds[z].may[w] & ~twice
            while forced:
                if deal.kinds[z].room == 0:
                    return -1
                place(deal, 64 * w + lowest(forced), &deal.kinds[z])
                forced &= forced - 1
                placed += 1
    return placed


cdef bint is_innermost(Deal* deal, Kind* kind) noexcept:
    """Whether every other kind takes all of its items or none, so that any choice is as good."""
    cdef uint64_t inside, outside
    cdef int w, z
    for z in range(deal.kind_count):
        inside = outside = 0
        for w in range(deal.words if deal.kinds[z].room else 0):
            inside |= kind.may[w] & deal.left[w] & deal.kinds[z].may[w]
            outside |= kind.may[w] & deal.left[w] & ~deal.kinds[z].may[w]
        if inside and outside:
            return False
    return True


cdef bint fill(Deal* deal, Kind* kind) noexcept:
    cdef int chosen, count = 0, item = next_bit(kind.may, deal.words, 0)
    while item >= 0:
        deal.spare[count] = item
        count += has(deal.left, item)
        item = next_bit(kind.may, deal.words, item + 1)
    if count < kind.room:
        return False
    while kind.room:
        chosen = below(deal, count)
        place(deal, deal.spare[chosen], kind)
        count -= 1
        deal.spare[chosen] = deal.spare[count]
    return True


cdef bint deal_by_stirring(Deal* deal) except -1:
    cdef Tangle tangle
    cdef int i, z, seat, loop, kinds = deal.kind_count
    cdef int* numbers = deal.spare
    cdef int* choices
    cdef size_t size = deal.kinds[kinds - 1].start + deal.kinds[kinds - 1].room
    tangle.size = size
    tangle.item_at = <int*>PyMem_Malloc(size * (4 * (kinds + 3) + kinds) + 4)
    if tangle.item_at == NULL:
        raise MemoryError
    tangle.kind_at, tangle.choices = tangle.item_at + size, tangle.item_at + 2 * size
    tangle.fits = <char*>(tangle.choices + size * (kinds + 1) + 1)
    # In a random order, items that fit the same kinds have exactly the same chances.
    z = -1
    for i in range(tangle.size):
        z = next_bit(deal.left, deal.words, z + 1)
        seat = below(deal, i + 1)
        numbers[i] = z
        numbers[i], numbers[seat] = numbers[seat], z
    for i in range(tangle.size):
        choices = choices_of(deal, &tangle, i)
        seat = 0
        for z in range(kinds):
            choices[seat + 1] = z
            tangle.fits[<size_t>i * kinds + z] = has(deal.kinds[z].may, numbers[i])
            seat += has(deal.kinds[z].may, numbers[i])
        choices[0] = seat
    cdef bint possible = seat_everything(deal, &tangle)
    if possible:
        loop = tangle.size  # the stamps below that are used up
        for _ in range(ROUNDS):
            swap_each(deal, &tangle)
            # A ring of kinds flips at every loop, so their number must be even or odd by chance.
            for _ in range(max(tangle.size // 8, kinds + 8) + below(deal, 2)):
                loop += 1
                move_round_a_loop(deal, &tangle, loop)
        for i in range(tangle.size):
            place(deal, numbers[tangle.item_at[i]], &deal.kinds[tangle.kind_at[i]])
    PyMem_Free(tangle.item_at)
    return possible


cdef inline int* choices_of(Deal* deal, Tangle* tangle, int item) noexcept:
    return tangle.choices + <size_t>item * (deal.kind_count + 1)


cdef bint seat_everything(Deal* deal, Tangle* tangle) noexcept:
    """Find one deal. Meanwhile a kind's `into` counts its taken seats."""
    cdef int i, z, largest = 0
    cdef char roomy
    for z in range(deal.kind_count):
        deal.kinds[z].into, deal.kinds[z].mark = 0, -1
        for i in range(deal.kinds[z].room):
            tangle.kind_at[deal.kinds[z].start + i] = z
        if deal.kinds[z].room > deal.kinds[largest].room:
            largest = z
    # Items that cannot fall back on the largest kind (the deck, as a rule) choose first.
    for roomy in range(2):
        for i in range(tangle.size):
            if tangle.fits[<size_t>i * deal.kind_count + largest] == roomy:
                if not find_seat(deal, tangle, i, i):
                    return False
    return True


cdef bint find_seat(Deal* deal, Tangle* tangle, int item, int mark) noexcept:
    """Seat an item, if need be by moving a chain of others on. No kind is searched twice."""
    cdef int* choices = choices_of(deal, tangle, item)
    cdef int i, seat, empty = 0
    cdef Kind* kind
    for i in range(1, choices[0] + 1):
        empty += deal.kinds[choices[i]].room - deal.kinds[choices[i]].into
    if empty:
        empty = below(deal, empty)
        for i in range(1, choices[0] + 1):
            kind = &deal.kinds[choices[i]]
            empty -= kind.room - kind.into
            if empty < 0:
                tangle.item_at[kind.start + kind.into] = item
                kind.into += 1
                return True
    for i in range(1, choices[0] + 1):
        kind = &deal.kinds[choices[i]]
        if kind.mark != mark:
            kind.mark = mark
            for seat in range(kind.start, kind.start + kind.room):
                if find_seat(deal, tangle, tangle.item_at[seat], mark):
                    tangle.item_at[seat] = item
                    return True
    return False


cdef void swap_each(Deal* deal, Tangle* tangle) noexcept:
    """Swap each seat's item with a random one, where both fit. This evens out the large kinds."""
    cdef size_t kinds = deal.kind_count
    cdef int* item_at = tangle.item_at
    cdef int a, b, ours, theirs, change
    cdef uint64_t bits = 0
    for a in range(tangle.size):
        bits = bits >> 32 if a & 1 else random_word(deal)
        b = scaled(<uint32_t>bits, tangle.size)
        ours, theirs = item_at[a], item_at[b]
        change = (ours ^ theirs) & -(
            tangle.fits[ours * kinds + tangle.kind_at[b]]
            & tangle.fits[theirs * kinds + tangle.kind_at[a]]
        )
        item_at[a], item_at[b] = ours ^ change, theirs ^ change


cdef inline void move_round_a_loop(Deal* deal, Tangle* tangle, int mark) noexcept:
    """Follow a random item to another kind that it fits, and so on, until a kind comes again.

    The items on that loop then each move on. The way back is exactly as likely, and unlike swaps,
    loops reach every deal and visit small kinds often.
    """
    cdef Kind* kind
    cdef int* choices
    cdef uint64_t bits
    cdef int carried, z = tangle.kind_at[below(deal, tangle.size)]
    while deal.kinds[z].mark != mark:
        kind, bits = &deal.kinds[z], random_word(deal)
        kind.mark = mark
        kind.pick = kind.start + scaled(<uint32_t>bits, kind.room)
        choices = choices_of(deal, tangle, tangle.item_at[kind.pick])
        kind.onward = choices[1 + scaled(bits >> 32, choices[0] - 1)]
        z = kind.onward = choices[choices[0]] if kind.onward == z else kind.onward
    kind = &deal.kinds[z]
    carried = tangle.item_at[kind.pick]
    while True:
        kind = &deal.kinds[kind.onward]
        tangle.item_at[kind.pick], carried = carried, tangle.item_at[kind.pick]
        if kind == &deal.kinds[z]:
            return
