/* The Montgomery ladder, two multiplications deep per bit.
 *
 * RFC 7748's step ends with z3 = u (DA - CB)^2, a third multiplication that waits for the second.
 * Here the spare lanes carry u x3 and u z3 along. With S = DA + CB, T = DA - CB, and a prime
 * marking a factor u:
 *
 *     x3 = S S     z3 = T T'     x3' = S S'     z3' = T' T'
 *
 * where S' and T' come from D'A and C'B, in the same multiplication as DA and CB. S and T^2 are
 * symmetric in the two points, so the conditional swap only chooses which one is doubled. */
#include "curve25519/avx512/lanes.h"

#define ODD_LANES ((word){0, ~UINT64_C(0), 0, ~UINT64_C(0), 0, ~UINT64_C(0), 0, ~UINT64_C(0)})

INLINE loose swap_neighbours(loose a)
{
    EACH_LIMB (i)
        a.limb[i] = QUAD_SHUFFLE(a.limb[i], 1, 0, 3, 2);
    return a;
}

/* Each pair of lanes (a, b) becomes (a + b, a - b). */
INLINE loose sums_and_differences(loose a)
{
    return add_or_sub(swap_neighbours(a), a, ODD_LANES);
}

/* carry(a + scale b). In: limbs below 2^62, scale below 2^17. */
INLINE tight scale_add_carry(loose a, word scale, loose b)
{
    const word zero = {0};
    word low[5], up[5];
    tight r;

    EACH_LIMB (i) {
        word high = madd52_high(zero, b.limb[i], scale);

        low[i] = madd52_low(a.limb[i], b.limb[i], scale);
        up[i] = madd52_low(high + high, b.limb[i] >> 52, scale + scale) + (low[i] >> 51);
    }
    r.limb[0] = madd52_low(low[0] & LOW_51_BITS, up[4], splat(19));
    UNROLLED_FOR (int i = 1; i < 5; i++)
        r.limb[i] = (low[i] & LOW_51_BITS) + up[i - 1];
    return r;
}

/* `state` is (x2, z2, x3, z3, x3', z3', unused, unused). */
INLINE loose ladder_step(loose state, uint64_t swap_bit)
{
    /* (A, B, C, D, C', D') */
    tight first = carry(sums_and_differences(state));

    /* (PP, QQ, DA, CB, D'A, C'B, PP, QQ), where (P, Q) is (A, B) or, after a swap, (C, D). */
    word doubled = (word){2, 2, 0, 0, 0, 0, 2, 2} & mask_of_bit(swap_bit);
    loose products = mul(permute(first, (word){0, 1, 3, 2, 5, 4, 0, 1} + doubled),
                         permute(first, (word){0, 1, 0, 1, 0, 1, 0, 1} + doubled));

    /* (QQ, E, S, T, S', T', PP, F), where E = PP - QQ and F = PP + a24 E. */
    loose mixed = sums_and_differences(products), base;
    EACH_LIMB (i)
        base.limb[i] = blend64(0x3e, mixed.limb[i], QUAD_SHUFFLE(products.limb[i], 1, 1, 2, 2));
    tight second = scale_add_carry(base, (word){0, 0, 0, 0, 0, 0, 0, A24}, mixed);

    return mul(permute(second, (word){6, 1, 2, 3, 2, 5, 0, 0}),
               permute(second, (word){0, 7, 2, 5, 4, 5, 0, 0}));
}

void brisk_ladder_avx512(fe *x, fe *z, const scalar *k, const fe *u)
{
    const fe start[6] = {FE_ONE, FE_ZERO, *u, FE_ONE, brisk_fe_mul(*u, *u), *u};
    loose state = loosen(gather(start, 6));

    for (unsigned bit = 255; bit-- > 0;)
        state = ladder_step(state, ladder_swap_bit(k, bit));

    /* Bit 0 of a clamped scalar is 0, so no swap is pending. */
    tight result = carry(state);
    *x = lane_of(result, 0);
    *z = lane_of(result, 1);
    wipe_vector_registers();
}
