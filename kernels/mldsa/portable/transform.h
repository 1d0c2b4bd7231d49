/* ntt() and inverse_ntt(). */
#ifndef BRISK_MLDSA_PORTABLE_TRANSFORM_H
#define BRISK_MLDSA_PORTABLE_TRANSFORM_H

#include "mldsa/portable/reduction.h"

/* Each layer adds less than q to the bound. */
static void ntt(poly_ntt *out, const poly *in)
{
    const int32_t *zeta = &brisk_mldsa_zetas[1];

    for (int i = 0; i < N; i++)
        out->at[i] = in->at[i];
    UNROLLED_FOR (int layer = 0; layer < LAYERS; layer++) {
        const int length = 128 >> layer;

        for (int32_t *f = out->at; f < out->at + N; f += 2 * length) {
            int64_t z = *zeta++;

            for (int j = 0; j < length; j++) {
                int32_t t = montgomery_reduce(z * f[j + length]);
                f[j + length] = f[j] - t;
                f[j] += t;
            }
        }
    }
}

/* Each layer doubles the bound, and 256q still fits. */
static void inverse_ntt(poly *out, const poly_ntt *in)
{
    const int64_t scale = ((int64_t)INVERSE_SCALE << 32) % Q;
    const int32_t *zeta = &brisk_mldsa_zetas[N - 1];

    for (int i = 0; i < N; i++)
        out->at[i] = in->at[i];
    UNROLLED_FOR (int layer = LAYERS - 1; layer >= 0; layer--) {
        const int length = 128 >> layer;

        for (int32_t *f = out->at; f < out->at + N; f += 2 * length) {
            int64_t z = *zeta--;

            for (int j = 0; j < length; j++) {
                int32_t sum = f[j] + f[j + length];
                f[j + length] = montgomery_reduce(z * (f[j + length] - f[j]));
                f[j] = sum;
            }
        }
    }
    for (int i = 0; i < N; i++)
        out->at[i] = centered(montgomery_reduce(scale * out->at[i]));
}

#endif
