/* Sums and shuffles of packed elements, for formulas that spread one point over both lanes. A sum
 * or difference of tight values is at most 3 times tight, and can be multiplied with no carry. */
#ifndef BRISK_CURVE25519_AARCH64_N1_PACKED_H
#define BRISK_CURVE25519_AARCH64_N1_PACKED_H

#include "curve25519/aarch64-n1/lanes.h"

INLINE packed carry_packed(loose a)
{
    return pack(carry(a));
}

INLINE uint32x4_t packed_2p(int i)
{
    const uint32_t even = 2 * (uint32_t)narrow_limb_of_p(2 * i), odd = 2 * (uint32_t)limb_mask(1);
    return (uint32x4_t){even, even, odd, odd};
}

INLINE packed add_packed(packed a, packed b)
{
    EACH_PACKED (i)
        a.limbs[i] += b.limbs[i];
    return a;
}

/* In: b is tight. */
INLINE packed sub_packed(packed a, packed b)
{
    EACH_PACKED (i)
        a.limbs[i] += packed_2p(i) - b.limbs[i];
    return a;
}

INLINE packed swapped(packed a)
{
    EACH_PACKED (i)
        a.limbs[i] = vrev64q_u32(a.limbs[i]);
    return a;
}

/* The first element of each, and the second of each. */
INLINE packed firsts(packed a, packed b)
{
    EACH_PACKED (i)
        a.limbs[i] = vtrn1q_u32(a.limbs[i], b.limbs[i]);
    return a;
}

INLINE packed seconds(packed a, packed b)
{
    EACH_PACKED (i)
        a.limbs[i] = vtrn2q_u32(a.limbs[i], b.limbs[i]);
    return a;
}

/* The first element, and zero. */
INLINE packed first_alone(packed a)
{
    EACH_PACKED (i)
        a.limbs[i] &= (uint32x4_t){~0U, 0, ~0U, 0};
    return a;
}

INLINE packed packed_of(fe first, fe second)
{
    return pack(gather((const fe[]){first, second}, 2));
}

void brisk_ladder_aarch64_n1(fe *x, fe *z, const scalar *k, const fe *u);
void brisk_evaluate_sum_aarch64_n1(point *out, const public_sum *sum);

#endif
