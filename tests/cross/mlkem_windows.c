#include "mlkem/backend.h"
#include "tests/cross/windows.h"

SEAM_HAS(mlkem_backend, 12);

static void draw(int16_t out[N], int32_t least, int32_t most)
{
    for (size_t i = 0; i < N; i++)
        out[i] = (int16_t)secret_between(least, most);
}

static void arithmetic(const mlkem_backend *backend)
{
    static ALIGNED(64) poly f, g;
    static ALIGNED(64) poly_ntt row[3], transformed, product;
    static ALIGNED(64) factor prepared[3];

    draw(f.at, 1 - Q, Q - 1);
    WINDOW(SAME_TRACE, "ML-KEM ntt", backend->ntt(&transformed, &f));
    WINDOW(SAME_TRACE, "ML-KEM prepare", backend->prepare(prepared, &transformed));
    for (size_t i = 0; i < 3; i++) {
        draw(row[i].at, 0, Q - 1);
        prepared[i] = prepared[0];
    }
    WINDOW(SAME_TRACE, "ML-KEM dot, 3 terms", backend->dot(&product, row, 1, prepared, 3));
    WINDOW(SAME_TRACE, "ML-KEM inverse_ntt", backend->inverse_ntt(&g, &product));
    WINDOW(SAME_TRACE, "ML-KEM rescale_and_add", backend->rescale_and_add(&product, &transformed));
    WINDOW(SAME_TRACE, "ML-KEM accumulate", backend->accumulate(&g, &f, 1));
    WINDOW(SAME_TRACE, "ML-KEM accumulate, negated", backend->accumulate(&g, &f, -1));
}

static void bytes_and_samples(const mlkem_backend *backend)
{
    static const struct {
        unsigned bits;
        const char *name;
    } widths[] = {{1, "1"}, {4, "4"}, {5, "5"}, {10, "10"}, {11, "11"}};
    static ALIGNED(64) poly f;
    static ALIGNED(64) poly_ntt g;
    static ALIGNED(64) uint8_t bytes[POLY_BYTES];
    static keccak_block block;

    draw_public(block.bytes, KECCAK_MAX_RATE);
    __builtin_memset(block.bytes + KECCAK_MAX_RATE, 0xff, sizeof block - KECCAK_MAX_RATE);
    WINDOW(PUBLIC, "ML-KEM sample_uniform, a block", backend->sample_uniform(&g, 0, block.bytes));

    draw_secret(bytes, sizeof bytes);
    WINDOW(SAME_TRACE, "ML-KEM sample_noise 2", backend->sample_noise(&f, bytes, 2));
    WINDOW(SAME_TRACE, "ML-KEM sample_noise 3", backend->sample_noise(&f, bytes, 3));
    WINDOW(SAME_TRACE, "ML-KEM decode", backend->decode(&g, bytes));
    draw(g.at, 0, Q - 1);
    WINDOW(SAME_TRACE, "ML-KEM encode", backend->encode(bytes, &g));
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        draw(f.at, INT16_MIN, INT16_MAX);
        WINDOW(SAME_TRACE, label_of("ML-KEM compress", widths[i].name),
               backend->compress(bytes, &f, widths[i].bits));
        WINDOW(SAME_TRACE, label_of("ML-KEM decompress", widths[i].name),
               backend->decompress(&f, bytes, widths[i].bits));
    }
}

/* From byte strings to byte strings, so each operation expands its key. */
static void operations(brisk_level level, const brisk_mlkem_set *set, const char *name)
{
    static ALIGNED(64) uint8_t storage[BRISK_MLKEM_EXPANDED_BYTES(MAX_K)],
        key[BRISK_MLKEM_PRIVATE_BYTES(MAX_K)], ciphertext[BRISK_MLKEM_CIPHERTEXT_BYTES(MAX_K)],
        seed[BRISK_MLKEM_SEED_BYTES], shared[32];
    const uint8_t *public_key = key + BRISK_MLKEM_PUBLIC_OFFSET(set->k);
    brisk_mlkem_expanded *expanded = (void *)storage;

    draw_secret(seed, sizeof seed);
    WINDOW(WIPES_STACK, label_of(name, "keygen"),
           brisk_mlkem_keypair(level, set, key, expanded, seed));

    /* Sampling the matrix shows the public key, so the rest use the same one in every run. */
    draw_public(seed, 32);
    brisk_mlkem_keypair(level, set, key, expanded, seed);
    draw_secret(seed, sizeof seed);
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "encaps"),
           brisk_mlkem_expand(level, set, expanded, public_key),
           brisk_mlkem_encapsulate(level, set, ciphertext, shared, expanded, seed));
    ciphertext[0] ^= seed[32] & 1;
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "decaps"),
           brisk_mlkem_expand(level, set, expanded, public_key),
           brisk_mlkem_decapsulate(level, set, shared, key, expanded, ciphertext));
}

WINDOW_GROUP(mlkem)
{
    arithmetic(mlkem_backend_at(level));
    bytes_and_samples(mlkem_backend_at(level));
    operations(level, &brisk_mlkem512, "ML-KEM-512");
    operations(level, &brisk_mlkem768, "ML-KEM-768");
    operations(level, &brisk_mlkem1024, "ML-KEM-1024");
}
