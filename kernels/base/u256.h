/* Integers below 2^256, and arithmetic on them mod an odd modulus, in constant time. */
#ifndef BRISK_BASE_U256_H
#define BRISK_BASE_U256_H

#include "base/secret.h"
#include "base/wide.h"

typedef struct {
    uint64_t word[4]; /* least significant first */
} u256;

typedef struct {
    u256 value;
    uint64_t minus_inverse; /* mod 2^64 */
} modulus;

/* The 64 bits of a from `bit` up, where 0 <= bit < 256. */
INLINE uint64_t u256_bits_from(const u256 *a, int bit)
{
    uint64_t above = bit < 192 ? a->word[bit / 64 + 1] : 0;
    return a->word[bit / 64] >> bit % 64 | above << 1 << (63 - bit % 64);
}

INLINE uint64_t u256_mask_if_zero(u256 a)
{
    return mask_if_zero(a.word[0] | a.word[1] | a.word[2] | a.word[3]);
}

INLINE u256 u256_select(uint64_t mask, u256 set, u256 clear)
{
    UNROLLED_FOR (int i = 0; i < 4; i++)
        clear.word[i] ^= (clear.word[i] ^ set.word[i]) & mask;
    return clear;
}

/* These wrap, and set the flag to 0 or 1. */
INLINE u256 u256_add(u256 a, u256 b, uint64_t *carry)
{
    *carry = 0;
    UNROLLED_FOR (int i = 0; i < 4; i++)
        a.word[i] = add_carry(a.word[i], b.word[i], carry);
    return a;
}

INLINE u256 u256_sub(u256 a, u256 b, uint64_t *borrow)
{
    uint64_t carry = 1;

    UNROLLED_FOR (int i = 0; i < 4; i++)
        a.word[i] = add_carry(a.word[i], ~b.word[i], &carry);
    *borrow = carry ^ 1;
    return a;
}

INLINE uint64_t u256_mask_if_less(u256 a, u256 b)
{
    uint64_t borrow;

    u256_sub(a, b, &borrow);
    return mask_of_bit(borrow);
}

/* top 2^256 + a, mod m. In: that is below 2m. */
INLINE u256 reduce_once(u256 a, uint64_t top, u256 m)
{
    uint64_t borrow;
    u256 difference = u256_sub(a, m, &borrow);

    return u256_select(mask_of_bit(borrow & ~top), a, difference);
}

/* In: a, b < m, here and below. */
INLINE u256 add_mod(u256 a, u256 b, u256 m)
{
    uint64_t carry;
    u256 sum = u256_add(a, b, &carry);

    return reduce_once(sum, carry, m);
}

INLINE u256 sub_mod(u256 a, u256 b, u256 m)
{
    uint64_t borrow, carry;
    u256 difference = u256_sub(a, b, &borrow);

    return u256_add(difference, u256_select(mask_of_bit(borrow), m, (u256){{0}}), &carry);
}

/* a b / 2^256 mod m, for a < m and any b. The running sum stays below 2m. */
INLINE u256 montgomery_mul(u256 a, u256 b, modulus m)
{
    u256 sum = {{0}};
    uint64_t top = 0;

    UNROLLED_FOR (int i = 0; i < 4; i++) {
        uint64_t product_carry = 0, carry = 0;

        UNROLLED_FOR (int j = 0; j < 4; j++)
            sum.word[j] = mul_add_carry(a.word[j], b.word[i], sum.word[j], &product_carry);
        uint64_t multiple = sum.word[0] * m.minus_inverse;
        mul_add_carry(multiple, m.value.word[0], sum.word[0], &carry);
        UNROLLED_FOR (int j = 1; j < 4; j++)
            sum.word[j - 1] = mul_add_carry(multiple, m.value.word[j], sum.word[j], &carry);
        sum.word[3] = add_carry(product_carry, carry, &top);
    }
    return reduce_once(sum, top, m.value);
}

#endif
