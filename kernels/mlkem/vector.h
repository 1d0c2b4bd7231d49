/* The ML-KEM back end for any vector width. Include after vec256.h or vec512.h. */
#include "lattice/packing.h"
#include "mlkem/backend.h"

typedef int16_t coefficient;
enum { LANES = VECTOR_BYTES / sizeof(coefficient) };

/* Hidden from the optimiser, which would trade a multiplication by it for several shifts. */
INLINE i16v constant(int value)
{
    return (i16v)opaque_vector((i32v)((i16v){0} + (int16_t)value));
}

/* The low half of the product. Unsigned, since it wraps. */
INLINE i16v mul_low16(i16v a, i16v b)
{
    return (i16v)((u16v)a * (u16v)b);
}

/* a b / R mod q, where `companion` is b Q_INVERSE. Out: magnitude at most |a b| / R + q / 2. */
INLINE i16v multiply(i16v a, i16v b, i16v companion)
{
    return mul_high16(a, b) - mul_high16(mul_low16(a, companion), constant(Q));
}

INLINE i16v multiply_by(i16v a, int b)
{
    return multiply(a, constant(b), constant(b * Q_INVERSE));
}

/* Out: magnitude at most q / 2. */
INLINE i16v centered(i16v a)
{
    i16v quotient = mul_round16(mul_high16(a, constant(BARRETT)), constant(32));
    return (i16v)((u16v)a - (u16v)mul_low16(quotient, constant(Q)));
}

INLINE i16v canonical(i16v a)
{
    a = centered(a);
    return a + (a >> 15 & Q);
}

INLINE i16v twiddle(i16v a, const twiddle_row *row, size_t first)
{
    return multiply(a, load16(row->value + first), load16(row->companion + first));
}

/* Each layer adds less than q to the bound. */
INLINE void butterfly(i32v *a, i32v *b, int layer, size_t first)
{
    i16v t = twiddle((i16v)*b, &brisk_mlkem_twiddles[0][layer], first);

    *b = (i32v)((i16v)*a - t);
    *a = (i32v)((i16v)*a + t);
}

