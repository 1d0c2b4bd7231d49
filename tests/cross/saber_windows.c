#include "saber/backend.h"
#include "tests/cross/windows.h"

SEAM_HAS(saber_backend, 6);

static void seam(const saber_backend *backend)
{
    static ALIGNED(64) poly f;
    static ALIGNED(64) poly_ntt row[3], product;
    static ALIGNED(64) uint8_t bytes[32 * 13];

    draw_secret(bytes, sizeof bytes);
    WINDOW(SAME_TRACE, "Saber sample_secret 6", backend->sample_secret(&f, bytes, 6));
    WINDOW(SAME_TRACE, "Saber sample_secret 8", backend->sample_secret(&f, bytes, 8));
    WINDOW(SAME_TRACE, "Saber sample_secret 10", backend->sample_secret(&f, bytes, 10));
    WINDOW(SAME_TRACE, "Saber unpack 13", backend->unpack(&f, bytes, 13, 13));
    WINDOW(SAME_TRACE, "Saber ntt", backend->ntt(row, &f));
    row[1] = row[2] = row[0];
    WINDOW(SAME_TRACE, "Saber dot, 3 terms", backend->dot(&product, row, 1, row, 3));
    WINDOW(SAME_TRACE, "Saber inverse_ntt", backend->inverse_ntt(&f, &product));
    WINDOW(SAME_TRACE, "Saber pack 10", backend->pack(bytes, &f, 4, 3, 10));
}

/* From byte strings to byte strings, so each operation expands its key. Nothing is rejected in
 * sampling, so even key generation has one trace. */
static void operations(brisk_level level, const brisk_saber_set *set, const char *name)
{
    enum { DEMANDS = SAME_TRACE | WIPES_STACK };
    static ALIGNED(64) uint8_t storage[BRISK_SABER_EXPANDED_BYTES(MAX_L)],
        key[BRISK_SABER_PRIVATE_BYTES(MAX_L)], ciphertext[BRISK_SABER_CIPHERTEXT_BYTES(MAX_L)],
        seed[BRISK_SABER_SEED_BYTES], shared[32];
    const uint8_t *public_key = key + BRISK_SABER_PUBLIC_OFFSET(set->l);
    brisk_saber_expanded *expanded = (void *)storage;

    draw_secret(seed, sizeof seed);
    WINDOW(DEMANDS, label_of(name, "keygen"), brisk_saber_keypair(level, set, key, expanded, seed));
    WINDOW(DEMANDS, label_of(name, "small keygen"),
           brisk_saber_small_keypair(level, set, key, seed));
    draw_secret(seed, sizeof seed);
    WINDOW(DEMANDS, label_of(name, "encaps"), brisk_saber_expand(level, set, expanded, public_key),
           brisk_saber_encapsulate(level, set, ciphertext, shared, expanded, seed));
    WINDOW(DEMANDS, label_of(name, "small encaps"),
           brisk_saber_small_encapsulate(level, set, ciphertext, shared, public_key, seed));
    ciphertext[0] ^= seed[32] & 1;
    WINDOW(DEMANDS, label_of(name, "decaps"), brisk_saber_expand(level, set, expanded, public_key),
           brisk_saber_decapsulate(level, set, shared, key, expanded, ciphertext));
    WINDOW(DEMANDS, label_of(name, "small decaps"),
           brisk_saber_small_decapsulate(level, set, shared, key, ciphertext));
}

WINDOW_GROUP(saber)
{
    seam(saber_backend_at(level));
    operations(level, &brisk_lightsaber, "LightSaber");
    operations(level, &brisk_saber, "Saber");
    operations(level, &brisk_firesaber, "FireSaber");
}
