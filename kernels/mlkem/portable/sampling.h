/* sample_uniform() and sample_noise(). */
#ifndef BRISK_MLKEM_PORTABLE_SAMPLING_H
#define BRISK_MLKEM_PORTABLE_SAMPLING_H

#include "lattice/bit_string.h"
#include "mlkem/backend.h"

static size_t sample_uniform(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    int16_t *list = ((poly_ntt *)out)->at;

    for (const uint8_t *b = block; b < block + keccak_rate(BRISK_SHAKE128); b += 3) {
        const int candidates[2] = {b[0] | (b[1] & 15) << 8, b[1] >> 4 | b[2] << 4};

        for (int i = 0; i < 2 && filled < N; i++) {
            list[filled] = (int16_t)candidates[i];
            filled += candidates[i] < Q;
        }
    }
    return filled;
}

static void sample_noise(poly *out, const uint8_t *bytes, unsigned eta)
{
    const uint32_t lowest = eta == 2 ? 0x5555 : 0x249249, mask = (1U << eta) - 1;
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i += 4) {
        uint32_t bits = read_bits(&from, 8 * eta), counts = 0;

        for (unsigned j = 0; j < eta; j++)
            counts += bits >> j & lowest;
        UNROLLED_FOR (int j = 0; j < 4; j++, counts >>= 2 * eta)
            out->at[i + j] = (int16_t)((counts & mask) - (counts >> eta & mask));
    }
}

#endif
