from ._bits cimport Extent, word

cdef enum:
    MAX_SLOTS = 32
    MAX_KINDS = 256
    NO_MATCH = -1

cdef enum Geometry:
    ANYWHERE
    LINE
    AROUND

cdef struct PatternSlot:
    unsigned short piece
    unsigned short ground  # the kind plus one, or 0 for any ground

# A slot whose place does not depend on its order. Those of one kind of piece are adjacent.
cdef struct LooseSlot:
    unsigned short piece
    unsigned short ground
    unsigned char index  # in Spec.slots
    unsigned char alike  # how many loose slots want this kind of piece

cdef struct Spec:
    Geometry geometry
    bint wide  # a line may have gaps, or a centre has eight neighbours
    int size
    int loose_size
    int grounded  # slots with a ground condition
    PatternSlot slots[MAX_SLOTS]  # the last is repeated to fill it
    LooseSlot loose[MAX_SLOTS]

cdef struct Lineup:
    const Extent* grid
    const word* pieces[MAX_KINDS]
    const word* ground[MAX_KINDS + 1]  # numbered as in PatternSlot

cdef int fewest_waivers(const Spec* spec, const Lineup* board, int budget, int* cells) except -2
cdef int most_met(const Spec* spec, const Lineup* board, int budget) except -2
cdef int fewest_missing(
    const Spec* spec, Lineup* board, const word* free, int budget, word* wanted
) except -2
