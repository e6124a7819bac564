/* find_anchors of _placements.pyx, four words at a time, for x86-64 processors that have AVX2.
   Only this function is compiled for them, and it is called only once bc_has_wide() has said so.
   So one wheel runs anywhere. */
#ifndef BOARDCORE_WIDE_H
#define BOARDCORE_WIDE_H

#include "_bits.h"

#if defined(BC_BUILTINS) && defined(__x86_64__) && defined(__linux__)
#include <immintrin.h>

#define BC_WIDE __attribute__((target("avx2,popcnt")))

static int bc_has_wide(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

BC_WIDE static inline __m256i bc_wide_load(const uint64_t *words) {
    return _mm256_loadu_si256((const __m256i *)words);
}

/* The 256 bits that start `down` bits into five words. `up` is 64 less that: 64 shifts all out. */
BC_WIDE static inline __m256i bc_wide_shifted(const uint64_t *words, __m256i down, __m256i up) {
    return _mm256_or_si256(
        _mm256_srlv_epi64(bc_wide_load(words), down),
        _mm256_sllv_epi64(bc_wide_load(words + 1), up));
}

/* `cells` has an x and a y for each of `size` cells. `touching` may be NULL. */
BC_WIDE static int bc_wide_anchors(
    const unsigned char *cells, int size, int width, int stride,
    const uint64_t *room, const uint64_t *within, const uint64_t *touching, uint64_t *out
) {
    int count = 0;
    for (int start = 0; start < stride; start += 4) {
        __m256i fit = bc_wide_load(room + start), meet = _mm256_setzero_si256();
        for (int cell = 0; cell < size; cell++) {
            size_t offset = (size_t)cells[2 * cell + 1] * width + cells[2 * cell];
            size_t at = start + (offset >> 6);
            __m256i down = _mm256_set1_epi64x(offset & 63);
            __m256i up = _mm256_sub_epi64(_mm256_set1_epi64x(64), down);
            fit = _mm256_and_si256(fit, bc_wide_shifted(within + at, down, up));
            if (touching) meet = _mm256_or_si256(meet, bc_wide_shifted(touching + at, down, up));
        }
        if (touching) fit = _mm256_and_si256(fit, meet);
        _mm256_storeu_si256((__m256i *)(out + start), fit);
        count += __builtin_popcountll(out[start]) + __builtin_popcountll(out[start + 1]);
        count += __builtin_popcountll(out[start + 2]) + __builtin_popcountll(out[start + 3]);
    }
    return count;
}

#else
#define bc_has_wide() 0
#define bc_wide_anchors(cells, size, width, stride, room, within, touching, out) 0
#endif

#endif
