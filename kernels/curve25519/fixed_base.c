#include "curve25519/fixed_base.h"

static comb_scalar recode(const scalar *k)
{
    comb_scalar recoded;
    uint64_t carry = 0;

    for (int i = 0; i < 4; i++)
        recoded.word[i] = add_carry(k->word[i], 0x7777777777777777, &carry);
    return recoded;
}

/* Multiplies as many of the `count` scalars as suit one call of the back end; says how many. */
static size_t multiply_some(const curve25519_backend *backend, point *out, const scalar *k,
                            size_t count)
{
    comb_scalar recoded[MAX_LANES];

    /* With half the lanes idle, one scalar at a time is as fast. */
    if (2 * count <= backend->lanes) {
        recoded[0] = recode(k);
        backend->base_mul(out, recoded);
        return 1;
    }
    count = min_size(count, backend->lanes);
    for (size_t i = 0; i < backend->lanes; i++)
        recoded[i] = recode(&k[min_size(i, count - 1)]);
    backend->base_mul_lanes(out, recoded);
    return count;
}

static void encode(point_encoding encoding, uint8_t out[32], const point *p, fe inverse_of_z)
{
    brisk_fe_to_bytes(out, brisk_fe_mul(p->y, inverse_of_z));
    if (encoding == EDWARDS_Y_AND_SIGN)
        out[31] |= (uint8_t)(brisk_fe_is_odd(brisk_fe_mul(p->x, inverse_of_z)) << 7);
}

void brisk_encode_base_multiples(brisk_level level, point_encoding encoding, uint8_t *out,
                                 const scalar *k, size_t count)
{
    const curve25519_backend *backend = backend_at(level);
    /* Room for a last call that fills idle lanes too. */
    point points[count == 1 ? 1 : MAX_BATCH];
    fe product = FE_ONE;

    ASSERT_BOUND(count >= 1 && count <= MAX_BATCH);
    for (size_t done = 0; done < count;)
        done += multiply_some(backend, &points[done], &k[done], count - done);

    /* Montgomery's trick. Each numerator is scaled by the denominators before it, so that it is
     * left to divide by the product up to its own. None is zero: the addition law is complete,
     * and Z = Y only at the neutral point. */
    for (size_t i = 0; i < count; i++) {
        point *p = &points[i];

        if (encoding == MONTGOMERY_U)
            *p = (point){.y = fe_add(p->z, p->y), .z = fe_sub(p->z, p->y)};
        else
            p->x = brisk_fe_mul(p->x, product);
        p->y = brisk_fe_mul(p->y, product);
        product = brisk_fe_mul(product, p->z);
    }
    fe inverse = brisk_fe_invert(product);
    for (size_t i = count - 1; i > 0; i--) {
        encode(encoding, out + 32 * i, &points[i], inverse);
        inverse = brisk_fe_mul(inverse, points[i].z);
    }
    encode(encoding, out, &points[0], inverse);
}
