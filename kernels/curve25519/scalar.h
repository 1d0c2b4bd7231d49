/* Integers below 2^256, and arithmetic on them mod L, the order of the base point. */
#ifndef BRISK_CURVE25519_SCALAR_H
#define BRISK_CURVE25519_SCALAR_H

#include <stdbool.h>

#include "base/u256.h"

typedef u256 scalar;

#define GROUP_ORDER ((scalar){{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 0x1000000000000000}})

INLINE scalar scalar_from_bytes(const uint8_t bytes[32])
{
    return (scalar){
        {load_le64(bytes), load_le64(bytes + 8), load_le64(bytes + 16), load_le64(bytes + 24)}};
}

INLINE void scalar_to_bytes(uint8_t bytes[32], scalar a)
{
    for (int i = 0; i < 4; i++)
        store_le64(bytes + 8 * i, a.word[i]);
}

/* RFC 7748's decodeScalar25519: a multiple of 8 in [2^254, 2^255). */
INLINE scalar scalar_clamped(const uint8_t bytes[32])
{
    scalar a = scalar_from_bytes(bytes);
    a.word[0] &= ~UINT64_C(7);
    a.word[3] = (a.word[3] & ~(UINT64_C(1) << 63)) | UINT64_C(1) << 62;
    return a;
}

/* a < b. Variable time. */
INLINE bool scalar_is_less(const scalar *a, const scalar *b)
{
    UNROLLED_FOR (int i = 3; i > 0; i--)
        if (a->word[i] != b->word[i])
            return a->word[i] < b->word[i];
    return a->word[0] < b->word[0];
}

/* A 512-bit little-endian integer mod L. Constant time. */
scalar brisk_scalar_from_digest(const uint8_t digest[64]);

/* a b + c mod L, for a, c < L and any b. Constant time. */
scalar brisk_scalar_mul_add(scalar a, scalar b, scalar c);

/* A fraction equal to k mod 8L, the order of the whole curve. Its denominator is odd and below
 * 2^128, so it is invertible mod 8L. Its numerator is below 2^255, and for nearly every k about
 * 128 bits long. */
typedef struct {
    scalar numerator, denominator;
    bool negative;
} fraction;

/* In: k < L. Variable time. */
fraction brisk_scalar_as_fraction(scalar k);

#endif
