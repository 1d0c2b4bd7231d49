/* Arithmetic mod L by Montgomery's method, with R = 2^256. */
#include "curve25519/scalar.h"

#include "base/secret.h"
#include "base/wide.h"
#include "curve25519/tables.h"

/* In: a < 2L. Out: a mod L. */
INLINE scalar reduce_once(scalar a)
{
    scalar difference;
    uint64_t no_borrow = 1;

    UNROLLED_FOR (int i = 0; i < 4; i++)
        difference.word[i] = add_carry(a.word[i], ~GROUP_ORDER.word[i], &no_borrow);
    uint64_t take = mask_of_bit(no_borrow);
    UNROLLED_FOR (int i = 0; i < 4; i++)
        a.word[i] ^= (a.word[i] ^ difference.word[i]) & take;
    return a;
}

/* In: a, b < L. */
INLINE scalar add(scalar a, scalar b)
{
    uint64_t carry = 0;

    UNROLLED_FOR (int i = 0; i < 4; i++)
        a.word[i] = add_carry(a.word[i], b.word[i], &carry);
    return reduce_once(a);
}

/* a b / R mod L, for a < L and any b. The running sum stays below 2L. */
static scalar montgomery_mul(scalar a, scalar b)
{
    const uint64_t minus_inverse_of_order = 0xd2b51da312547e1b; /* mod 2^64 */
    scalar sum = {{0}};

    UNROLLED_FOR (int i = 0; i < 4; i++) {
        uint64_t top = 0, carry = 0;

        UNROLLED_FOR (int j = 0; j < 4; j++)
            sum.word[j] = mul_add_carry(a.word[j], b.word[i], sum.word[j], &top);
        uint64_t m = sum.word[0] * minus_inverse_of_order;
        mul_add_carry(m, GROUP_ORDER.word[0], sum.word[0], &carry);
        UNROLLED_FOR (int j = 1; j < 4; j++)
            sum.word[j - 1] = mul_add_carry(m, GROUP_ORDER.word[j], sum.word[j], &carry);
        sum.word[3] = top + carry;
    }
    return reduce_once(sum);
}

scalar brisk_scalar_from_digest(const uint8_t digest[64])
{
    return add(montgomery_mul(brisk_scalar_r, scalar_from_bytes(digest)),
               montgomery_mul(brisk_scalar_r_squared, scalar_from_bytes(digest + 32)));
}

scalar brisk_scalar_mul_add(scalar a, scalar b, scalar c)
{
    return add(montgomery_mul(a, montgomery_mul(brisk_scalar_r_squared, b)), c);
}
