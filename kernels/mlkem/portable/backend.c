#include "mlkem/backend.h"
#include "base/secret.h"
#include "lattice/bit_string.h"

/* a / R mod q. Out: magnitude at most |a| / R + q / 2. */
INLINE int16_t montgomery_reduce(int32_t a)
{
    int16_t multiple = (int16_t)((int16_t)a * Q_INVERSE);
    return (int16_t)((a - multiple * Q) >> 16);
}

/* The same for a b, in halves of 16 bits, which compilers can vectorise. */
INLINE int16_t multiply(int16_t a, int16_t b)
{
    int16_t multiple = (int16_t)(a * (int16_t)(b * Q_INVERSE));
    return (int16_t)((a * b >> 16) - (multiple * Q >> 16));
}

/* Out: magnitude at most q / 2. */
INLINE int16_t centered(int16_t a)
{
    return (int16_t)(a - (int16_t)(((int16_t)(a * BARRETT >> 16) + 512) >> 10) * Q);
}

INLINE int16_t canonical(int16_t a)
{
    a = centered(a);
    return (int16_t)(a + (a >> 15 & Q));
}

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

static void prepare(factor *restrict out, const poly_ntt *restrict in)
{
    for (int i = 0; i < N; i++)
        out->even[i] = multiply(in->at[i], brisk_mlkem_twist[0][i]);
    for (int i = 0; i < N; i += 2) {
        out->odd[i] = in->at[i + 1];
        out->odd[i + 1] = in->at[i];
    }
}

static void dot(poly_ntt *out, const poly_ntt *a, size_t stride, const factor *b, size_t k)
{
    int32_t sums[N] = {0};

    for (size_t term = 0; term < k; term++, a += stride, b++) {
        for (int i = 0; i < N; i += 2) {
            sums[i] += a->at[i] * b->even[i] + a->at[i + 1] * b->even[i + 1];
            sums[i + 1] += a->at[i] * b->odd[i] + a->at[i + 1] * b->odd[i + 1];
        }
    }
    for (int i = 0; i < N; i++)
        out->at[i] = montgomery_reduce(sums[i]);
}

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

const mlkem_backend brisk_mlkem_portable = MLKEM_BACKEND;
