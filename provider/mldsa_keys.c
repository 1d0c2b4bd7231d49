#include "provider/mldsa_keys.h"

_Static_assert(sizeof(key) + BRISK_MLDSA_PUBLIC_BYTES(8) + BRISK_MLDSA_VERIFIER_BYTES(8) +
                       BRISK_MLDSA_PRIVATE_BYTES(8) + BRISK_MLDSA_SIGNER_BYTES(8) <
                   127 * 1024,
               "a key takes under 128 KiB");

static bool generate(key *self)
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_KEYGEN, &level))
        return false;
    brisk_mldsa_keypair(level, self->type->scheme, self->public_key, self->secret, self->expanded,
                        mldsa_signer(self), key_seed(self));
    return true;
}

static bool accept_public(key *self)
{
    brisk_level level;

    if (!provider_level(self->provider, self->type->algorithm, &level))
        return false;
    brisk_mldsa_expand_public(level, self->type->scheme, self->expanded, self->public_key);
    return true;
}

static bool complete(key *self)
{
    const char *name = self->type->name;
    brisk_level level;

    if (!provider_level(self->provider, self->type->algorithm, &level))
        return false;
    switch (brisk_mldsa_expand_private(level, self->type->scheme, self->public_key, self->expanded,
                                       mldsa_signer(self), self->secret)) {
    case BRISK_MLDSA_KEY_OK:
        return true;
    case BRISK_MLDSA_KEY_OUT_OF_RANGE:
        return FAIL(self->provider, INVALID_KEY, "a coefficient of the %s private key exceeds eta",
                    name);
    case BRISK_MLDSA_KEY_WRONG_T0:
        return FAIL(self->provider, MISMATCHED_KEY,
                    "the %s private key's t0 does not follow from s1 and s2", name);
    default:
        return FAIL(self->provider, MISMATCHED_KEY,
                    "the %s private key has the wrong hash of its public key", name);
    }
}

static const OSSL_PARAM gettable[] = {
    KEY_SIZE_PARAMS, KEY_HALF_PARAMS,
    KEY_SEED_PARAM,  OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
    OSSL_PARAM_END,
};

/* `arc` ends the OID. */
#define MLDSA_KEY(size, k, category, arc)                                                          \
    static const key_file_format file##size = {                                                    \
        .oid = "2.16.840.1.101.3.4.3." #arc,                                                       \
        .object_name = "id-ml-dsa-" #size,                                                         \
        .oid_der = {NIST_ALGORITHMS_DER, 3, arc},                                                  \
        .private_label = "priv",                                                                   \
        .public_label = "pub",                                                                     \
    };                                                                                             \
    const key_type mldsa##size##_key = {                                                           \
        .name = "ML-DSA-" #size,                                                                   \
        .names = "ML-DSA-" #size ":MLDSA" #size ":id-ml-dsa-" #size ":2.16.840.1.101.3.4.3." #arc, \
        .algorithm = ALGORITHM_MLDSA##size,                                                        \
        .public_size = BRISK_MLDSA_PUBLIC_BYTES(k),                                                \
        .private_size = BRISK_MLDSA_PRIVATE_BYTES(k),                                              \
        .seed_size = BRISK_MLDSA_SEED_BYTES,                                                       \
        .secret_size =                                                                             \
            BRISK_MLDSA_PRIVATE_BYTES(k) + BRISK_MLDSA_SEED_BYTES + BRISK_MLDSA_SIGNER_BYTES(k),   \
        .expanded_size = BRISK_MLDSA_VERIFIER_BYTES(k),                                            \
        .bits = 8 * BRISK_MLDSA_PUBLIC_BYTES(k),                                                   \
        .security_bits = 32 * (k),                                                                 \
        .security_category = (category),                                                           \
        .max_output_size = BRISK_MLDSA_SIGNATURE_BYTES(k),                                         \
        .is_strict = true,                                                                         \
        .params = {gettable, no_params, seeded_generation_params, seeded_key_params},              \
        .file = &file##size,                                                                       \
        .scheme = &brisk_mldsa##size,                                                              \
        .generate = generate,                                                                      \
        .complete = complete,                                                                      \
        .accept_public = accept_public,                                                            \
    }

MLDSA_KEY(44, 4, 2, 17);
MLDSA_KEY(65, 6, 3, 18);
MLDSA_KEY(87, 8, 5, 19);
