/* Operations on one word or two. Define BOARDCORE_NO_BUILTINS to test the plain C fallbacks. */
#ifndef BOARDCORE_BITS_H
#define BOARDCORE_BITS_H

#include <stdint.h>
#include <string.h>

#if defined(__GNUC__) && !defined(BOARDCORE_NO_BUILTINS)
#define BC_BUILTINS 1
#endif

static inline int bc_popcount(uint64_t bits) {
#if defined(BC_BUILTINS) && (defined(__POPCNT__) || defined(__aarch64__))
    return __builtin_popcountll(bits);
#else
#if defined(BC_BUILTINS) && defined(__x86_64__) && defined(__linux__)
    /* Baseline x86-64 lacks the instruction. This test is one load and a predictable branch. */
    if (__builtin_expect(__builtin_cpu_supports("popcnt") != 0, 1)) {
        __asm__ volatile("popcnt %0, %0" : "+r"(bits) : : "cc");
        return (int)bits;
    }
#endif
    bits -= (bits >> 1) & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + ((bits >> 2) & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (int)((bits * UINT64_C(0x0101010101010101)) >> 56);
#endif
}

/* The position of the lowest set bit. There must be one. */
static inline int bc_lowest(uint64_t bits) {
#ifdef BC_BUILTINS
    return __builtin_ctzll(bits);
#else
    return bc_popcount(~bits & (bits - 1));
#endif
}

/* Two words as one value. Every x86-64 and ARM64 processor has registers of that size, but
   compilers do not find them unaided at -O2. */
#ifdef BC_BUILTINS
typedef uint64_t bc_pair __attribute__((vector_size(16)));
#define BC_PAIRWISE(x, op, y) x = x op y
#define BC_SHIFT(x, op, n) x = x op (uint64_t)(n)
#else
typedef struct { uint64_t a, b; } bc_pair;
#define BC_PAIRWISE(x, op, y) x.a = x.a op y.a, x.b = x.b op y.b
#define BC_SHIFT(x, op, n) x.a = x.a op (n), x.b = x.b op (n)
#endif

static inline bc_pair bc_load(const uint64_t *words) {
    bc_pair pair;
    memcpy(&pair, words, sizeof pair);
    return pair;
}

static inline void bc_store(uint64_t *words, bc_pair pair) { memcpy(words, &pair, sizeof pair); }
static inline bc_pair bc_both(bc_pair x, bc_pair y) { BC_PAIRWISE(x, &, y); return x; }
static inline bc_pair bc_either(bc_pair x, bc_pair y) { BC_PAIRWISE(x, |, y); return x; }

/* The 128 bits that start from 0 to 63 bits into three words. */
static inline bc_pair bc_shifted(const uint64_t *words, uint64_t shift) {
    bc_pair low = bc_load(words), high = bc_load(words + 1);
    BC_SHIFT(low, >>, shift);
    BC_SHIFT(high, <<, 1);
    BC_SHIFT(high, <<, 63 - shift);
    return bc_either(low, high);
}

#endif
