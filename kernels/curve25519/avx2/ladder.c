/* The Montgomery ladder on four lanes, two multiplications per bit.
 *
 * RFC 7748's step has a ninth product, by the peer's u, that would fill one lane of a third
 * multiplication. Since u is fixed, that product is a linear map of the limbs: a 10 x 10 matrix,
 * made once and applied with all four lanes at work. */
#include "curve25519/avx2/lanes.h"

/* Row i holds the limbs of u times the weight of limb i, four to a word. */
typedef struct {
    word row[LIMBS][3];
} multiplier;

static NOINLINE void make_multiplier(multiplier *by_u, fe u)
{
    *by_u = (multiplier){0};
    for (int i = 0; i < LIMBS; i++) {
        for (int j = 0; j < LIMBS; j++) {
            uint64_t both = u.limb[j / 2];
            by_u->row[i][j / 4][j % 4] = j % 2 == 0 ? both & limb_mask(0) : both >> 26;
        }
        u = brisk_fe_mul(u, (fe){{limb_mask(i) + 1}});
    }
}

/* Replaces lane 3 of `into` with u times lane 3 of `t`. In: t is at most 3 times tight. */
INLINE loose insert_product(loose into, const multiplier *by_u, tight t)
{
    word sums[3];

    EACH_LIMB (i) {
        word factor = QUAD_SHUFFLE(t.limb[i], 3, 3, 3, 3);
        UNROLLED_FOR (int j = 0; j < 3; j++)
            sums[j] =
                i == 0 ? mul32(factor, by_u->row[i][j]) : mul_add(sums[j], factor, by_u->row[i][j]);
    }
    HIDE("+m", sums);
    EACH_LIMB (i)
        into.limb[i] = SHUFFLE(word, into.limb[i], splat(sums[i / 4][i % 4]), 0, 1, 2, 7);
    return into;
}

/* Each pair of lanes (a, b) becomes (a + b, a + 2p - b): at most 3 times tight, so no carry. */
INLINE word sum_and_difference(word limb, int i)
{
    const word odd_lanes = {0, ~UINT64_C(0), 0, ~UINT64_C(0)};
    return QUAD_SHUFFLE(limb, 1, 0, 3, 2) + (limb ^ odd_lanes) +
           ((2 * narrow_limb_of_p(i) + 1) & odd_lanes);
}

/* `state` is (x2, z2, x3, z3). */
INLINE tight ladder_step(tight state, const multiplier *by_u, uint64_t swap_bit)
{
    /* DA + CB and (DA - CB)^2 are symmetric in the two points, so the conditional swap only
     * chooses which one is doubled: (P, Q) is (A, B) or (C, D). */
    word doubled = (word){2, 2, 0, 0} & mask_of_bit(swap_bit);
    tight left, right;
    loose scaled;

    EACH_LIMB (i) {
        word abcd = sum_and_difference(state.limb[i], i);
        left.limb[i] = permute_word(abcd, (word){0, 1, 3, 2} + doubled);
        right.limb[i] = permute_word(abcd, (word){0, 1, 0, 1} + doubled);
    }
    tight products = carry(mul(left, right)); /* (PP, QQ, DA, CB) */

    /* (PP, E, S, T) times (QQ, PP + a24 E, S, uT), where E = PP - QQ and S, T = DA +- CB. */
    EACH_LIMB (i) {
        word mixed = sum_and_difference(products.limb[i], i);
        word crossed = QUAD_SHUFFLE(products.limb[i], 1, 0, 3, 2);

        left.limb[i] = SHUFFLE(word, products.limb[i], mixed, 0, 5, 6, 7);
        scaled.limb[i] =
            SHUFFLE(word, crossed, mixed, 0, 1, 6, 7) + mul32(mixed, (word){0, A24, 0, 0});
    }
    return carry(mul(left, carry(insert_product(scaled, by_u, left))));
}

void brisk_ladder_avx2(fe *x, fe *z, const scalar *k, const fe *u)
{
    const fe start[4] = {FE_ONE, FE_ZERO, *u, FE_ONE};
    tight state = gather(start, 4);
    multiplier by_u;

    make_multiplier(&by_u, *u);
    for (unsigned bit = 255; bit-- > 0;)
        state = ladder_step(state, &by_u, ladder_swap_bit(k, bit));

    /* Bit 0 of a clamped scalar is 0, so no swap is pending. */
    *x = lane_of(state, 0);
    *z = lane_of(state, 1);
    wipe_vector_registers();
}
