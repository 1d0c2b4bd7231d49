/* 128-bit accumulators, from the compiler where it has them and from 32-bit products elsewhere.
 * Arithmetic wraps, so one type serves both signed and unsigned sums. Shifts are by 1 to 63. */
#ifndef BRISK_BASE_WIDE_H
#define BRISK_BASE_WIDE_H

#include <stdint.h>

#include "base/compiler.h"

#ifdef __SIZEOF_INT128__

typedef unsigned __int128 wide;

INLINE wide wide_of(uint64_t high, uint64_t low)
{
    return (wide)high << 64 | low;
}

INLINE uint64_t wide_low(wide a)
{
    return (uint64_t)a;
}

INLINE uint64_t wide_high(wide a)
{
    return (uint64_t)(a >> 64);
}

/* The 64 bits from bit `shift` up. */
INLINE uint64_t wide_bits(wide a, int shift)
{
    return (uint64_t)(a >> shift);
}

INLINE wide wide_add(wide a, wide b)
{
    return a + b;
}

INLINE wide wide_mul(uint64_t a, uint64_t b)
{
    return (wide)a * b;
}

INLINE wide wide_mul_signed(int64_t a, int64_t b)
{
    return (wide)((__int128)a * b);
}

#else

typedef struct {
    uint64_t high, low;
} wide;

INLINE wide wide_of(uint64_t high, uint64_t low)
{
    return (wide){high, low};
}

INLINE uint64_t wide_low(wide a)
{
    return a.low;
}

INLINE uint64_t wide_high(wide a)
{
    return a.high;
}

INLINE uint64_t wide_bits(wide a, int shift)
{
    return a.low >> shift | a.high << (64 - shift);
}

/* The carry comes from logic, since a 64-bit comparison is a branch on some 32-bit targets. */
INLINE wide wide_add(wide a, wide b)
{
    uint64_t low = a.low + b.low;
    uint64_t carry = ((a.low & b.low) | ((a.low | b.low) & ~low)) >> 63;
    return (wide){a.high + b.high + carry, low};
}

static inline wide wide_mul(uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t bottom = a0 * b0;
    uint64_t first = a1 * b0 + (bottom >> 32);
    uint64_t second = a0 * b1 + (uint32_t)first;
    return (wide){a1 * b1 + (first >> 32) + (second >> 32), second << 32 | (uint32_t)bottom};
}

static inline wide wide_mul_signed(int64_t a, int64_t b)
{
    wide product = wide_mul((uint64_t)a, (uint64_t)b);
    product.high -= (uint64_t)(a & (b >> 63)) + (uint64_t)(b & (a >> 63));
    return product;
}

#endif

INLINE wide wide_mul_add(wide sum, uint64_t a, uint64_t b)
{
    return wide_add(sum, wide_mul(a, b));
}

INLINE wide wide_shift_signed(wide a, int shift)
{
    return wide_of((uint64_t)((int64_t)wide_high(a) >> shift), wide_bits(a, shift));
}

/* The low word of a * b + addend + *carry. The high word is the next *carry. */
INLINE uint64_t mul_add_carry(uint64_t a, uint64_t b, uint64_t addend, uint64_t *carry)
{
    wide sum = wide_add(wide_mul_add(wide_of(0, addend), a, b), wide_of(0, *carry));
    *carry = wide_high(sum);
    return wide_low(sum);
}

/* a + b + *carry, where *carry is 0 or 1 before and after. */
INLINE uint64_t add_carry(uint64_t a, uint64_t b, uint64_t *carry)
{
    return mul_add_carry(a, 1, b, carry);
}

#endif
