#include "provider/curve25519_keys.h"

#include <string.h>

#include <openssl/crypto.h>

enum { KEY_BYTES = BRISK_CURVE25519_KEY_BYTES };

bool curve25519_take_keypair(const provider *owner, algorithm_id algorithm, uint8_t *private_key,
                             uint8_t *public_key)
{
    brisk_level level;

    return provider_level(owner, algorithm, &level) &&
           (runtime_keypair(owner->runtime, algorithm, level, private_key, public_key) ||
            FAIL(owner, NO_RANDOMNESS, "%s key generation", algorithms[algorithm].name));
}

bool x25519_public_key(const provider *owner, uint8_t *public_key, const uint8_t *private_key)
{
    brisk_level level;

    if (!provider_level(owner, ALGORITHM_X25519, &level))
        return false;
    brisk_x25519_public_keys(level, public_key, private_key, 1);
    return true;
}

bool x25519_derive(const provider *owner, uint8_t *shared, const uint8_t *private_key,
                   const uint8_t *peer)
{
    brisk_level level;

    return provider_begin(owner, ALGORITHM_X25519, OPERATION_DERIVE, &level) &&
           (brisk_x25519(level, shared, private_key, peer) ||
            FAIL(owner, ZERO_SHARED_SECRET, "the peer's X25519 key has small order"));
}

static bool has_public_key(const key *self, const uint8_t true_public_key[KEY_BYTES])
{
    return CRYPTO_memcmp(self->public_key, true_public_key, KEY_BYTES) == 0 ||
           FAIL(self->provider, MISMATCHED_KEY, "the %s public key is not that of the private key",
                self->type->name);
}

static bool x25519_generate(key *self)
{
    return curve25519_take_keypair(self->provider, ALGORITHM_X25519, self->secret,
                                   self->public_key);
}

static bool x25519_complete(key *self)
{
    return self->has_public || x25519_public_key(self->provider, self->public_key, self->secret);
}

static bool x25519_exchange(const key *own, const key *peer, uint8_t *shared)
{
    return x25519_derive(own->provider, shared, own->secret, peer->public_key);
}

static bool x25519_is_pair(const key *self)
{
    uint8_t public_key[KEY_BYTES];
    return x25519_public_key(self->provider, public_key, self->secret) &&
           has_public_key(self, public_key);
}

static bool ed25519_generate(key *self)
{
    ed25519_secret *secret = (ed25519_secret *)self->secret;
    brisk_level level;

    if (!provider_level(self->provider, ALGORITHM_ED25519, &level) ||
        !curve25519_take_keypair(self->provider, ALGORITHM_ED25519, secret->private_key,
                                 self->public_key))
        return false;
    brisk_ed25519_signer_init(level, &secret->signer, secret->private_key, self->public_key);
    return true;
}

static bool ed25519_complete(key *self)
{
    ed25519_secret *secret = (ed25519_secret *)self->secret;
    brisk_level level;

    if (!provider_level(self->provider, ALGORITHM_ED25519, &level))
        return false;
    brisk_ed25519_signer_init(level, &secret->signer, secret->private_key, NULL);
    if (!self->has_public)
        memcpy(self->public_key, secret->signer.public_key, KEY_BYTES);
    return true;
}

static bool ed25519_is_pair(const key *self)
{
    return has_public_key(self, ((const ed25519_secret *)self->secret)->signer.public_key);
}

static const OSSL_PARAM generation[] = {
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
    KEY_PROPERTIES_PARAM,
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DHKEM_IKM, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM ed25519_gettable[] = {
    KEY_SIZE_PARAMS,
    KEY_HALF_PARAMS,
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
    OSSL_PARAM_END,
};

const key_type x25519_key = {
    .name = "X25519",
    .names = "X25519:1.3.101.110",
    .algorithm = ALGORITHM_X25519,
    .public_size = KEY_BYTES,
    .private_size = KEY_BYTES,
    .secret_size = KEY_BYTES,
    .shared_size = KEY_BYTES,
    .bits = 253,
    .security_bits = 128,
    .max_output_size = KEY_BYTES,
    .is_exchanged = true,
    .params = {exchanged_key_gettable, exchanged_key_settable, generation, key_half_params},
    .generate = x25519_generate,
    .complete = x25519_complete,
    .is_pair = x25519_is_pair,
    .derive = x25519_exchange,
};

const key_type ed25519_key = {
    .name = "ED25519",
    .names = "ED25519:1.3.101.112",
    .algorithm = ALGORITHM_ED25519,
    .public_size = KEY_BYTES,
    .private_size = KEY_BYTES,
    .secret_size = sizeof(ed25519_secret),
    .bits = 256,
    .security_bits = 128,
    .max_output_size = BRISK_ED25519_SIGNATURE_BYTES,
    .params = {ed25519_gettable, no_params, generation, key_half_params},
    .generate = ed25519_generate,
    .complete = ed25519_complete,
    .is_pair = ed25519_is_pair,
};
