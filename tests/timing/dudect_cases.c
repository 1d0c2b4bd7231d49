#include "tests/timing/dudect.h"

#include <brisk/aigis.h>
#include <brisk/curve25519.h>
#include <brisk/mlkem.h>
#include <brisk/saber.h>
#include <brisk/sm2.h>
#include <string.h>

#include "mldsa/backend.h"

static const uint8_t public_bytes[64] = {9};
static uint8_t output[MAX_INPUT_BYTES];

static void x25519_key(brisk_level level, const uint8_t *input)
{
    brisk_x25519_public_keys(level, output, input, 1);
}

static void x25519_batch(brisk_level level, const uint8_t *input)
{
    brisk_x25519_public_keys(level, output, input, 8);
}

static void x25519_derive(brisk_level level, const uint8_t *input)
{
    brisk_x25519(level, output, input, public_bytes);
}

static void ed25519_sign(brisk_level level, const uint8_t *input)
{
    brisk_ed25519_signer signer;

    brisk_ed25519_signer_init(level, &signer, input, public_bytes);
    brisk_ed25519_sign(level, output, &signer, NULL, public_bytes, sizeof public_bytes);
}

/* The scalar 1 has every digit but one at zero. */
static void fix_at_one(brisk_level level, uint8_t *fixed)
{
    (void)level;
    fixed[31] = 1;
}

static void sm2_key(brisk_level level, const uint8_t *input)
{
    brisk_sm2_public_key(level, output, input);
}

static void sm2_multiply(brisk_level level, const uint8_t *input)
{
    brisk_sm2_multiply(level, output, input, brisk_sm2_curve_bytes + 64);
}

static void sm2_sign(brisk_level level, const uint8_t *input)
{
    brisk_sm2_signer signer;

    brisk_sm2_signer_init(&signer, input);
    brisk_sm2_sign(level, output, &signer, public_bytes, public_bytes);
}

static uint8_t mlkem_key[BRISK_MLKEM_PRIVATE_BYTES(3)];
static _Alignas(64) uint8_t mlkem_expanded[BRISK_MLKEM_EXPANDED_BYTES(3)];

static void mlkem_encapsulate(brisk_level level, const uint8_t *input)
{
    uint8_t shared[32];

    brisk_mlkem_encapsulate(level, &brisk_mlkem768, output, shared, (void *)mlkem_expanded, input);
}

/* The fixed ciphertext is accepted, and random ones are rejected. */
static void mlkem_set_up(brisk_level level, uint8_t *fixed)
{
    brisk_mlkem_keypair(level, &brisk_mlkem768, mlkem_key, (void *)mlkem_expanded, public_bytes);
    mlkem_encapsulate(level, public_bytes);
    memcpy(fixed, output, BRISK_MLKEM_CIPHERTEXT_BYTES(3));
}

static void mlkem_decapsulate(brisk_level level, const uint8_t *input)
{
    brisk_mlkem_decapsulate(level, &brisk_mlkem768, output, mlkem_key, (void *)mlkem_expanded,
                            input);
}

static uint8_t aigis_key[BRISK_AIGIS_PRIVATE_BYTES(2)];
static _Alignas(64) uint8_t aigis_expanded[BRISK_AIGIS_EXPANDED_BYTES(2)];

static void aigis_encapsulate(brisk_level level, const uint8_t *input)
{
    uint8_t shared[32];

    brisk_aigis_encapsulate(level, &brisk_aigis2, output, shared, (void *)aigis_expanded, input);
}

static void aigis_set_up(brisk_level level, uint8_t *fixed)
{
    brisk_aigis_keypair(level, &brisk_aigis2, aigis_key, (void *)aigis_expanded, public_bytes);
    aigis_encapsulate(level, public_bytes);
    memcpy(fixed, output, BRISK_AIGIS_CIPHERTEXT_BYTES(2));
}

