/* The matrix times a vector in k + 2 polynomials: the vector comes an element at a time, and each
 * meets a column of the matrix, which is made an entry at a time. */
#ifndef BRISK_MLDSA_SMALL_H
#define BRISK_MLDSA_SMALL_H

#include "lattice/small.h"
#include "mldsa/signature.h"

/* An entry of the matrix at 24 bits a coefficient. */
enum { KEPT_WORDS = N * 3 / 4 };

typedef struct {
    brisk_level level;
    const mldsa_backend *backend;
    const brisk_mldsa_set *set;
    const uint8_t *rho;

    /* Two spares, then k sums. Each serves in both domains. */
    poly *element, *entry, *sums;

    /* Room for the first `kept_count` entries, by columns, and how many of those it has so far. */
    uint32_t *kept;
    size_t kept_count, kept_so_far;
} matrix_product;

INLINE size_t product_polys(const brisk_mldsa_set *set)
{
    return set->k + 2;
}

/* Keeps no entries. */
INLINE matrix_product start_product(brisk_level level, const brisk_mldsa_set *set,
                                    const uint8_t rho[32], poly *room)
{
    return (matrix_product){
        level,           mldsa_backend_at(level), set, rho, .element = room, .entry = room + 1,
        .sums = room + 2};
}

INLINE poly_ntt *as_ntt(poly *f)
{
    return (poly_ntt *)f;
}

/* Adds a column times `element` to the sums, which column 0 starts. Overwrites both spares.
 * In: |coefficient| < q. */
void brisk_mldsa_add_column(matrix_product *product, size_t column);

/* Takes sum i, of up to 8 terms, out of the NTT domain. */
poly *brisk_mldsa_finish_sum(const matrix_product *product, size_t i);

#endif
