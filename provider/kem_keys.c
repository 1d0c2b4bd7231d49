/* The key types of the lattice KEMs and their hybrids. */
#include <string.h>

#include "provider/hybrid_keys.h"

#define FITS(SCHEME)                                                                       \
    (sizeof(key) + BRISK_##SCHEME##_PUBLIC_BYTES(4) + BRISK_##SCHEME##_EXPANDED_BYTES(4) + \
         BRISK_##SCHEME##_PRIVATE_BYTES(4) <                                               \
     31 * 1024)

_Static_assert(FITS(MLKEM) && FITS(AIGIS) && FITS(SABER), "a key takes under 32 KiB");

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

static const OSSL_PARAM mlkem_gettable[] = {
    KEY_SIZE_PARAMS,
    KEY_HALF_PARAMS,
    KEY_SEED_PARAM,
    KEY_SHARE_PARAM,
    OSSL_PARAM_int(OSSL_PKEY_PARAM_CMS_RI_TYPE, NULL),
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_CMS_KEMRI_KDF_ALGORITHM, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM settable[] = {KEY_SHARE_PARAM, OSSL_PARAM_END};

#define MLKEM_STRENGTH(k) \
    .bits = 256 * (k), .security_bits = 64 * (k), .security_category = 2 * (k) - 3

/* `arc` ends the OID. */
#define MLKEM_KEY(size, k, arc)                                                                   \
    static const key_file_format file##size = {                                                   \
        .oid = "2.16.840.1.101.3.4.4." #arc,                                                      \
        .object_name = "id-alg-ml-kem-" #size,                                                    \
        .oid_der = {NIST_ALGORITHMS_DER, 4, arc},                                                 \
        .private_label = "dk",                                                                    \
        .public_label = "ek",                                                                     \
    };                                                                                            \
    const key_type mlkem##size##_key = {                                                          \
        .name = "ML-KEM-" #size,                                                                  \
        .names =                                                                                  \
            "ML-KEM-" #size ":MLKEM" #size ":id-alg-ml-kem-" #size ":2.16.840.1.101.3.4.4." #arc, \
        .algorithm = ALGORITHM_MLKEM##size,                                                       \
        LATTICE_KEY(MLKEM, k, brisk_mlkem##size),                                                 \
        MLKEM_STRENGTH(k),                                                                        \
        .params = {mlkem_gettable, settable, seeded_generation_params, seeded_key_params},        \
        .file = &file##size,                                                                      \
        .get_own_param = get_cms_param,                                                           \
    }

MLKEM_KEY(512, 2, 1);
MLKEM_KEY(768, 3, 2);
MLKEM_KEY(1024, 4, 3);

const key_type x25519_mlkem768_key = {
    HYBRID_NAMES("X25519MLKEM768", ALGORITHM_X25519_MLKEM768),
    HYBRID_AFTER_LATTICE(MLKEM, 3, brisk_mlkem768, x25519_half, 32, 32), MLKEM_STRENGTH(3)};
const key_type p256_mlkem768_key = {
    HYBRID_NAMES("SecP256r1MLKEM768", ALGORITHM_P256_MLKEM768),
    HYBRID_BEFORE_LATTICE(MLKEM, 3, brisk_mlkem768, p256_half, 65, 32), MLKEM_STRENGTH(3)};
const key_type p384_mlkem1024_key = {
    HYBRID_NAMES("SecP384r1MLKEM1024", ALGORITHM_P384_MLKEM1024),
    HYBRID_BEFORE_LATTICE(MLKEM, 4, brisk_mlkem1024, p384_half, 97, 48), MLKEM_STRENGTH(4)};
const key_type sm2_mlkem768_key = {
    HYBRID_NAMES("curveSM2MLKEM768", ALGORITHM_SM2_MLKEM768),
    HYBRID_BEFORE_LATTICE(MLKEM, 3, brisk_mlkem768, sm2_half, 65, 32), MLKEM_STRENGTH(3)};

static const OSSL_PARAM other_gettable[] = {KEY_SIZE_PARAMS, KEY_HALF_PARAMS, KEY_SEED_PARAM,
                                            KEY_SHARE_PARAM, OSSL_PARAM_END};

/* These have no category of NIST's. A hybrid is at least as strong as X25519. */
#define OTHER_KEM_KEYS(unused, set, ID, title, group, code_point, SCHEME, n, strength)     \
    const key_type set##_key = {                                                           \
        .name = (title),                                                                   \
        .names = (title),                                                                  \
        .algorithm = ALGORITHM_##ID,                                                       \
        LATTICE_KEY(SCHEME, n, brisk_##set),                                               \
        .bits = 8 * BRISK_##SCHEME##_PUBLIC_BYTES(n),                                      \
        .security_bits = (strength),                                                       \
        .params = {other_gettable, settable, seeded_generation_params, seeded_key_params}, \
    };                                                                                     \
    const key_type x25519_##set##_key = {                                                  \
        HYBRID_NAMES(group, ALGORITHM_X25519_##ID),                                        \
        HYBRID_AFTER_LATTICE(SCHEME, n, brisk_##set, x25519_half, 32, 32),                 \
        .bits = 8 * BRISK_##SCHEME##_PUBLIC_BYTES(n),                                      \
        .security_bits = (strength) > 128 ? (strength) : 128,                              \
    };

EACH_OTHER_KEM(OTHER_KEM_KEYS, )
