/* What ML-DSA's key handling, signing and verification share. */
#ifndef BRISK_MLDSA_KEYS_H
#define BRISK_MLDSA_KEYS_H

#include "base/secret.h"
#include "mldsa/backend.h"

struct brisk_mldsa_verifier {
    uint8_t tr[64];
    /* k rows of l + 1: a row of A, then -t1 2^d, so that a row times (z, c) is w'. */
    poly_ntt rows[];
};

struct brisk_mldsa_signer {
    uint8_t key[32], unused[32];
    poly_ntt parts[]; /* s1, s2, t0 */
};

/* Stack that each operation on secrets wipes when it ends. */
enum { MLDSA_STACK = 10 * 1024 };

INLINE int32_t gamma1_of(const brisk_mldsa_set *set)
{
    return 1 << (set->z_bits - 1);
}

INLINE int32_t beta_of(const brisk_mldsa_set *set)
{
    return (int32_t)(set->tau * set->eta);
}

INLINE unsigned w1_bits(const brisk_mldsa_set *set)
{
    return set->gamma2 == WIDE_GAMMA2 ? 4 : 6;
}

enum { MAX_W1_BYTES = MAX_K * 32 * 4, MAX_CHALLENGE_BYTES = 64 };

/* A signature is the challenge's seed, z, and then the hints. */
INLINE size_t z_offset(const brisk_mldsa_set *set, size_t i)
{
    return set->challenge_bytes + i * 32 * set->z_bits;
}

/* The transform of SampleInBall (Algorithm 29). Variable time. */
void brisk_mldsa_challenge(brisk_level level, const brisk_mldsa_set *set, poly_ntt *out,
                           const uint8_t *seed);

#endif
