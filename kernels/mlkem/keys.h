/* What ML-KEM's key handling and its encapsulation share. */
#ifndef BRISK_MLKEM_KEYS_H
#define BRISK_MLKEM_KEYS_H

#include "lattice/kem.h"
#include "mlkem/backend.h"

struct brisk_mlkem_expanded {
    uint8_t hash[32], unused[32];
    /* k + 1 rows of k: the transpose of A, then t. Encryption multiplies each by the same vector.
     */
    poly_ntt rows[];
};

/* Stack that each operation wipes when it ends. */
enum { MLKEM_STACK = 14 * 1024 };

/* A private key is s, then these. */
INLINE size_t hash_offset(size_t k)
{
    return BRISK_MLKEM_PRIVATE_BYTES(k) - 64;
}

INLINE size_t rejection_seed_offset(size_t k)
{
    return BRISK_MLKEM_PRIVATE_BYTES(k) - 32;
}

/* Room for the output of PRF_eta. */
typedef struct {
    uint8_t bytes[64 * 3];
} noise;

INLINE void add_noise_job(keccak_batch *batch, noise *out, const uint8_t seed[32], size_t nonce,
                          unsigned eta)
{
    add_job(batch, noise_job(out->bytes, seed, nonce, eta));
}

static inline void noise_ntt(const mlkem_backend *backend, poly_ntt *out, const noise *in,
                             unsigned eta)
{
    ALIGNED(64) poly sampled;

    backend->sample_noise(&sampled, in->bytes, eta);
    backend->ntt(out, &sampled);
}

#endif
