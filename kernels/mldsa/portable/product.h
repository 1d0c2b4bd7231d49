/* dot(). */
#ifndef BRISK_MLDSA_PORTABLE_PRODUCT_H
#define BRISK_MLDSA_PORTABLE_PRODUCT_H

#include "mldsa/portable/reduction.h"

static void dot(poly_ntt *out, const poly_ntt *a, const poly_ntt *b, size_t count)
{
    for (int i = 0; i < N; i++) {
        int64_t sum = 0;

        for (size_t term = 0; term < count; term++)
            sum += (int64_t)a[term].at[i] * b[term].at[i];
        out->at[i] = montgomery_reduce(sum);
    }
}

#endif
