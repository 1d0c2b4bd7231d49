/* The Montgomery ladder, as RFC 7748, 5 writes it. */
#include "base/secret.h"
#include "curve25519/backend.h"

INLINE fe choose(uint64_t mask, fe set, fe clear)
{
    UNROLLED_FOR (int i = 0; i < 5; i++)
        clear.limb[i] ^= (clear.limb[i] ^ set.limb[i]) & mask;
    return clear;
}

void brisk_ladder_portable(fe *x, fe *z, const scalar *k, const fe *u)
{
    fe x2 = FE_ONE, z2 = FE_ZERO, x3 = *u, z3 = FE_ONE;

    for (unsigned bit = 255; bit-- > 0;) {
        /* The sum is symmetric in the two points, so the swap only chooses which one is doubled. */
        uint64_t swap = mask_of_bit(ladder_swap_bit(k, bit));
        fe a = fe_add(x2, z2), b = fe_sub(x2, z2), c = fe_add(x3, z3), d = fe_sub(x3, z3);
        fe da = fe_mul_inline(d, a), cb = fe_mul_inline(c, b);
        fe aa = fe_square_inline(choose(swap, c, a)), bb = fe_square_inline(choose(swap, d, b));
        fe e = fe_sub(aa, bb);

        x3 = fe_square_inline(fe_add(da, cb));
        z3 = fe_mul_inline(fe_square_inline(fe_sub(da, cb)), *u);
        x2 = fe_mul_inline(aa, bb);
        z2 = fe_mul_inline(e, fe_add(aa, fe_mul_inline(e, (fe){{A24}})));
    }
    /* Bit 0 of a clamped scalar is 0, so no swap is pending. */
    *x = x2;
    *z = z2;
}
