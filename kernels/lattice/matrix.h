/* How ML-KEM and ML-DSA draw their public matrix. */
#ifndef BRISK_LATTICE_MATRIX_H
#define BRISK_LATTICE_MATRIX_H

#include "keccak/batch.h"

/* The 256 coefficients of one entry, from SHAKE128(rho || column || row). */
INLINE keccak_job matrix_entry_job(keccak_sampler *sampler, void *out, const uint8_t rho[32],
                                   size_t row, size_t column)
{
    return (keccak_job){.function = BRISK_SHAKE128,
                        .head = rho,
                        .head_size = 32,
                        .nonce = (uint16_t)(column | row << 8),
                        .nonce_size = 2,
                        .sampler = sampler,
                        .out = out,
                        .wanted = 256};
}

#endif
