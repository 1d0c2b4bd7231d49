/* The matrix's candidates, one at a time. */
#ifndef BRISK_AIGIS_PORTABLE_CANDIDATES_H
#define BRISK_AIGIS_PORTABLE_CANDIDATES_H

#include "aigis/backend.h"

/* Candidate i of a group. With i constant, this reads only the bytes that hold it. */
INLINE int16_t candidate(const uint8_t group[GROUP_BYTES], int i)
{
    const uint8_t *b = group + Q_BITS * i / 8;
    const int offset = Q_BITS * i % 8;
    const int bits = b[0] | b[1] << 8 | (offset + Q_BITS > 16 ? b[2] << 16 : 0);

    return (int16_t)(bits >> offset & ((1 << Q_BITS) - 1));
}

#endif
