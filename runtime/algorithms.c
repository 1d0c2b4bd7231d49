#include "runtime/algorithms.h"

#include <brisk/aigis.h>
#include <brisk/curve25519.h>
#include <brisk/mldsa.h>
#include <brisk/mlkem.h>
#include <brisk/saber.h>
#include <brisk/sm2.h>

enum {
    EXCHANGES = 1 << OPERATION_KEYGEN | 1 << OPERATION_DERIVE,
    SIGNS = 1 << OPERATION_KEYGEN | 1 << OPERATION_SIGN | 1 << OPERATION_VERIFY,
    ENCAPSULATES = 1 << OPERATION_KEYGEN | 1 << OPERATION_ENCAPSULATE | 1 << OPERATION_DECAPSULATE,
    ENCRYPTS = 1 << OPERATION_ENCRYPT | 1 << OPERATION_DECRYPT,
    STORED = 1 << OPERATION_STORE_HIT | 1 << OPERATION_STORE_REFILL,
};

static bool curve25519_self_test(brisk_level level, void *workspace)
{
    (void)workspace;
    return brisk_curve25519_self_test(level);
}

static bool sm2_self_test(brisk_level level, void *workspace)
{
    (void)workspace;
    return brisk_sm2_self_test(level);
}

const scheme_info schemes[SCHEME_COUNT] = {
    [SCHEME_CURVE25519] = {"curve25519", curve25519_self_test, 1},
    [SCHEME_MLKEM] = {"ml-kem", brisk_mlkem_self_test, BRISK_MLKEM_SELF_TEST_BYTES},
    [SCHEME_MLDSA] = {"ml-dsa", brisk_mldsa_self_test, BRISK_MLDSA_SELF_TEST_BYTES},
    [SCHEME_SM2] = {"sm2", sm2_self_test, 1},
    [SCHEME_AIGIS] = {"aigis-enc", brisk_aigis_self_test, BRISK_AIGIS_SELF_TEST_BYTES},
    [SCHEME_SABER] = {"saber", brisk_saber_self_test, BRISK_SABER_SELF_TEST_BYTES},
};

const algorithm_info algorithms[ALGORITHM_COUNT] = {
    [ALGORITHM_X25519] = {"x25519", SCHEME_CURVE25519, EXCHANGES | STORED},
    [ALGORITHM_ED25519] = {"ed25519", SCHEME_CURVE25519, SIGNS | STORED},
    [ALGORITHM_MLKEM512] = {"ml-kem-512", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_MLKEM768] = {"ml-kem-768", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_MLKEM1024] = {"ml-kem-1024", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_X25519_MLKEM768] = {"x25519mlkem768", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_P256_MLKEM768] = {"secp256r1mlkem768", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_P384_MLKEM1024] = {"secp384r1mlkem1024", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_MLDSA44] = {"ml-dsa-44", SCHEME_MLDSA, SIGNS},
    [ALGORITHM_MLDSA65] = {"ml-dsa-65", SCHEME_MLDSA, SIGNS},
    [ALGORITHM_MLDSA87] = {"ml-dsa-87", SCHEME_MLDSA, SIGNS},
    [ALGORITHM_SM2] = {"sm2", SCHEME_SM2, SIGNS | ENCRYPTS},
    [ALGORITHM_CURVE_SM2] = {"curvesm2", SCHEME_SM2, EXCHANGES},
    [ALGORITHM_SM2_MLKEM768] = {"curvesm2mlkem768", SCHEME_MLKEM, ENCAPSULATES},
    [ALGORITHM_TLS13_KDF] = {"tls13-kdf", SCHEME_COUNT,
                             1 << OPERATION_EXTRACT | 1 << OPERATION_EXPAND},
    [ALGORITHM_AIGIS1] = {"aigis-enc-1", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_AIGIS2] = {"aigis-enc-2", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_AIGIS3] = {"aigis-enc-3", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_AIGIS4] = {"aigis-enc-4", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_LIGHTSABER] = {"lightsaber", SCHEME_SABER, ENCAPSULATES},
    [ALGORITHM_SABER] = {"saber", SCHEME_SABER, ENCAPSULATES},
    [ALGORITHM_FIRESABER] = {"firesaber", SCHEME_SABER, ENCAPSULATES},
    [ALGORITHM_X25519_AIGIS1] = {"x25519aigisenc1", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_X25519_AIGIS2] = {"x25519aigisenc2", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_X25519_AIGIS3] = {"x25519aigisenc3", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_X25519_AIGIS4] = {"x25519aigisenc4", SCHEME_AIGIS, ENCAPSULATES},
    [ALGORITHM_X25519_LIGHTSABER] = {"x25519lightsaber", SCHEME_SABER, ENCAPSULATES},
    [ALGORITHM_X25519_SABER] = {"x25519saber", SCHEME_SABER, ENCAPSULATES},
    [ALGORITHM_X25519_FIRESABER] = {"x25519firesaber", SCHEME_SABER, ENCAPSULATES},
};

const char *const operation_names[OPERATION_COUNT] = {
    [OPERATION_KEYGEN] = "keygen",
    [OPERATION_DERIVE] = "derive",
    [OPERATION_SIGN] = "sign",
    [OPERATION_VERIFY] = "verify",
    [OPERATION_ENCAPSULATE] = "encapsulate",
    [OPERATION_DECAPSULATE] = "decapsulate",
    [OPERATION_ENCRYPT] = "encrypt",
    [OPERATION_DECRYPT] = "decrypt",
    [OPERATION_EXTRACT] = "extract",
    [OPERATION_EXPAND] = "expand",
    [OPERATION_STORE_HIT] = "store_hit",
    [OPERATION_STORE_REFILL] = "store_refill",
};
