/* The algorithms that settings can name and counters can count. */
#ifndef BRISK_RUNTIME_ALGORITHMS_H
#define BRISK_RUNTIME_ALGORITHMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <brisk/level.h>

/* Algorithms of one scheme share their kernels, and so their back end and its self-test. */
typedef enum {
    SCHEME_CURVE25519,
    SCHEME_MLKEM,
    SCHEME_MLDSA,
    SCHEME_SM2,
    SCHEME_AIGIS,
    SCHEME_SABER,
    SCHEME_COUNT
} scheme_id;

typedef enum {
    ALGORITHM_X25519,
    ALGORITHM_ED25519,
    ALGORITHM_MLKEM512,
    ALGORITHM_MLKEM768,
    ALGORITHM_MLKEM1024,
    ALGORITHM_X25519_MLKEM768,
    ALGORITHM_P256_MLKEM768,
    ALGORITHM_P384_MLKEM1024,
    ALGORITHM_MLDSA44,
    ALGORITHM_MLDSA65,
    ALGORITHM_MLDSA87,
    ALGORITHM_SM2,
    ALGORITHM_CURVE_SM2,
    ALGORITHM_SM2_MLKEM768,
    ALGORITHM_TLS13_KDF,
    /* From here on they are optional: `default` leaves them out. */
    ALGORITHM_AIGIS1,
    ALGORITHM_AIGIS2,
    ALGORITHM_AIGIS3,
    ALGORITHM_AIGIS4,
    ALGORITHM_LIGHTSABER,
    ALGORITHM_SABER,
    ALGORITHM_FIRESABER,
    ALGORITHM_X25519_AIGIS1,
    ALGORITHM_X25519_AIGIS2,
    ALGORITHM_X25519_AIGIS3,
    ALGORITHM_X25519_AIGIS4,
    ALGORITHM_X25519_LIGHTSABER,
    ALGORITHM_X25519_SABER,
    ALGORITHM_X25519_FIRESABER,
    ALGORITHM_COUNT
} algorithm_id;

#define FIRST_OPTIONAL_ALGORITHM ALGORITHM_AIGIS1

/* Bit n stands for algorithm n. */
typedef uint64_t algorithm_set;
_Static_assert(ALGORITHM_COUNT < 64, "each algorithm has a bit");

#define ALGORITHM_BIT(algorithm) ((algorithm_set)1 << (algorithm))
#define DEFAULT_ALGORITHMS (ALGORITHM_BIT(FIRST_OPTIONAL_ALGORITHM) - 1)

typedef enum {
    OPERATION_KEYGEN,
    OPERATION_DERIVE,
    OPERATION_SIGN,
    OPERATION_VERIFY,
    OPERATION_ENCAPSULATE,
    OPERATION_DECAPSULATE,
    OPERATION_ENCRYPT,
    OPERATION_DECRYPT,
    OPERATION_EXTRACT,
    OPERATION_EXPAND,
    OPERATION_STORE_HIT,    /* a key generation that found a pair waiting */
    OPERATION_STORE_REFILL, /* one that made a batch */
    OPERATION_COUNT
} operation_id;

typedef struct {
    const char *name;
    bool (*self_test)(brisk_level level, void *workspace);
    size_t workspace_size;
} scheme_info;

typedef struct {
    const char *name;    /* OpenSSL's, in lower case */
    scheme_id scheme;    /* SCHEME_COUNT if it has no back ends */
    unsigned operations; /* bit n: operation n applies */
} algorithm_info;

extern const scheme_info schemes[SCHEME_COUNT];
extern const algorithm_info algorithms[ALGORITHM_COUNT];
extern const char *const operation_names[OPERATION_COUNT];

#endif
