#include "aigis/backend.h"
#include "tests/cross/windows.h"

SEAM_HAS(aigis_backend, 12);

typedef struct {
    unsigned value;
    const char *name;
} choice;

static void draw(int16_t out[N], int32_t least, int32_t most)
{
    for (size_t i = 0; i < N; i++)
        out[i] = (int16_t)secret_between(least, most);
}

static void arithmetic(const aigis_backend *backend)
{
    static ALIGNED(64) poly f, g;
    static ALIGNED(64) poly_ntt a, b, sum;
    static ALIGNED(64) uint8_t stream[PADDED_UNIFORM_BYTES];

    draw_public(stream, UNIFORM_BYTES);
    __builtin_memset(stream + UNIFORM_BYTES, 0xff, sizeof stream - UNIFORM_BYTES);
    draw(f.at, 1 - Q, Q - 1);
    draw(sum.at, 1 - Q, Q - 1);
    WINDOW(PUBLIC, "Aigis-enc sample_uniform", backend->sample_uniform(&a, stream));
    WINDOW(SAME_TRACE, "Aigis-enc ntt", backend->ntt(&b, &f));
    WINDOW(SAME_TRACE, "Aigis-enc multiply_sampled",
           backend->multiply_sampled(&sum, 0, stream, UNIFORM_BYTES / GROUP_BYTES, &b));
    draw(a.at, 0, (1 << Q_BITS) - 1);
    WINDOW(SAME_TRACE, "Aigis-enc multiply_add", backend->multiply_add(&sum, &a, &b));
    WINDOW(SAME_TRACE, "Aigis-enc inverse_ntt", backend->inverse_ntt(&g, &sum));
    WINDOW(SAME_TRACE, "Aigis-enc reduce", backend->reduce(&sum));
    WINDOW(SAME_TRACE, "Aigis-enc accumulate, negated", backend->accumulate(&g, &f, -1));
}

static void bytes_and_noise(const aigis_backend *backend)
{
    static const choice etas[] = {{1, "1"}, {2, "2"}, {3, "3"}, {4, "4"}, {8, "8"}};
    static const choice widths[] = {{1, "1"}, {3, "3"},   {4, "4"},  {5, "5"},
                                    {9, "9"}, {10, "10"}, {11, "11"}};
    static ALIGNED(64) poly f;
    static ALIGNED(64) poly_ntt g;
    static ALIGNED(64) uint8_t bytes[64 * MAX_ETA_E];

    draw_secret(bytes, sizeof bytes);
    draw(f.at, 1 - Q, Q - 1);
    for (size_t i = 0; i < sizeof etas / sizeof *etas; i++)
        WINDOW(SAME_TRACE, label_of("Aigis-enc add_noise", etas[i].name),
               backend->add_noise(f.at, bytes, etas[i].value, N));
    WINDOW(SAME_TRACE, "Aigis-enc decode", backend->decode(&g, bytes));
    draw(g.at, 0, Q - 1);
    WINDOW(SAME_TRACE, "Aigis-enc encode", backend->encode(bytes, &g));
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        draw(f.at, INT16_MIN, INT16_MAX);
        WINDOW(SAME_TRACE, label_of("Aigis-enc compress", widths[i].name),
               backend->compress(bytes, &f, widths[i].value));
        WINDOW(SAME_TRACE, label_of("Aigis-enc decompress", widths[i].name),
               backend->decompress(&f, bytes, widths[i].value));
    }
}

/* From byte strings to byte strings, so each fast operation expands its key. */
static void operations(brisk_level level, const brisk_aigis_set *set, const char *name,
                       const char *small)
{
    static ALIGNED(64) uint8_t storage[BRISK_AIGIS_EXPANDED_BYTES(4)],
        key[BRISK_AIGIS_PRIVATE_BYTES(4)], ciphertext[BRISK_AIGIS_CIPHERTEXT_BYTES(4)],
        seed[BRISK_AIGIS_SEED_BYTES], shared[32];
    const uint8_t *public_key = key + POLY_BYTES * set->k;
    brisk_aigis_expanded *expanded = (void *)storage;

    draw_secret(seed, sizeof seed);
    WINDOW(WIPES_STACK, label_of(name, "keygen"),
           brisk_aigis_keypair(level, set, key, expanded, seed));
    WINDOW(WIPES_STACK, label_of(small, "keygen"),
           brisk_aigis_small_keypair(level, set, key, seed));

    /* Sampling the matrix shows the public key, so the rest use the same one in every run. */
    draw_public(seed, 32);
    brisk_aigis_keypair(level, set, key, expanded, seed);
    draw_secret(seed, sizeof seed);
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "encaps"),
           brisk_aigis_expand(level, set, expanded, public_key),
           brisk_aigis_encapsulate(level, set, ciphertext, shared, expanded, seed));
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(small, "encaps"),
           brisk_aigis_small_encapsulate(level, set, ciphertext, shared, public_key, seed));
    ciphertext[0] ^= seed[32] & 1;
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "decaps"),
           brisk_aigis_expand(level, set, expanded, public_key),
           brisk_aigis_decapsulate(level, set, shared, key, expanded, ciphertext));
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(small, "decaps"),
           brisk_aigis_small_decapsulate(level, set, shared, key, ciphertext));
}

/* Set 4 is the deepest. */
WINDOW_GROUP(aigis)
{
    arithmetic(aigis_backend_at(level));
    bytes_and_noise(aigis_backend_at(level));
    operations(level, &brisk_aigis2, "Aigis-enc-2", "small Aigis-enc-2");
    operations(level, &brisk_aigis4, "Aigis-enc-4", "small Aigis-enc-4");
    if (level != BRISK_CORTEX_M4)
        return;
    operations(level, &brisk_aigis1, "Aigis-enc-1", "small Aigis-enc-1");
    operations(level, &brisk_aigis3, "Aigis-enc-3", "small Aigis-enc-3");
}
