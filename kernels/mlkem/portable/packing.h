/* encode(), decode(), compress() and decompress(). */
#ifndef BRISK_MLKEM_PORTABLE_PACKING_H
#define BRISK_MLKEM_PORTABLE_PACKING_H

#include "lattice/bit_string.h"
#include "mlkem/portable/reduction.h"

static void encode(uint8_t bytes[POLY_BYTES], const poly_ntt *in)
{
    bit_writer to = {.next = bytes};

    for (int i = 0; i < N; i++)
        write_bits(&to, (uint32_t)in->at[i], 12);
}

static bool decode(poly_ntt *out, const uint8_t bytes[POLY_BYTES])
{
    bit_reader from = {.next = bytes};
    uint32_t excess = 0;

    for (int i = 0; i < N; i++) {
        out->at[i] = (int16_t)read_bits(&from, 12);
        excess |= (uint32_t)(Q - 1 - out->at[i]);
    }
    return !(excess >> 31);
}

/* 2580335 / 2^33 is close enough to 1 / q that the rounding is exact for every input. */
static void compress(uint8_t *bytes, const poly *in, unsigned d)
{
    bit_writer to = {.next = bytes};

    for (int i = 0; i < N; i++) {
        uint32_t scaled = ((uint32_t)canonical(in->at[i]) << d) + Q / 2;
        write_bits(&to, (uint32_t)(scaled * UINT64_C(2580335) >> 33) & ((1U << d) - 1), d);
    }
}

static void decompress(poly *out, const uint8_t *bytes, unsigned d)
{
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i++)
        out->at[i] = (int16_t)((read_bits(&from, d) * Q + (1U << d >> 1)) >> d);
}

#endif
