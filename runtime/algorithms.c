#include "runtime/algorithms.h"

#include <brisk/curve25519.h>

enum {
    EXCHANGES = 1 << OPERATION_KEYGEN | 1 << OPERATION_DERIVE,
    SIGNS = 1 << OPERATION_KEYGEN | 1 << OPERATION_SIGN | 1 << OPERATION_VERIFY,
    STORED = 1 << OPERATION_STORE_HIT | 1 << OPERATION_STORE_REFILL,
};

const scheme_info schemes[SCHEME_COUNT] = {
    [SCHEME_CURVE25519] = {"curve25519", brisk_curve25519_self_test},
};

const algorithm_info algorithms[ALGORITHM_COUNT] = {
    [ALGORITHM_X25519] = {"x25519", SCHEME_CURVE25519, EXCHANGES | STORED},
    [ALGORITHM_ED25519] = {"ed25519", SCHEME_CURVE25519, SIGNS | STORED},
};

const char *const operation_names[OPERATION_COUNT] = {
    [OPERATION_KEYGEN] = "keygen",       [OPERATION_DERIVE] = "derive",
    [OPERATION_SIGN] = "sign",           [OPERATION_VERIFY] = "verify",
    [OPERATION_STORE_HIT] = "store_hit", [OPERATION_STORE_REFILL] = "store_refill",
};
