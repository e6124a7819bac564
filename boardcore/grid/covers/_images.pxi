# Listing tilings, with the help of symmetry once that is worth a look. Part of _search.pyx.
#
# A listing begins plainly, so a caller who wants only a few tilings pays for nothing more. If it
# proves hard work, it starts again with the shortcut of _symmetry.py, and gives each tiling that it
# finds along with its images. It needs no record of those that it has given already. The plain
# search finds tilings in the order of their options' numbers, so they are the ones that sort no
# later than its last.

cdef int rising(const void* left, const void* right) noexcept nogil:
    return (<const int*>left)[0] - (<const int*>right)[0]


@cython.final
@cython.internal
cdef class Mirrors:
    """The images of tilings under the symmetries of a shortcut."""

    cdef Cover cover
    cdef list group
    cdef dict orbits
    cdef int* images  # by symmetry and option: one more than its image, once that is known
    cdef int* last  # the options of the last tiling that the plain search gave
    cdef int last_count

    def __cinit__(self, Tiler plain not None, shortcut):
        self.cover, self.group, self.orbits = plain.cover, shortcut.group, shortcut.orbits
        self.images = <int*>PyMem_Calloc(len(self.group) * self.cover.option_count, sizeof(int))
        self.last = <int*>PyMem_Calloc(self.cover.cells, sizeof(int))
        if not self.images or not self.last:
            raise MemoryError
        self.last_count = plain.laid(self.last)

    def __dealloc__(self):
        PyMem_Free(self.images)
        PyMem_Free(self.last)

    cdef int image(self, int symmetry, int option) except -1:
        cdef int* known = &self.images[symmetry * self.cover.option_count + option]
        if not known[0]:
            cells, kinds = self.group[symmetry]
            _, kind, covered = self.cover.described(option)
            known[0] = 1 + self.cover.option_over(kinds[kind], [cells[cell] for cell in covered])
        return known[0] - 1

    cdef bint is_new(self, const int* options, int count) noexcept:
        cdef int i
        for i in range(min(count, self.last_count)):
            if options[i] != self.last[i]:
                return options[i] > self.last[i]
        return False

    cdef list family(self, Tiler search):
        """The tilings that the one just found stands for, less any that were given before."""
        cdef int options[MAX_WORDS * 64]
        cdef int moved[MAX_WORDS * 64]
        cdef int i, symmetry, count = search.laid(options)
        symmetries = [0]  # which moves nothing
        for i in range(count):
            if search.weights[options[i]] > 1:
                symmetries = self.orbits[options[i]]
        cdef list tilings = []
        for symmetry in symmetries:
            for i in range(count):
                moved[i] = self.image(symmetry, options[i])
            qsort(moved, count, sizeof(int), rising)
            if self.is_new(moved, count):
                tilings.append(self.cover.arranged(moved, count))
        return tilings


def list_tilings(Cover cover not None, limit, word plain_steps, word steps_each, find_shortcut):
    if not (cover.required or cover.owed):
        yield ()
        return
    cdef Tiler search = Tiler(cover, read_limit(limit), True)
    shortcut = None
    while shortcut is None:
        if not search.resume():
            return
        yield search.tiling()
        plain_steps += steps_each
        if find_shortcut is not None and search.steps >= plain_steps:
            shortcut, find_shortcut = find_shortcut(), None
    cdef Mirrors mirrors = Mirrors(search, shortcut)
    search = Tiler(cover, read_limit(limit), True, shortcut)
    while search.resume():
        for tiling in mirrors.family(search):
            yield tiling
