#include "provider/lattice_kem.h"

#include <string.h>

#include <openssl/crypto.h>

static const lattice_part *part_of(const key *self)
{
    return self->type->scheme;
}

static const kem_kernels *kernels_of(const key *self)
{
    return part_of(self)->kernels;
}

static uint8_t *private_bytes(const key *self)
{
    return self->secret + part_of(self)->private_offset;
}

static void copy_public_from_private(key *self)
{
    const lattice_part *part = part_of(self);

    memcpy(self->public_key + part->public_offset, private_bytes(self) + part->public_in_private,
           part->public_size);
}

static bool generate_from(key *self, const uint8_t *seed)
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_KEYGEN, &level))
        return false;
    kernels_of(self)->keypair(level, part_of(self)->set, private_bytes(self), self->expanded, seed);
    copy_public_from_private(self);
    return true;
}

bool lattice_generate(key *self)
{
    return generate_from(self, key_seed(self));
}

bool lattice_generate_unseeded(key *self)
{
    uint8_t seed[MAX_KEM_SEED_BYTES];
    bool ok = provider_random(self->provider, seed, kernels_of(self)->seed_size) &&
              generate_from(self, seed);

    OPENSSL_cleanse(seed, sizeof seed);
    return ok;
}

bool lattice_accept_public(key *self)
{
    brisk_level level;

    return provider_level(self->provider, self->type->algorithm, &level) &&
           (kernels_of(self)->expand(level, part_of(self)->set, self->expanded,
                                     self->public_key + part_of(self)->public_offset) ||
            FAIL(self->provider, INVALID_KEY, "a coefficient of the %s public key is not below q",
                 self->type->name));
}

bool lattice_complete(key *self)
{
    const char *name = self->type->name;
    brisk_level level;

    copy_public_from_private(self);
    if (!lattice_accept_public(self) ||
        !provider_level(self->provider, self->type->algorithm, &level))
        return false;
    switch (kernels_of(self)->check_private(level, part_of(self)->set, private_bytes(self),
                                            self->expanded)) {
    case KEM_KEY_OK:
        return true;
    case KEM_KEY_OUT_OF_RANGE:
        return FAIL(self->provider, INVALID_KEY, "a coefficient of the %s private key is not %s",
                    name, kernels_of(self)->secret_range);
    case KEM_KEY_WRONG_HASH:
        return FAIL(self->provider, MISMATCHED_KEY,
                    "the %s private key has the wrong hash of its public key", name);
    default:
        return FAIL(self->provider, MISMATCHED_KEY, "the %s private key fails the pairwise test",
                    name);
    }
}

bool lattice_encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
                         const uint8_t random[32])
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_ENCAPSULATE, &level))
        return false;
    kernels_of(self)->encapsulate(level, part_of(self)->set, ciphertext, shared, self->expanded,
                                  random);
    return true;
}

bool lattice_decapsulate(const key *self, uint8_t *shared, const uint8_t *ciphertext)
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_DECAPSULATE, &level))
        return false;
    kernels_of(self)->decapsulate(level, part_of(self)->set, shared, private_bytes(self),
                                  self->expanded, ciphertext);
    return true;
}
