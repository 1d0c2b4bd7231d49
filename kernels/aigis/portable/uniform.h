/* sample_uniform(). */
#ifndef BRISK_AIGIS_PORTABLE_UNIFORM_H
#define BRISK_AIGIS_PORTABLE_UNIFORM_H

#include "aigis/portable/candidates.h"

static bool sample_uniform(poly_ntt *out, const uint8_t bytes[PADDED_UNIFORM_BYTES])
{
    size_t filled = 0;

    for (const uint8_t *group = bytes; group < bytes + UNIFORM_BYTES; group += GROUP_BYTES) {
        UNROLLED_FOR (int i = 0; i < 8; i++) {
            const int16_t value = candidate(group, i);

            out->at[filled] = value;
            filled += value < Q;
            if (filled == N)
                return true;
        }
    }
    return false;
}

#endif
