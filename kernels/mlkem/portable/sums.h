/* rescale_and_add() and accumulate(). */
#ifndef BRISK_MLKEM_PORTABLE_SUMS_H
#define BRISK_MLKEM_PORTABLE_SUMS_H

#include "mlkem/portable/reduction.h"

static void rescale_and_add(poly_ntt *restrict sum, const poly_ntt *restrict addend)
{
    for (int i = 0; i < N; i++)
        sum->at[i] = canonical((int16_t)(multiply(sum->at[i], R_SQUARED) + addend->at[i]));
}

static void accumulate(poly *restrict sum, const poly *restrict addend, int16_t sign)
{
    for (int i = 0; i < N; i++)
        sum->at[i] = (int16_t)(sum->at[i] + sign * addend->at[i]);
}

#endif
