# The search itself, which stops and resumes at any step. Part of _search.pyx.

cdef inline word weight_of(Tiler search, const Option* option) noexcept nogil:
    return search.weights[option - search.cover.options] if search.weights else 1


cdef inline word add_up(Tiler search, word total, word weight, word found) noexcept nogil:
    if (weight > 1 and found > UINT64_MAX // weight) or total + weight * found < total:
        search.stop = OVERFLOW
    return total + weight * found


cdef inline bint in_time(Size size, Tiler search, const word* state, int cell) noexcept nogil:
    """Whether the piece that a shortcut needs has been laid, or still can be."""
    cdef word counters = state[1 if Size is OneWord else search.needed_bit >> 6]
    return (cell <= search.deadline) | (counters >> (search.needed_bit & 63)) & 1


cdef inline bint walls_in(Tiler search, word filled) noexcept nogil:
    """Whether a one-word state has an empty cell that is too cut off for any piece to cover."""
    return ~filled & search.cover.sociable & ~beside(search.cover.gaps, ~filled) != 0


cdef inline bint left_to_others(
    Tiler search, const word* state, int words, const Option* option, int cell, int owed
) noexcept nogil:
    """Whether an option passes the fork or ends a tiling short of it, into another's share."""
    if option.first >= search.fork:
        return False
    if cell < search.fork and not (cell >= search.cover.required and owed == option.due):
        return False
    return <int>((mix(state, words, 0) >> 32) % search.threads) != search.thread


cdef inline word probed(const word* table, word bits, int probes) noexcept nogil:
    """The options that some chunks of state leave open. By threes, which compilers unroll."""
    cdef word members = ~(<word>0)
    while probes > 0:
        members &= (
            table[bits & (ENTRIES - 1)]
            & table[ENTRIES + (bits >> CHUNK & (ENTRIES - 1))]
            & table[2 * ENTRIES + (bits >> 2 * CHUNK & (ENTRIES - 1))]
        )
        table += STRIDE * ENTRIES
        bits >>= STRIDE * CHUNK
        probes -= STRIDE
    return members


cdef inline word open_options(
    Size size, Tiler search, const word* state, int index, int cell
) noexcept nogil:
    cdef const OptionGroup* group = &search.cover.groups[index]
    cdef const word* table = search.cover.allowed + group.probe * ENTRIES
    cdef word members = search.members[index]
    cdef int i, at, probes = search.cover.cell_probes
    if Size is OneWord:
        members &= probed(table, state[0] >> cell >> 1, probes)
        members &= probed(table + probes * ENTRIES, state[1], search.cover.stock_probes)
    else:
        for i in range(group.probes):
            at = search.cover.probe_bits[group.probe + i]
            members &= table[i * ENTRIES + ((state[at >> 6] >> (at & 63)) & (ENTRIES - 1))]
    return members


cdef inline void play(
    Size size, Cover cover, word* state, const Option* option, bint undo
) noexcept nogil:
    cdef word tick = 0 - option.tick if undo else option.tick
    cdef const PieceStock* kind
    cdef const Footprint* form
    cdef int i, cell
    if Size is OneWord:
        state[0] ^= option.cells
        state[1] += tick
    elif option.kind == BLANK:
        state[option.first >> 6] ^= option.cells
    else:
        kind = &cover.kinds[option.kind]
        form = &kind.forms[option.orientation]
        state[kind.counter] += tick
        for i in range(form.size):
            cell = cell_of(cover.number, cover.grid.layout.width, form, option.anchor, i)
            if cell != IGNORED:
                state[cell >> 6] ^= (<word>1) << (cell & 63)


cdef int dig_moat(Tiler search, word* state, const Option* option) noexcept nogil:
    """Fill the empty cells around a piece as blanks, and give their number."""
    cdef word around[MAX_WORDS]
    cdef int cell, bit = -1, count = 0
    if option.kind != BLANK:
        search.cover.surround(option, around)
        while (bit := next_bit(around, search.cover.grid.layout.words, bit + 1)) >= 0:
            cell = search.cover.number[bit]
            if cell != IGNORED and not has(state, cell):
                put(state, cell)
                search.moats[search.moats_end + count] = cell
                count += 1
    search.moats[search.moats_end + count] = count
    search.moats_end += count + 1
    return count


cdef inline int last_moat(Tiler search) noexcept nogil:
    return search.moats[search.moats_end - 1]


cdef inline void take_back(
    Size size, Tiler search, word* state, const Option* option, bint apart
) noexcept nogil:
    cdef int i, cell, count
    play(size, search.cover, state, option, True)
    if apart:
        count = last_moat(search)
        search.moats_end -= count + 1
        for i in range(count):
            cell = search.moats[search.moats_end + i]
            state[cell >> 6] ^= (<word>1) << (cell & 63)


cdef inline int lowest_empty(Size size, const word* state, int after, int words) noexcept nogil:
    cdef int i
    if Size is OneWord:
        return lowest(~state[0]) if ~state[0] else 64
    else:
        for i in range(after >> 6, words):
            if ~state[i]:
                return i * 64 + lowest(~state[i])
        return words * 64


cdef inline word* entry_for(Tiler search, const word* state, int words) noexcept nogil:
    return search.memo + (mix(state, words, 0) & (search.memo_size - 1)) * (words + 1)


cdef inline bint holds(const word* entry, const word* state, int words) noexcept nogil:
    """A blank entry holds nothing: every state that is looked up has a cell filled."""
    cdef word differs = 0
    cdef int i
    for i in range(words):
        differs |= entry[i] ^ state[i]
    return not differs


cdef inline const word* in_memory(Size size, Tiler search, const word* state) noexcept nogil:
    """The state at an address that can be passed on, which leaves a short one in its registers."""
    if Size is OneWord:
        search.state[0], search.state[1] = state[0], state[1]
    return search.state


cdef Halt walk(Size size, Tiler search, word until) noexcept nogil:
    """Take steps until there is something to report. A step lays one piece."""
    cdef int words = 2 if Size is OneWord else search.cover.state_words
    cdef word pair[2]  # a copy that the compiler can keep in registers
    cdef word* state = search.state
    if Size is OneWord:
        pair[0], pair[1] = state[0], state[1]
        state = pair
    cdef Fork* frame = search.frames + search.depth
    cdef const int* first_group = search.cover.first_group
    cdef const Option* option
    cdef word* entry
    cdef word opened, found, steps = search.steps
    cdef int i, cell, group, spent, owed = search.owed, slack = search.slack
    cdef bint complete, recording = search.diagram is not None
    cdef bint apart = Size is ManyWords and search.cover.apart and not search.cover.rough
    cdef Halt stop

    while True:
        complete = False
        if frame.open:
            if steps == until:
                stop = PAUSED
                break
            steps += 1
            option = search.cover.options + search.cover.groups[frame.group].option
            option += lowest(frame.open)
            frame.open &= frame.open - 1
            if option.spent > slack:
                continue
            frame.option = option
            play(size, search.cover, state, option, False)
            spent = option.spent
            if apart:
                spent += dig_moat(search, state, option)
                if spent > slack:
                    take_back(size, search, state, option, apart)
                    continue
            cell = lowest_empty(size, state, frame.cell, search.cover.cell_words)
            if left_to_others(search, state, words, option, cell, owed):
                take_back(size, search, state, option, apart)
                continue
            if cell >= search.cover.required and owed == option.due:
                found = ending(search, in_memory(size, search, state)) if recording else 1
                complete = True
            else:
                group = first_group[cell]
                opened = open_options(size, search, state, group, cell)
                # A recording is not cut short: its steps decide which tiling a seed draws.
                if (
                    (not opened and first_group[cell + 1] == group + 1)
                    or not in_time(size, search, state, cell)
                    or (Size is OneWord and not recording and walls_in(search, state[0]))
                ):
                    take_back(size, search, state, option, apart)
                    continue
                entry = entry_for(search, state, words) if search.memo else NULL
                # A listing has to visit every tiling, so it skips only the dead ends.
                if entry and holds(entry, state, words) and not (search.listing and entry[words]):
                    found = entry[words]
                    search.hits += search.listing
                else:
                    owed -= option.due
                    slack -= spent
                    frame += 1
                    frame[0] = Fork(opened, 0, steps, NULL, group, cell)
                    continue
        elif frame.group + 1 < first_group[frame.cell + 1]:
            frame.group += 1
            frame.open = open_options(size, search, state, frame.group, frame.cell)
            continue
        elif frame == search.frames:
            stop = FINISHED
            break
        else:
            found = search.diagram.add_node(frame.tilings) if recording else frame.tilings
            if search.memo != NULL and (
                steps - frame.began >= WORTH_KEEPING or (recording and found != DEAD_END)
            ):
                entry = entry_for(search, state, words)
                for i in range(words):
                    entry[i] = state[i]
                entry[words] = found
            frame -= 1
            option = frame.option
            owed += option.due
            slack += option.spent + (last_moat(search) if apart else 0)

        take_back(size, search, state, option, apart)
        if not recording:
            frame.tilings = add_up(search, frame.tilings, weight_of(search, option), found)
        elif search.diagram.full:
            search.stop = OVERFLOW
        elif found != DEAD_END:
            record(search, in_memory(size, search, state), option, found)
            frame.tilings += 1
        if search.stop == OVERFLOW:
            stop = OVERFLOW
            break
        if complete and search.listing:
            stop = FOUND
            break

    if Size is OneWord:
        search.state[0], search.state[1] = pair[0], pair[1]
    search.depth, search.steps = frame - search.frames, steps
    search.owed, search.slack = owed, slack
    return stop
