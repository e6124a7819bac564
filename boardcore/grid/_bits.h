/* Counting and finding the bits of one word, on any C compiler. */
#ifndef BOARDCORE_BITS_H
#define BOARDCORE_BITS_H

#include <stdint.h>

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

#endif
