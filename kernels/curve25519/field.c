#include "curve25519/field.h"

#include "base/bytes.h"
#include "base/secret.h"

fe brisk_fe_mul(fe a, fe b)
{
    return fe_mul_inline(a, b);
}

fe brisk_fe_from_bytes(const uint8_t bytes[32])
{
    return (fe){{
        load_le64(bytes) & LOW_51_BITS,
        load_le64(bytes + 6) >> 3 & LOW_51_BITS,
        load_le64(bytes + 12) >> 6 & LOW_51_BITS,
        load_le64(bytes + 19) >> 1 & LOW_51_BITS,
        load_le64(bytes + 24) >> 12 & LOW_51_BITS,
    }};
}

/* The least residue, in limbs below 2^51. */
INLINE fe canonical(fe a)
{
    a = fe_carry(a);

    /* Now a < 2p, and a >= p exactly if a + 19 reaches bit 255. */
    uint64_t carry = 19;
    UNROLLED_FOR (int i = 0; i < 5; i++)
        carry = (a.limb[i] + carry) >> 51;
    carry *= 19;
    UNROLLED_FOR (int i = 0; i < 5; i++) {
        carry += a.limb[i];
        a.limb[i] = carry & LOW_51_BITS;
        carry >>= 51;
    }
    return a;
}

void brisk_fe_to_bytes(uint8_t bytes[32], fe a)
{
    a = canonical(a);
    UNROLLED_FOR (int i = 0; i < 4; i++)
        store_le64(bytes + 8 * i, a.limb[i] >> 13 * i | a.limb[i + 1] << (51 - 13 * i));
}

bool brisk_fe_is_zero(fe a)
{
    a = canonical(a);
    return mask_if_zero(a.limb[0] | a.limb[1] | a.limb[2] | a.limb[3] | a.limb[4]) & 1;
}

unsigned brisk_fe_is_odd(fe a)
{
    return canonical(a).limb[0] & 1;
}
