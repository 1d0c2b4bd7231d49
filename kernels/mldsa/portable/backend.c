#include "mldsa/backend.h"
#include "base/secret.h"
#include "lattice/bit_string.h"

typedef int32_t lanes;
enum { LANES = 1 };

INLINE lanes load_lanes(const int32_t *from)
{
    return *from;
}

INLINE void store_lanes(int32_t *to, lanes value)
{
    *to = value;
}

INLINE lanes opaque_lanes(lanes value)
{
    HIDE("+r", value);
    return value;
}

#include "mldsa/rounding.h"

/* a / R mod q. Out: magnitude at most |a| / R + q / 2. */
INLINE int32_t montgomery_reduce(int64_t a)
{
    int32_t multiple = (int32_t)((uint32_t)a * Q_INVERSE);
    return (int32_t)((a - (int64_t)multiple * Q) >> 32);
}

static size_t sample_uniform(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    for (const uint8_t *b = block; b < block + keccak_rate(BRISK_SHAKE128) && filled < N; b += 3) {
        int32_t candidate = b[0] | b[1] << 8 | (b[2] & 0x7f) << 16;

        ((poly_ntt *)out)->at[filled] = candidate;
        filled += candidate < Q;
    }
    return filled;
}

INLINE size_t sample_bounded(poly *out, size_t filled, const uint8_t *block, int32_t eta)
{
    enum { CANDIDATES = 2 * 136 };
    uint8_t kept[CANDIDATES];

    for (size_t i = 0; i < CANDIDATES; i++)
        kept[i] = (uint8_t)(sign_of((block[i / 2] >> i % 2 * 4 & 15) - first_rejected(eta)) & 1);
    /* Public: which candidates are rejected says nothing of the kept ones. */
    brisk_declassify(kept, sizeof kept);
    for (size_t i = 0; i < CANDIDATES && filled < N; i++) {
        out->at[filled] = bounded_coefficient(block[i / 2] >> i % 2 * 4 & 15, eta);
        filled += kept[i];
    }
    return filled;
}

static size_t sample_eta2(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    return sample_bounded(out, filled, block, 2);
}

static size_t sample_eta4(void *out, size_t filled, const uint8_t block[KECCAK_PADDED_BLOCK])
{
    return sample_bounded(out, filled, block, 4);
}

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

static void dot(poly_ntt *out, const poly_ntt *a, const poly_ntt *b, size_t count)
{
    for (int i = 0; i < N; i++) {
        int64_t sum = 0;

        for (size_t term = 0; term < count; term++)
            sum += (int64_t)a[term].at[i] * b[term].at[i];
        out->at[i] = montgomery_reduce(sum);
    }
}

void brisk_mldsa_pack_portable(uint8_t *bytes, const poly *in, unsigned bits, int32_t top)
{
    bit_writer to = {.next = bytes};

    for (int i = 0; i < N; i++)
        write_bits(&to, (uint32_t)(top == 0 ? in->at[i] : top - in->at[i]), bits);
}

void brisk_mldsa_unpack_portable(poly *out, const uint8_t *bytes, unsigned bits, int32_t top)
{
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i++) {
        int32_t field = (int32_t)read_bits(&from, bits);
        out->at[i] = top == 0 ? field : top - field;
    }
}

const mldsa_backend brisk_mldsa_portable =
    MLDSA_BACKEND(brisk_mldsa_pack_portable, brisk_mldsa_unpack_portable);