static void aigis_decapsulate(brisk_level level, const uint8_t *input)
{
    brisk_aigis_decapsulate(level, &brisk_aigis2, output, aigis_key, (void *)aigis_expanded, input);
}

static uint8_t saber_key[BRISK_SABER_PRIVATE_BYTES(3)];
static _Alignas(64) uint8_t saber_expanded[BRISK_SABER_EXPANDED_BYTES(3)];

static void saber_encapsulate(brisk_level level, const uint8_t *input)
{
    uint8_t shared[32];

    brisk_saber_encapsulate(level, &brisk_saber, output, shared, (void *)saber_expanded, input);
}

static void saber_set_up(brisk_level level, uint8_t *fixed)
{
    static const uint8_t seed[BRISK_SABER_SEED_BYTES] = {9};

    brisk_saber_keypair(level, &brisk_saber, saber_key, (void *)saber_expanded, seed);
    saber_encapsulate(level, public_bytes);
    memcpy(fixed, output, BRISK_SABER_CIPHERTEXT_BYTES(3));
}

static void saber_decapsulate(brisk_level level, const uint8_t *input)
{
    brisk_saber_decapsulate(level, &brisk_saber, output, saber_key, (void *)saber_expanded, input);
}

/* A whole signature's time shows its rejections, which are public. So this is what an attempt does
 * to one polynomial of its mask. */
static void mldsa_attempt(brisk_level level, const uint8_t *input)
{
    const mldsa_backend *backend = mldsa_backend_at(level);
    static _Alignas(64) poly y, high, low;
    static _Alignas(64) poly_ntt transformed;

    backend->unpack(&y, input, 20, 1 << 19);
    backend->ntt(&transformed, &y);
    backend->dot(&transformed, &transformed, &transformed, 1);
    backend->inverse_ntt(&low, &transformed);
    backend->decompose(&high, &low, &low, WIDE_GAMMA2);
    backend->add(&low, &low, &y, 1);
    output[0] = backend->reaches(&low, WIDE_GAMMA2);
    backend->make_hint(&high, &low, &high, WIDE_GAMMA2);
    backend->pack(output, &y, 20, 1 << 19);
}

const timed_case timed_cases[] = {
    {"X25519 key", 32, NULL, x25519_key},
    {"X25519 batch", 8 * 32, NULL, x25519_batch},
    {"X25519 derive", 32, NULL, x25519_derive},
    {"Ed25519 sign", 32, NULL, ed25519_sign},
    {"SM2 key", 32, fix_at_one, sm2_key},
    {"SM2 multiply", 32, fix_at_one, sm2_multiply},
    {"SM2 sign", 32, fix_at_one, sm2_sign},
    {"ML-KEM encapsulate", 32, mlkem_set_up, mlkem_encapsulate},
    {"ML-KEM decapsulate", BRISK_MLKEM_CIPHERTEXT_BYTES(3), mlkem_set_up, mlkem_decapsulate},
    {"Aigis-enc encapsulate", 32, aigis_set_up, aigis_encapsulate},
    {"Aigis-enc decapsulate", BRISK_AIGIS_CIPHERTEXT_BYTES(2), aigis_set_up, aigis_decapsulate},
    {"Saber encapsulate", 32, saber_set_up, saber_encapsulate},
    {"Saber decapsulate", BRISK_SABER_CIPHERTEXT_BYTES(3), saber_set_up, saber_decapsulate},
    {"ML-DSA attempt", 32 * 20, NULL, mldsa_attempt},
    {NULL, 0, NULL, NULL},
};

/* A loop that runs once for each bit set in the key's first two bytes. */
static void leaky_x25519_key(brisk_level level, const uint8_t *input)
{
    x25519_key(level, input);
    for (volatile unsigned bits = input[0] | input[1] << 8; bits != 0; bits &= bits - 1)
        continue;
}

const timed_case control_case = {"planted leak", 32, NULL, leaky_x25519_key};
