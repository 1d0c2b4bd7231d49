#include "provider/mlkem_keys.h"

#include <string.h>

_Static_assert(sizeof(key) + BRISK_MLKEM_PUBLIC_BYTES(4) + BRISK_MLKEM_EXPANDED_BYTES(4) +
                       BRISK_MLKEM_PRIVATE_BYTES(4) <
                   31 * 1024,
               "a key takes under 32 KiB");

static const mlkem_part *part_of(const key *self)
{
    return self->type->scheme;
}

static uint8_t *private_bytes(const key *self)
{
    return self->secret + part_of(self)->private_offset;
}

static void copy_public_from_private(key *self)
{
    size_t k = part_of(self)->set->k;

    memcpy(self->public_key + part_of(self)->public_offset,
           private_bytes(self) + BRISK_MLKEM_PUBLIC_OFFSET(k), BRISK_MLKEM_PUBLIC_BYTES(k));
}

bool mlkem_generate_from(key *self, const uint8_t seed[BRISK_MLKEM_SEED_BYTES])
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_KEYGEN, &level))
        return false;
    brisk_mlkem_keypair(level, part_of(self)->set, private_bytes(self), self->expanded, seed);
    copy_public_from_private(self);
    return true;
}

static bool generate(key *self)
{
    return mlkem_generate_from(self, key_seed(self));
}

bool mlkem_accept_public(key *self)
{
    brisk_level level;

    return provider_level(self->provider, self->type->algorithm, &level) &&
           (brisk_mlkem_expand(level, part_of(self)->set, self->expanded,
                               self->public_key + part_of(self)->public_offset) ||
            FAIL(self->provider, INVALID_KEY, "a coefficient of the %s public key is not below q",
                 self->type->name));
}

bool mlkem_complete(key *self)
{
    const char *name = self->type->name;
    brisk_level level;

    copy_public_from_private(self);
    if (!mlkem_accept_public(self) ||
        !provider_level(self->provider, self->type->algorithm, &level))
        return false;
    switch (
        brisk_mlkem_check_private(level, part_of(self)->set, private_bytes(self), self->expanded)) {
    case BRISK_MLKEM_KEY_OK:
        return true;
    case BRISK_MLKEM_KEY_OUT_OF_RANGE:
        return FAIL(self->provider, INVALID_KEY,
                    "a coefficient of the %s private key is not below q", name);
    case BRISK_MLKEM_KEY_WRONG_HASH:
        return FAIL(self->provider, MISMATCHED_KEY,
                    "the %s private key has the wrong hash of its public key", name);
    default:
        return FAIL(self->provider, MISMATCHED_KEY, "the %s private key fails the pairwise test",
                    name);
    }
}

bool mlkem_encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
                       const uint8_t random[32])
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_ENCAPSULATE, &level))
        return false;
    brisk_mlkem_encapsulate(level, part_of(self)->set, ciphertext, shared, self->expanded, random);
    return true;
}

bool mlkem_decapsulate(const key *self, uint8_t *shared, const uint8_t *ciphertext)
{
    brisk_level level;

    if (!provider_begin(self->provider, self->type->algorithm, OPERATION_DECAPSULATE, &level))
        return false;
    brisk_mlkem_decapsulate(level, part_of(self)->set, shared, private_bytes(self), self->expanded,
                            ciphertext);
    return true;
}

/* What CMS asks from 3.6: a KEMRecipientInfo, with HKDF-SHA256. */
static bool get_cms_param(OSSL_PARAM *param)
{
    static const uint8_t hkdf_sha256[] = {0x30, 0x0d, 0x06, 0x0b, 0x2a, 0x86, 0x48, 0x86,
                                          0xf7, 0x0d, 0x01, 0x09, 0x10, 0x03, 0x1c};
    const int kem_recipient = 5;

    if (strcmp(param->key, OSSL_PKEY_PARAM_CMS_RI_TYPE) == 0)
        return OSSL_PARAM_set_int(param, kem_recipient);
    if (strcmp(param->key, OSSL_PKEY_PARAM_CMS_KEMRI_KDF_ALGORITHM) == 0)
        return OSSL_PARAM_set_octet_string(param, hkdf_sha256, sizeof hkdf_sha256);
    return true;
}

static const OSSL_PARAM gettable[] = {
    KEY_SIZE_PARAMS,
    KEY_HALF_PARAMS,
    KEY_SEED_PARAM,
    KEY_SHARE_PARAM,
    OSSL_PARAM_int(OSSL_PKEY_PARAM_CMS_RI_TYPE, NULL),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_CMS_KEMRI_KDF_ALGORITHM, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM settable[] = {KEY_SHARE_PARAM, OSSL_PARAM_END};

/* `arc` ends the OID. */
#define MLKEM_KEY(size, k, arc)                                                                   \
    static const key_file_format file##size = {                                                   \
        .oid = "2.16.840.1.101.3.4.4." #arc,                                                      \
        .object_name = "id-alg-ml-kem-" #size,                                                    \
        .oid_der = {NIST_ALGORITHMS_DER, 4, arc},                                                 \
        .private_label = "dk",                                                                    \
        .public_label = "ek",                                                                     \
    };                                                                                            \
    static const mlkem_part part##size = {.set = &brisk_mlkem##size};                             \
    const key_type mlkem##size##_key = {                                                          \
        .name = "ML-KEM-" #size,                                                                  \
        .names =                                                                                  \
            "ML-KEM-" #size ":MLKEM" #size ":id-alg-ml-kem-" #size ":2.16.840.1.101.3.4.4." #arc, \
        .algorithm = ALGORITHM_MLKEM##size,                                                       \
        .public_size = BRISK_MLKEM_PUBLIC_BYTES(k),                                               \
        .private_size = BRISK_MLKEM_PRIVATE_BYTES(k),                                             \
        .seed_size = BRISK_MLKEM_SEED_BYTES,                                                      \
        .secret_size = BRISK_MLKEM_PRIVATE_BYTES(k) + BRISK_MLKEM_SEED_BYTES,                     \
        .max_output_size = BRISK_MLKEM_CIPHERTEXT_BYTES(k),                                       \
        .shared_size = BRISK_MLKEM_SHARED_BYTES,                                                  \
        MLKEM_STRENGTH(k),                                                                        \
        .params = {gettable, settable, seeded_generation_params, seeded_key_params},              \
        .file = &file##size,                                                                      \
        .scheme = &part##size,                                                                    \
        .generate = generate,                                                                     \
        .complete = mlkem_complete,                                                               \
        .accept_public = mlkem_accept_public,                                                     \
        .get_own_param = get_cms_param,                                                           \
        .encapsulate = mlkem_encapsulate,                                                         \
        .decapsulate = mlkem_decapsulate,                                                         \
    }

MLKEM_KEY(512, 2, 1);
MLKEM_KEY(768, 3, 2);
MLKEM_KEY(1024, 4, 3);
