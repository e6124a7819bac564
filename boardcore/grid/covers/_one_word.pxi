# Counting, when the cells fit in one word and the counters in another. Part of _search.pyx.
#
# It searches as walk() does, but a count never stops to hand anything over, so it can recurse and
# keep its state in registers. Most steps are dead ends, and no branch predicts which: so it first
# tries all the options at a cell, with no such branch, and then follows the live ones. Its steps
# are so cheap that a look for walled-in cells would cost as much as it saved.

cdef struct Child:
    const Option* option
    word open
    int cell


cdef inline Child* try_each(
    Tiler search, word cells, word stock, const Option* options, word open, int slack, Child* child
) noexcept nogil:
    """Write the options that leave a way to go on, or nothing to fill, and give their end."""
    cdef const Option* option
    cdef const CellProbe* site
    cdef const CellProbe* sites = search.sites
    cdef int cell, cell_probes = search.cover.cell_probes, stock_probes = search.cover.stock_probes
    cdef word filled, left, opened
    while open:
        option = options + lowest(open)
        open &= open - 1
        filled, left = cells | option.cells, stock + option.tick
        cell = lowest_empty(<OneWord>1, &filled, 0, 1)
        site = sites + cell
        opened = (
            site.members & probed(site.table, filled >> (cell & 63) >> 1, cell_probes)
            & probed(site.table + cell_probes * ENTRIES, left, stock_probes)
        )
        child[0] = Child(option, opened, cell)
        child += (opened | site.doubt != 0) & (site.needs & ~left == 0) & (option.spent <= slack)
    return child


cdef word count_from(
    Tiler search, word cells, word stock, int group, word open, int owed, int slack
) noexcept nogil:
    """The tilings that begin with one of a group's open options. See search.stop for failure."""
    cdef Child children[64]
    cdef const int* first_group = search.cover.first_group
    cdef const Option* option = search.cover.options + search.cover.groups[group].option
    cdef word state[2]
    cdef word* entry
    cdef word found, began, total = 0

    search.steps += popcount(open)
    if search.steps > search.until:
        search.catch_breath()
        if search.stop != PAUSED:
            return 0
    cdef Child* end = try_each(search, cells, stock, option, open, slack, children)
    cdef Child* child = children
    while child != end:
        option = child.option
        state[0], state[1] = cells | option.cells, stock + option.tick
        entry = entry_for(search, state, 2) if search.memo else NULL
        if left_to_others(search, state, 2, option, child.cell, owed):
            found = 0
        elif child.cell >= search.cover.required and owed == option.due:
            found = 1
        elif entry and holds(entry, state, 2):
            found = entry[2]
            search.hits += 1
        else:
            began, found, open = search.steps, 0, child.open
            for group in range(first_group[child.cell], first_group[child.cell + 1]):
                if group > first_group[child.cell]:
                    open = open_options(<OneWord>1, search, state, group, child.cell)
                found = add_up(search, found, 1, count_from(
                    search, state[0], state[1], group, open, owed - option.due, slack - option.spent
                ))
                if search.stop != PAUSED:
                    return 0
            if search.memo and search.steps - began >= WORTH_KEEPING:
                entry = entry_for(search, state, 2)
                entry[0], entry[1], entry[2] = state[0], state[1], found
        if found:
            total = add_up(search, total, weight_of(search, option), found)
        child += 1
    return total


cdef void list_sites(Tiler search) noexcept nogil:
    cdef const int* first_group = search.cover.first_group
    cdef int cell, group
    for cell in range(search.cover.cells + 1):
        group = first_group[cell]
        search.sites[cell] = CellProbe(
            search.cover.allowed + search.cover.groups[group].probe * ENTRIES,
            search.members[group],
            cell >= search.cover.required or first_group[cell + 1] > group + 1,
            <word>(cell > search.deadline) << (search.needed_bit & 63),
        )


cdef word count_one_word(Tiler search) noexcept nogil:
    cdef word total = 0
    cdef int group
    list_sites(search)
    for group in range(search.cover.first_group[1] if search.slack >= 0 else 0):
        total = add_up(search, total, 1, count_from(
            search, search.state[0], search.state[1], group,
            open_options(<OneWord>1, search, search.state, group, 0), search.owed, search.slack,
        ))
        if search.stop != PAUSED:
            break
    return total
