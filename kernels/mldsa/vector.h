/* The ML-DSA back end for either x86 vector width. Include after vec256.h or vec512.h. */
#include "base/secret.h"
#include "lattice/packing.h"
#include "mldsa/backend.h"

typedef int32_t coefficient;
typedef i32v lanes;
enum { LANES = VECTOR_BYTES / sizeof(coefficient) };

#define load_lanes load32
#define store_lanes store32
#define opaque_lanes opaque_vector

#include "mldsa/rounding.h"

/* Hidden from the optimiser, which would trade a multiplication by it for several shifts. */
INLINE i32v constant(int32_t value)
{
    return opaque_vector((i32v){0} + value);
}

INLINE i32v odd_lanes(i32v a)
{
    return (i32v)((u64v)a >> 32);
}

/* a b mod q, given b R / q for the even lanes and for the odd ones.
 * Out: in (-e q, q + e q), where e = |a| / 2^33. */
INLINE i32v multiply(i32v a, i32v b, i32v even_quotient, i32v odd_quotient)
{
    i32v estimate =
        high_halves(mul_even32(a, even_quotient), mul_even32(odd_lanes(a), odd_quotient));
    return (i32v)((u32v)a * (u32v)b - (u32v)estimate * (u32v)constant(Q));
}

/* Only in the last layer do neighbouring butterflies have different zetas. */
INLINE i32v twiddle(i32v a, int direction, int layer, size_t first)
{
    const twiddle_row *row = &brisk_mldsa_twiddles[direction][layer];
    i32v quotient = load32(row->quotient + first);

    return multiply(a, load32(row->value + first), quotient,
                    layer == LAYERS - 1 ? odd_lanes(quotient) : quotient);
}

/* Each layer adds less than 1.02q to the bound. */
INLINE void butterfly(i32v *a, i32v *b, int layer, size_t first)
{
    i32v t = twiddle(*b, 0, layer, first);

    *b = *a - t;
    *a += t;
}

/* Each layer doubles the bound, and 256q still fits. The last one scales too. */
INLINE void inverse_butterfly(i32v *a, i32v *b, int layer, size_t first)
{
    i32v sum = *a + *b, difference = twiddle(*b - *a, 1, layer, first);

    if (layer == 0) {
        const i32v scale = constant(INVERSE_SCALE);
        const i32v quotient = constant((int32_t)((((int64_t)INVERSE_SCALE << 32) + Q / 2) / Q));

        sum = centered(multiply(sum, scale, quotient, quotient));
        difference = centered(multiply(difference, scale, quotient, quotient));
    }
    *a = sum;
    *b = difference;
}

#include "lattice/ntt.h"

static void ntt(poly_ntt *out, const poly *in)
{
    forward_transform(out->at, in->at);
}

static void inverse_ntt(poly *out, const poly_ntt *in)
{
    inverse_transform(out->at, in->at);
}

INLINE u64v montgomery_numerator(u64v sum)
{
    return sum - mul_even32((i32v)mul_even32((i32v)sum, constant(Q_INVERSE)), constant(Q));
}

/* Products add up in 64 bits, and are reduced once. */
static void dot(poly_ntt *out, const poly_ntt *a, const poly_ntt *b, size_t count)
{
    enum { TOGETHER = 4 };

    for (size_t i = 0; i < N; i += TOGETHER * LANES) {
        u64v even[TOGETHER] = {0}, odd[TOGETHER] = {0};

        for (size_t term = 0; term < count; term++) {
            UNROLLED_FOR (size_t j = 0; j < TOGETHER; j++) {
                i32v x = load32(a[term].at + i + j * LANES), y = load32(b[term].at + i + j * LANES);

                even[j] += mul_even32(x, y);
                odd[j] += mul_even32(odd_lanes(x), odd_lanes(y));
            }
        }
        UNROLLED_FOR (size_t j = 0; j < TOGETHER; j++)
            store32(out->at + i + j * LANES,
                    high_halves(montgomery_numerator(even[j]), montgomery_numerator(odd[j])));
    }
}

#include "mldsa/vector_coding.h"
