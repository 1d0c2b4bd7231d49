/* sample_uniform(), sample_eta2() and sample_eta4(). */
#ifndef BRISK_MLDSA_PORTABLE_SAMPLING_H
#define BRISK_MLDSA_PORTABLE_SAMPLING_H

#include "mldsa/portable/reduction.h"

static size_t sample_uniform(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    for (const uint8_t *b = block; b < block + keccak_rate(BRISK_SHAKE128) && filled < N; b += 3) {
        int32_t candidate = b[0] | b[1] << 8 | (b[2] & 0x7f) << 16;

        ((poly_ntt *)out)->at[filled] = candidate;
        filled += candidate < Q;
    }
    return filled;
}

INLINE size_t sample_bounded(poly *out, size_t filled, const uint8_t *block, int32_t eta)
{
    enum { CANDIDATES = 2 * 136 };
    uint8_t kept[CANDIDATES];

    for (size_t i = 0; i < CANDIDATES; i++)
        kept[i] = (uint8_t)(sign_of((block[i / 2] >> i % 2 * 4 & 15) - first_rejected(eta)) & 1);
    /* Public: which candidates are rejected says nothing of the kept ones. */
    brisk_declassify(kept, sizeof kept);
    for (size_t i = 0; i < CANDIDATES && filled < N; i++) {
        out->at[filled] = bounded_coefficient(block[i / 2] >> i % 2 * 4 & 15, eta);
        filled += kept[i];
    }
    return filled;
}

static size_t sample_eta2(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    return sample_bounded(out, filled, block, 2);
}

static size_t sample_eta4(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    return sample_bounded(out, filled, block, 4);
}

#endif
