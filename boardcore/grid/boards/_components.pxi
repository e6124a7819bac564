# A set's connected parts, and summaries that need no set for each. Part of _cells.pyx.

cdef inline bint take_part(const Extent* grid, word* rest, word* part, bint diagonal) noexcept:
    """Move the first connected part out of rest, unless it is empty."""
    cdef int i, seed = next_bit(rest, grid.words, 0)
    if seed < 0:
        return False
    for i in range(grid.words):
        part[i] = 0
    put(part, seed)
    flood(grid, part, rest, diagonal, PY_SSIZE_T_MAX)
    combine_words(rest, c"-", part, grid.words, rest)
    return True


cdef list components_of(AnySet cells, bint diagonal):
    cdef word rest[MAX_WORDS]
    cdef word part[MAX_WORDS]
    memcpy(rest, cells.bits, cells.grid.layout.words * sizeof(word))
    parts = []
    while take_part(&cells.grid.layout, rest, part, diagonal):
        parts.append(copy_set(cells.grid, part))
    return parts


cdef AnySet pockets_of(AnySet cells, Py_ssize_t size):
    cdef const Extent* grid = &cells.grid.layout
    cdef AnySet out = new_set(cells.grid)
    cdef word rest[MAX_WORDS]
    cdef word part[MAX_WORDS]
    memcpy(rest, cells.bits, grid.words * sizeof(word))
    while take_part(grid, rest, part, False):
        if count_bits(part, grid.words) < size:
            combine_words(out.bits, c"|", part, grid.words, out.bits)
    return out


cdef tuple census_of(AnySet cells, area):
    cdef const Extent* grid = &cells.grid.layout
    cdef const word* within = bits_of(area, cells.grid, "an area")
    cdef word rest[MAX_WORDS]
    cdef word part[MAX_WORDS]
    combine_words(cells.bits, c"&", within, grid.words, rest)
    cdef int members = count_bits(rest, grid.words), parts = 0
    while take_part(grid, rest, part, False):
        parts += 1
    return members, parts
