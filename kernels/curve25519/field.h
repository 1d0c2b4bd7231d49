/* Integers mod p = 2^255 - 19, in five limbs of radix 2^51. The front end and the portable back
 * end compute with these, and every back end takes and returns them.
 *
 * "Reduced" limbs are below 2^51 + 2^18. Every function accepts limbs below 2^54 unless it says
 * otherwise. All run in constant time. */
#ifndef BRISK_CURVE25519_FIELD_H
#define BRISK_CURVE25519_FIELD_H

#include <stdbool.h>

#include "base/wide.h"

typedef struct {
    uint64_t limb[5];
} fe;

#define LOW_51_BITS ((UINT64_C(1) << 51) - 1)
#define FE_ZERO ((fe){{0}})
#define FE_ONE ((fe){{1}})

INLINE uint64_t limb_of_p(int i)
{
    return i == 0 ? LOW_51_BITS - 18 : LOW_51_BITS;
}

INLINE fe fe_add(fe a, fe b)
{
    UNROLLED_FOR (int i = 0; i < 5; i++)
        a.limb[i] += b.limb[i];
    return a;
}

/* a + 4p - b. b is at most the sum of three reduced values. */
INLINE fe fe_sub(fe a, fe b)
{
    UNROLLED_FOR (int i = 0; i < 5; i++)
        a.limb[i] += 4 * limb_of_p(i) - b.limb[i];
    return a;
}

/* In: any limbs. Out: reduced. */
INLINE fe fe_carry(fe a)
{
    fe r;
    r.limb[0] = (a.limb[0] & LOW_51_BITS) + 19 * (a.limb[4] >> 51);
    UNROLLED_FOR (int i = 1; i < 5; i++)
        r.limb[i] = (a.limb[i] & LOW_51_BITS) + (a.limb[i - 1] >> 51);
    return r;
}

/* In: columns below 77 * 2^108, the last below 5 * 2^108, so that every carry fits a word. */
INLINE fe fe_from_columns(const wide column[5])
{
    fe r;
    r.limb[0] = (wide_low(column[0]) & LOW_51_BITS) + 19 * wide_bits(column[4], 51);
    UNROLLED_FOR (int i = 1; i < 5; i++)
        r.limb[i] = (wide_low(column[i]) & LOW_51_BITS) + wide_bits(column[i - 1], 51);
    return fe_carry(r);
}

/* Out: reduced. */
INLINE fe fe_mul_inline(fe a, fe b)
{
    wide column[5];
    UNROLLED_FOR (int k = 0; k < 5; k++) {
        column[k] = wide_mul(a.limb[0], b.limb[k]);
        UNROLLED_FOR (int i = 1; i < 5; i++)
            column[k] =
                wide_mul_add(column[k], a.limb[i], i <= k ? b.limb[k - i] : 19 * b.limb[k + 5 - i]);
    }
    return fe_from_columns(column);
}

/* Out: reduced. */
INLINE fe fe_square_inline(fe a)
{
    wide column[5];
    UNROLLED_FOR (int k = 0; k < 5; k++) {
        column[k] = wide_of(0, 0);
        UNROLLED_FOR (int i = 0; i < 5; i++) {
            int j = i <= k ? k - i : k + 5 - i;
            if (i <= j)
                column[k] = wide_mul_add(column[k], i < j ? 2 * a.limb[i] : a.limb[i],
                                         i <= k ? a.limb[j] : 19 * a.limb[j]);
        }
    }
    return fe_from_columns(column);
}

/* The same product out of line, for all but inner loops. */
fe brisk_fe_mul(fe a, fe b);

/* Ignores bit 255 and accepts values from p up. Out: reduced. */
fe brisk_fe_from_bytes(const uint8_t bytes[32]);

/* The least residue, little-endian. */
void brisk_fe_to_bytes(uint8_t bytes[32], fe a);

bool brisk_fe_is_zero(fe a);

/* The low bit of the least residue: RFC 8032's sign. */
unsigned brisk_fe_is_odd(fe a);

/* 1 / a, and 0 for 0. Out: reduced. */
fe brisk_fe_invert(fe a);

#endif
