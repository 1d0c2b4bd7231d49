/* Arithmetic mod L by Montgomery's method, with R = 2^256. */
#include "curve25519/scalar.h"

#include "curve25519/tables.h"

/* a b / R mod L, for a < L and any b. */
static scalar multiply(scalar a, scalar b)
{
    return montgomery_mul(a, b, (modulus){GROUP_ORDER, 0xd2b51da312547e1b});
}

scalar brisk_scalar_from_digest(const uint8_t digest[64])
{
    return add_mod(multiply(brisk_scalar_r, scalar_from_bytes(digest)),
                   multiply(brisk_scalar_r_squared, scalar_from_bytes(digest + 32)), GROUP_ORDER);
}

scalar brisk_scalar_mul_add(scalar a, scalar b, scalar c)
{
    return add_mod(multiply(a, multiply(brisk_scalar_r_squared, b)), c, GROUP_ORDER);
}
