/* Native SM2 keys. */
#include "provider/sm2.h"

#include <string.h>

#include <openssl/crypto.h>
#include <openssl/ec.h>

bool sm2_random_scalar(const provider *owner, uint8_t scalar[32])
{
    /* One draw in 2^32 is out of range, so a few in a row mean that the generator is stuck. */
    for (int draws = 0; draws < 8; draws++) {
        if (!provider_random(owner, scalar, BRISK_SM2_SCALAR_BYTES))
            return false;
        if (brisk_sm2_is_private_key(scalar))
            return true;
    }
    return FAIL(owner, NO_RANDOMNESS, "no draw was a scalar of SM2");
}

bool sm2_make_keypair(const provider *owner, algorithm_id algorithm, uint8_t private_key[32],
                      uint8_t point[64])
{
    brisk_level level;

    if (!sm2_random_scalar(owner, private_key) ||
        !provider_begin(owner, algorithm, OPERATION_KEYGEN, &level))
        return false;
    brisk_sm2_public_key(level, point, private_key);
    return true;
}

static bool check_range(const provider *owner, const uint8_t private_key[32])
{
    return brisk_sm2_is_private_key(private_key) ||
           FAIL(owner, INVALID_KEY, "an SM2 private key must be from 1 to n - 2");
}

bool sm2_require_private(const key *self)
{
    return key_require_private(self) && check_range(self->provider, self->secret);
}

bool sm2_public_key(const provider *owner, uint8_t point[64], const uint8_t private_key[32])
{
    brisk_level level;

    if (!check_range(owner, private_key) || !provider_level(owner, ALGORITHM_SM2, &level))
        return false;
    brisk_sm2_public_key(level, point, private_key);
    return true;
}

bool sm2_decode_point(const provider *owner, uint8_t point[64], byte_view encoded)
{
    brisk_level level;

    return provider_level(owner, ALGORITHM_SM2, &level) &&
           (brisk_sm2_decode_point(level, point, encoded.data, encoded.size) ||
            FAIL(owner, INVALID_KEY, "the point is not on the SM2 curve"));
}

bool sm2_make_share(const provider *owner, uint8_t private_key[32], uint8_t share[65])
{
    share[0] = POINT_CONVERSION_UNCOMPRESSED;
    return sm2_make_keypair(owner, ALGORITHM_CURVE_SM2, private_key, share + 1);
}

bool sm2_check_share(const provider *owner, const uint8_t share[65])
{
    uint8_t point[BRISK_SM2_POINT_BYTES];

    return (share[0] == POINT_CONVERSION_UNCOMPRESSED ||
            FAIL(owner, INVALID_KEY, "not an uncompressed point on SM2")) &&
           sm2_decode_point(owner, point, (byte_view){share, 1 + sizeof point});
}

bool sm2_derive(const provider *owner, uint8_t shared[32], const uint8_t private_key[32],
                const uint8_t point[64])
{
    uint8_t product[BRISK_SM2_POINT_BYTES];
    brisk_level level;

    if (!check_range(owner, private_key) ||
        !provider_begin(owner, ALGORITHM_CURVE_SM2, OPERATION_DERIVE, &level))
        return false;
    brisk_sm2_multiply(level, product, private_key, point);
    memcpy(shared, product, BRISK_SM2_SCALAR_BYTES);
    OPENSSL_cleanse(product, sizeof product);
    return true;
}

/* The secret of an "SM2" key is a signer, which starts with the scalar. */
static bool make_signer(key *self)
{
    if (self->type == &sm2_key && brisk_sm2_is_private_key(self->secret))
        brisk_sm2_signer_init((brisk_sm2_signer *)self->secret, self->secret);
    return true;
}

static bool generate(key *self)
{
    return sm2_make_keypair(self->provider, self->type->algorithm, self->secret,
                            self->public_key) &&
           make_signer(self);
}

static bool complete(key *self)
{
    return (self->has_public || sm2_public_key(self->provider, self->public_key, self->secret)) &&
           make_signer(self);
}

static bool is_pair(const key *self)
{
    uint8_t point[BRISK_SM2_POINT_BYTES];

    return sm2_public_key(self->provider, point, self->secret) &&
           (memcmp(point, self->public_key, sizeof point) == 0 ||
            FAIL(self->provider, MISMATCHED_KEY,
                 "the SM2 public key is not that of the private key"));
}

static bool derive(const key *own, const key *peer, uint8_t *shared)
{
    return key_require_public(peer) &&
           sm2_derive(own->provider, shared, own->secret, peer->public_key);
}

/* The same exchange as a KEM: the ciphertext is a fresh key share. */
static bool encapsulate(const key *self, uint8_t *share, uint8_t *shared,
                        const uint8_t random[32] ossl_unused)
{
    uint8_t private_key[BRISK_SM2_SCALAR_BYTES];
    bool ok = sm2_make_share(self->provider, private_key, share) &&
              sm2_derive(self->provider, shared, private_key, self->public_key);

    OPENSSL_cleanse(private_key, sizeof private_key);
    return ok;
}

static bool decapsulate(const key *self, uint8_t *shared, const uint8_t *share)
{
    return sm2_check_share(self->provider, share) &&
           sm2_derive(self->provider, shared, self->secret, share + 1);
}

#define SM2_KEY                                                                                \
    .public_size = BRISK_SM2_POINT_BYTES, .private_size = BRISK_SM2_SCALAR_BYTES, .bits = 256, \
    .security_bits = 128, .max_output_size = 72, .generate = generate, .complete = complete,   \
    .is_pair = is_pair, .shared_size = BRISK_SM2_SCALAR_BYTES

const key_type sm2_key = {
    SM2_KEY,
    .name = "SM2",
    .names = "SM2:1.2.156.10197.1.301",
    .algorithm = ALGORITHM_SM2,
    .secret_size = sizeof(brisk_sm2_signer),
};

const key_type curve_sm2_key = {
    SM2_KEY,
    .name = "curveSM2",
    .names = "curveSM2",
    .algorithm = ALGORITHM_CURVE_SM2,
    .secret_size = BRISK_SM2_SCALAR_BYTES,
    .derive = derive,
    .ciphertext_size = 1 + BRISK_SM2_POINT_BYTES,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};
