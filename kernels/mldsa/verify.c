/* ML-DSA.Verify_internal (FIPS 204, Algorithm 8). Everything here is public. */
#include "mldsa/keys.h"

/* HintBitUnpack's checks: each polynomial's positions rise, and the unused ones are zero. */
static bool hints_are_canonical(const brisk_mldsa_set *set, const uint8_t *positions)
{
    size_t next = 0;

    for (size_t i = 0; i < set->k; i++) {
        size_t first = next, end = positions[set->omega + i];

        if (end < first || end > set->omega)
            return false;
        for (; next < end; next++)
            if (next > first && positions[next] <= positions[next - 1])
                return false;
    }
    for (; next < set->omega; next++)
        if (positions[next] != 0)
            return false;
    return true;
}

/* UseHint, on the parts of row i. */
static void use_hints(const brisk_mldsa_set *set, poly *high, const poly *low,
                      const uint8_t *positions, size_t i)
{
    const int32_t last = set->gamma2 == WIDE_GAMMA2 ? 15 : 43;

    for (size_t n = i == 0 ? 0 : positions[set->omega + i - 1]; n < positions[set->omega + i];
         n++) {
        int32_t moved = high->at[positions[n]] + (low->at[positions[n]] > 0 ? 1 : -1);
        high->at[positions[n]] = moved < 0 ? last : moved > last ? 0 : moved;
    }
}

/* Transforms z into the first l polynomials. False if it is too large. */
static NOINLINE bool read_z(const mldsa_backend *backend, const brisk_mldsa_set *set, poly_ntt *out,
                            const uint8_t *signature)
{
    ALIGNED(64) poly z;

    for (size_t i = 0; i < set->l; i++) {
        backend->unpack(&z, signature + z_offset(set, i), set->z_bits, gamma1_of(set));
        if (backend->reaches(&z, gamma1_of(set) - beta_of(set)))
            return false;
        backend->ntt(&out[i], &z);
    }
    return true;
}

static NOINLINE void recover_w1(const mldsa_backend *backend, const brisk_mldsa_set *set,
                                uint8_t *w1_bytes, const brisk_mldsa_verifier *verifier,
                                const poly_ntt *z_and_c, const uint8_t *hints)
{
    ALIGNED(64) poly_ntt product;
    ALIGNED(64) poly high, low;

    for (size_t i = 0; i < set->k; i++) {
        backend->dot(&product, &verifier->rows[i * (set->l + 1)], z_and_c, set->l + 1);
        backend->inverse_ntt(&high, &product);
        backend->decompose(&high, &low, &high, set->gamma2);
        use_hints(set, &high, &low, hints, i);
        backend->pack(w1_bytes + i * 32 * w1_bits(set), &high, w1_bits(set), 0);
    }
}

bool brisk_mldsa_verify(brisk_level level, const brisk_mldsa_set *set, const uint8_t *signature,
                        const brisk_mldsa_verifier *verifier,
                        const uint8_t mu[BRISK_MLDSA_MU_BYTES])
{
    const mldsa_backend *backend = mldsa_backend_at(level);
    const uint8_t *hints = signature + z_offset(set, set->l);
    uint8_t mu_and_w1[BRISK_MLDSA_MU_BYTES + MAX_W1_BYTES], expected[MAX_CHALLENGE_BYTES];
    ALIGNED(64) poly_ntt z_and_c[MAX_L + 1];

    if (!hints_are_canonical(set, hints) || !read_z(backend, set, z_and_c, signature))
        return false;
    brisk_mldsa_challenge(level, set, &z_and_c[set->l], signature);
    memcpy(mu_and_w1, mu, BRISK_MLDSA_MU_BYTES);
    recover_w1(backend, set, mu_and_w1 + BRISK_MLDSA_MU_BYTES, verifier, z_and_c, hints);
    brisk_keccak(level, BRISK_SHAKE256, expected, set->challenge_bytes, mu_and_w1,
                 BRISK_MLDSA_MU_BYTES + set->k * 32 * w1_bits(set));
    return memcmp(expected, signature, set->challenge_bytes) == 0;
}
