#include "saber/backend.h"
#include "lattice/bit_string.h"

enum { BARRETT = 1431641145 }; /* 2^55 / Q, rounded */

/* a / R mod Q. Out: magnitude at most |a| / R + Q / 2. */
INLINE int32_t montgomery_reduce(int64_t a)
{
    int32_t multiple = (int32_t)((uint32_t)a * Q_INVERSE);
    return (int32_t)(a >> 32) - (int32_t)((int64_t)multiple * Q >> 32);
}

/* The quotient is right to 2^-22, and LARGEST_SUM / Q is further than that from a half. */
INLINE int32_t centered(int32_t a)
{
    return a - (((int32_t)((int64_t)a * BARRETT >> 32) + (1 << 22)) >> 23) * Q;
}

/* Two coefficients at a time: four fields of mu / 2 bits, each counted where it lies. */
INLINE void sample_secret_of(poly *out, const uint8_t *bytes, unsigned half)
{
    const uint32_t lowest = (1U | 1U << half) * (1U | 1U << 2 * half), mask = (1U << half) - 1;
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i += 2) {
        uint32_t bits = read_bits(&from, 4 * half), counts = 0;

        UNROLLED_FOR (unsigned j = 0; j < half; j++)
            counts += bits >> j & lowest;
        UNROLLED_FOR (int j = 0; j < 2; j++, counts >>= 2 * half)
            out->at[i + j] = (int32_t)(counts & mask) - (int32_t)(counts >> half & mask);
    }
}

static void sample_secret(poly *out, const uint8_t *bytes, unsigned mu)
{
    if (mu == 6)
        sample_secret_of(out, bytes, 3);
    else if (mu == 8)
        sample_secret_of(out, bytes, 4);
    else
        sample_secret_of(out, bytes, 5);
}

static void unpack(poly *out, const uint8_t *bytes, unsigned bits, unsigned kept)
{
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i++)
        out->at[i] = (int32_t)(read_bits(&from, bits) << (32 - kept)) >> (32 - kept);
}

static void pack(uint8_t *bytes, const poly *in, int32_t offset, unsigned shift, unsigned bits)
{
    bit_writer to = {.next = bytes};

    for (int i = 0; i < N; i++)
        write_bits(&to, (uint32_t)(in->at[i] + offset) >> shift & ((1U << bits) - 1), bits);
}

/* Each layer adds less than Q to the bound. */
static void ntt(poly_ntt *out, const poly *in)
{
    const int32_t *zeta = &brisk_saber_zetas[1];

    UNROLLED_FOR (int layer = 0; layer < LAYERS; layer++) {
        const int32_t *from = layer == 0 ? in->at : out->at;
        const int length = 128 >> layer;

        for (int start = 0; start < N; start += 2 * length) {
            int64_t z = *zeta++;

            for (int j = start; j < start + length; j++) {
                int32_t a = from[j], t = montgomery_reduce(z * from[j + length]);

                out->at[j] = a + t;
                out->at[j + length] = a - t;
            }
        }
    }
}

/* A block's seven coefficients add up in 64 bits. The upper three then wrap round, times gamma. */
static void dot(poly_ntt *out, const poly_ntt *a, size_t stride, const poly_ntt *b, size_t count)
{
    for (size_t block = 0; block < N / 4; block++) {
        const int32_t zeta = brisk_saber_zetas[32 + block / 2], gamma = block % 2 ? -zeta : zeta;
        int64_t sums[7] = {0};

        for (size_t term = 0; term < count; term++) {
            const int32_t *x = a[term * stride].at + 4 * block, *y = b[term].at + 4 * block;

            UNROLLED_FOR (int i = 0; i < 16; i++)
                sums[i / 4 + i % 4] += (int64_t)x[i / 4] * y[i % 4];
        }
        UNROLLED_FOR (int i = 0; i < 3; i++)
            sums[i] += (int64_t)gamma * montgomery_reduce(sums[i + 4]);
        UNROLLED_FOR (size_t i = 0; i < 4; i++)
            out->at[4 * block + i] = montgomery_reduce(sums[i]);
    }
}

/* The first layer scales too, which brings everything below Q. Five doublings then fit. */
static void inverse_ntt(poly *out, const poly_ntt *in)
{
    const int64_t scale = INVERSE_SCALE * (INT64_C(1) << 32) % Q;
    const int32_t *zeta = &brisk_saber_zetas[63];

    UNROLLED_FOR (int layer = LAYERS - 1; layer >= 0; layer--) {
        const bool is_first = layer == LAYERS - 1;
        const int32_t *from = is_first ? in->at : out->at;
        const int length = 128 >> layer;

        for (int start = 0; start < N; start += 2 * length, zeta--) {
            int64_t z = is_first ? montgomery_reduce(scale * *zeta) : *zeta;

            for (int j = start; j < start + length; j++) {
                int32_t sum = from[j] + from[j + length];
                int32_t difference = montgomery_reduce(z * (from[j + length] - from[j]));

                if (is_first)
                    sum = montgomery_reduce(scale * sum);
                out->at[j] = layer == 0 ? centered(sum) : sum;
                out->at[j + length] = layer == 0 ? centered(difference) : difference;
            }
        }
    }
}

const saber_backend brisk_saber_portable = SABER_BACKEND;
