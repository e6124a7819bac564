# A set's connected parts, and summaries that need no set for each. Part of _cells.pyx.

cdef list components_of(AnySet cells, bint diagonal):
    cdef const Extent* grid = &cells.grid.layout
    cdef Partition found
    cdef int i
    find_parts(grid, cells.bits, diagonal, &found)
    cdef list parts = PyList_New(found.parts)
    for i in range(found.parts):
        part = new_set(cells.grid)
        Py_INCREF(part)
        PyList_SET_ITEM(parts, i, part)
    for i in range(found.run_count):
        put_run(grid, &found.runs[i], (<AnySet>PyList_GET_ITEM(parts, found.runs[i].part)).bits)
    return parts


cdef AnySet pockets_of(AnySet cells, Py_ssize_t size):
    cdef AnySet out = new_set(cells.grid)
    find_pockets(&cells.grid.layout, cells.bits, size, out.bits)
    return out


cdef tuple census_of(AnySet cells, area):
    cdef const Extent* grid = &cells.grid.layout
    cdef const word* within = bits_of(area, cells.grid, "an area")
    cdef word members[MAX_WORDS]
    cdef Partition found
    members[0] = 0  # there is always a word, but compilers warn as if there might not be
    combine_words(cells.bits, c"&", within, grid.words, members)
    find_parts(grid, members, False, &found)
    return count_bits(members, grid.words), found.parts
