/* Vector types and helpers for avx2 code. C's operators and SHUFFLE work lane by lane. */
#ifndef BRISK_BASE_VEC256_H
#define BRISK_BASE_VEC256_H

#include <immintrin.h>
#include <stdint.h>

#include "base/compiler.h"

typedef uint64_t u64x4 __attribute__((vector_size(32)));

INLINE u64x4 load256(const void *memory)
{
    return (u64x4)_mm256_loadu_si256(memory);
}

/* The product of the low 32 bits of each lane. */
INLINE u64x4 mul32(u64x4 a, u64x4 b)
{
    return (u64x4)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

/* The same value, hidden from the optimiser. */
INLINE u64x4 opaque256(u64x4 value)
{
    __asm__("" : "+x"(value));
    return value;
}

/* Clears every vector register. Ends each operation on secrets. */
INLINE void wipe_vector_registers(void)
{
    __asm__ volatile("" : : : "memory");
    _mm256_zeroall();
}

#endif
