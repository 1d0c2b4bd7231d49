/* ntt() and inverse_ntt(). */
#ifndef BRISK_MLKEM_PORTABLE_TRANSFORM_H
#define BRISK_MLKEM_PORTABLE_TRANSFORM_H

#include "mlkem/portable/reduction.h"

/* Each layer adds less than q to the bound. */
static void ntt(poly_ntt *out, const poly *in)
{
    const int16_t *zeta = &brisk_mlkem_zetas[1];

    memcpy(out->at, in->at, sizeof out->at);
    UNROLLED_FOR (int layer = 0; layer < LAYERS; layer++) {
        const int length = 128 >> layer;

        for (int16_t *f = out->at; f < out->at + N; f += 2 * length) {
            int16_t z = *zeta++;

            for (int j = 0; j < length; j++) {
                int16_t t = multiply(f[j + length], z);
                f[j + length] = (int16_t)(f[j] - t);
                f[j] = (int16_t)(f[j] + t);
            }
        }
    }
}

/* Scaling first brings the input below 2^11, so four layers of sums fit before one reduction. */
static void inverse_ntt(poly *out, const poly_ntt *in)
{
    const int16_t *zeta = &brisk_mlkem_zetas[127];

    for (int i = 0; i < N; i++)
        out->at[i] = multiply(in->at[i], INVERSE_SCALE);
    UNROLLED_FOR (int layer = LAYERS - 1; layer >= 0; layer--) {
        const int length = 128 >> layer;

        for (int16_t *f = out->at; f < out->at + N; f += 2 * length) {
            int16_t z = *zeta--;

            for (int j = 0; j < length; j++) {
                int16_t sum = (int16_t)(f[j] + f[j + length]);
                f[j + length] = multiply((int16_t)(f[j + length] - f[j]), z);
                f[j] = (int16_t)(layer == 3 ? centered(sum) : sum);
            }
        }
    }
}

#endif