/* Scaling first brings the input below 2^11, so four layers of sums fit before one reduction. */
INLINE void inverse_butterfly(i32v *a, i32v *b, int layer, size_t first)
{
    i16v x = (i16v)*a, y = (i16v)*b;

    if (layer == LAYERS - 1) {
        x = multiply_by(x, INVERSE_SCALE);
        y = multiply_by(y, INVERSE_SCALE);
    }
    *a = (i32v)(layer == 3 ? centered(x + y) : x + y);
    *b = (i32v)twiddle(y - x, &brisk_mlkem_twiddles[1][layer], first);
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

static size_t sample_uniform(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    UNROLLED_FOR (size_t byte = 0; byte < KECCAK_MAX_RATE; byte += LANES * 12 / 8) {
        i16v candidates = unpack16(block + byte, 12);
        filled = append16(((poly_ntt *)out)->at, filled, candidates, candidates - Q);
    }
    return filled;
}

INLINE void sample_noise_of(poly *out, const uint8_t *bytes, unsigned eta)
{
    bounce spare;

    bytes = begin_reading(&spare, bytes, 64 * eta);
    EACH_VECTOR (i) {
        i16v bits = unpack16(bytes + i * eta / 4, 2 * eta), counts = {0};

        UNROLLED_FOR (unsigned j = 0; j < eta; j++)
            counts += bits >> j & (int16_t)(1 | 1 << eta);
        store16(out->at + i, (counts & 3) - (counts >> eta));
    }
}

static void sample_noise(poly *out, const uint8_t *bytes, unsigned eta)
{
    if (eta == 2)
        sample_noise_of(out, bytes, 2);
    else
        sample_noise_of(out, bytes, 3);
}

static void prepare(factor *out, const poly_ntt *in)
{
    EACH_VECTOR (i) {
        i16v b = load16(in->at + i);

        store16(out->even + i,
                multiply(b, load16(brisk_mlkem_twist[0] + i), load16(brisk_mlkem_twist[1] + i)));
        store16(out->odd + i, (i16v)((u32v)b << 16 | (u32v)b >> 16));
    }
}

/* Products add up in 32 bits, and are reduced once. */
INLINE void dot_of(poly_ntt *out, const poly_ntt *a, size_t stride, const factor *b, size_t k)
{
    for (size_t i = 0; i < N; i += LANES) {
        i32v even = {0}, odd = {0};

        UNROLLED_FOR (size_t term = 0; term < k; term++) {
            i16v pairs = load16(a[term * stride].at + i);

            even += madd16(pairs, load16(b[term].even + i));
            odd += madd16(pairs, load16(b[term].odd + i));
        }
        i16v low = (i16v)(((u32v)even & 0xffff) | (u32v)odd << 16);
        i16v high = (i16v)((u32v)even >> 16 | ((u32v)odd & 0xffff0000));
        store16(out->at + i, high - mul_high16(mul_low16(low, constant(Q_INVERSE)), constant(Q)));
    }
}

static void dot(poly_ntt *out, const poly_ntt *a, size_t stride, const factor *b, size_t k)
{
    if (k == 2)
        dot_of(out, a, stride, b, 2);
    else if (k == 3)
        dot_of(out, a, stride, b, 3);
    else
        dot_of(out, a, stride, b, 4);
}

static void rescale_and_add(poly_ntt *sum, const poly_ntt *addend)
{
    EACH_VECTOR (i)
        store16(sum->at + i,
                canonical(multiply_by(load16(sum->at + i), R_SQUARED) + load16(addend->at + i)));
}

static void accumulate(poly *sum, const poly *addend, int16_t sign)
{
    EACH_VECTOR (i)
        store16(sum->at + i, load16(sum->at + i) + load16(addend->at + i) * sign);
}

static void encode(uint8_t bytes[POLY_BYTES], const poly_ntt *in)
{
    bounce spare;
    uint8_t *string = begin_writing(&spare, bytes);

    EACH_VECTOR (i)
        pack16(string + i * 12 / 8, load16(in->at + i), 12);
    end_writing(&spare, bytes, POLY_BYTES);
}

static bool decode(poly_ntt *out, const uint8_t bytes[POLY_BYTES])
{
    bounce spare;
    const uint8_t *string = begin_reading(&spare, bytes, POLY_BYTES);
    i16v excess = {0};

    EACH_VECTOR (i) {
        i16v values = unpack16(string + i * 12 / 8, 12);

        excess |= Q - 1 - values;
        store16(out->at + i, values);
    }
    return !any_negative32((i32v)((u32v)excess | (u32v)excess << 16));
}

/* The estimate of x 2^d / q is low by less than 1.41, so rounding it needs one correction. */
static void compress(uint8_t *bytes, const poly *in, unsigned d)
{
    const i16v reciprocal = constant((1 << 24) / Q >> (11 - d)), power = constant(1 << d);
    bounce spare;
    uint8_t *string = begin_writing(&spare, bytes);

    EACH_VECTOR (i) {
        i16v x = canonical(load16(in->at + i)), estimate = mul_high16(x << 3, reciprocal);
        i16v remainder = (i16v)((u16v)mul_low16(x, power) - (u16v)mul_low16(estimate, constant(Q)));

        pack16(string + i / 8 * d, (estimate - ((Q / 2 - remainder) >> 15)) & (power - 1), d);
    }
    end_writing(&spare, bytes, 32 * d);
}

static void decompress(poly *out, const uint8_t *bytes, unsigned d)
{
    bounce spare;
    const uint8_t *string = begin_reading(&spare, bytes, 32 * d);

    EACH_VECTOR (i)
        store16(out->at + i, mul_round16(unpack16(string + i / 8 * d, d) << (15 - d), constant(Q)));
}
