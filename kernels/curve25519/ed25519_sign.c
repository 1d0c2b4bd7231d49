/* Ed25519 key generation and signing (RFC 8032, 5.1.5 and 5.1.6). */
#include "base/secret.h"
#include "curve25519/ed25519_hash.h"
#include "curve25519/fixed_base.h"

static NOINLINE void secret_scalars(brisk_level level, scalar *s, const uint8_t *private_keys,
                                    size_t count)
{
    uint8_t digests[MAX_BATCH * BRISK_SHA512_BYTES];

    brisk_sha512_seeds(level, digests, private_keys, count);
    for (size_t i = 0; i < count; i++)
        s[i] = scalar_clamped(digests + BRISK_SHA512_BYTES * i);
}

static NOINLINE void public_key_batch(brisk_level level, uint8_t *public_keys,
                                      const uint8_t *private_keys, size_t count)
{
    scalar s[MAX_BATCH];

    secret_scalars(level, s, private_keys, count);
    brisk_encode_base_multiples(level, EDWARDS_Y_AND_SIGN, public_keys, s, count);
}

void brisk_ed25519_public_keys(brisk_level level, uint8_t *public_keys, const uint8_t *private_keys,
                               size_t count)
{
    for (size_t i = 0; i < count; i += MAX_BATCH)
        public_key_batch(level, public_keys + 32 * i, private_keys + 32 * i,
                         min_size(count - i, MAX_BATCH));
    brisk_wipe_stack(count > 1 ? BATCH_STACK : SINGLE_STACK);
}

void brisk_ed25519_signer_init(brisk_level level, brisk_ed25519_signer *signer,
                               const uint8_t private_key[32], const uint8_t *own_public_key)
{
    uint8_t digest[BRISK_SHA512_BYTES];

    brisk_sha512(level, digest, private_key, 32);
    memcpy(signer->scalar, digest, 32);
    memcpy(signer->prefix, digest + 32, 32);
    wipe(digest, sizeof digest);
    if (own_public_key != NULL)
        memcpy(signer->public_key, own_public_key, 32);
    else
        brisk_ed25519_public_keys(level, signer->public_key, private_key, 1);
}

static NOINLINE void sign(brisk_level level, uint8_t signature[64],
                          const brisk_ed25519_signer *signer, const brisk_ed25519_domain *domain,
                          const uint8_t *message, size_t size)
{
    uint8_t encoded_r[32];
    scalar r = hash_to_scalar(level, domain, signer->prefix, NULL, 0, message, size);

    brisk_encode_base_multiples(level, EDWARDS_Y_AND_SIGN, encoded_r, &r, 1);
    scalar k = hash_to_scalar(level, domain, encoded_r, signer->public_key, 32, message, size);

    memcpy(signature, encoded_r, 32);
    scalar_to_bytes(signature + 32, brisk_scalar_mul_add(k, scalar_clamped(signer->scalar), r));
}

void brisk_ed25519_sign(brisk_level level, uint8_t signature[64],
                        const brisk_ed25519_signer *signer, const brisk_ed25519_domain *domain,
                        const uint8_t *message, size_t size)
{
    sign(level, signature, signer, domain, message, size);
    brisk_wipe_stack(SINGLE_STACK);
}
