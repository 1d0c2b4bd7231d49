/* Integers as wide as a register, which need no extension between steps. */
#ifndef BRISK_LATTICE_REGISTERS_H
#define BRISK_LATTICE_REGISTERS_H

#include <stdint.h>

#include "base/compiler.h"

typedef intptr_t word;
typedef uintptr_t unsigned_word;
enum { WORD_BITS = 8 * sizeof(word) };

#ifdef __SIZEOF_INT128__
typedef __int128 double_word;
typedef unsigned __int128 unsigned_double_word;
#else
typedef int64_t double_word;
typedef uint64_t unsigned_double_word;
#endif

/* Eight to a turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name */
#define EACH_COEFFICIENT(i)                         \
    for (size_t first = 0; first < 256; first += 8) \
        UNROLLED_FOR (size_t step = 0, i = first; step < 8; step++, i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Hidden from the optimiser, which would trade a multiplication by it for several shifts. */
INLINE word in_register(word value)
{
    HIDE("+r", value);
    return value;
}

/* Hidden from the optimiser, which would keep a pointer for each load through it. */
INLINE const void *one_pointer(const void *pointer)
{
    HIDE("+r", pointer);
    return pointer;
}

/* Keeps the scheduler from starting so many later loads that registers run out. */
INLINE void finish_step(void)
{
    __asm__ volatile("" : : : "memory");
}

/* The low half of the product. */
INLINE word multiply_low(word a, word b)
{
    return (word)((unsigned_word)a * (unsigned_word)b);
}

INLINE word multiply_high(word a, word b)
{
    return (word)((double_word)a * b >> WORD_BITS);
}

INLINE unsigned_word multiply_high_unsigned(unsigned_word a, unsigned_word b)
{
    return (unsigned_word)((unsigned_double_word)a * b >> WORD_BITS);
}

#endif
