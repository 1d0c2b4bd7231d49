/* What programs ask about a key. */
#ifndef BRISK_PROVIDER_KEYS_QUESTIONS_H
#define BRISK_PROVIDER_KEYS_QUESTIONS_H

#include "provider/keys/key.h"

OSSL_FUNC_keymgmt_get_params_fn key_get_params;

/* The pieces of the lists that a type gives where the host lacks it. */
#define KEY_SIZE_PARAMS                                          \
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),                  \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),     \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_CATEGORY, NULL), \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL)
#define KEY_HALF_PARAMS                                        \
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0), \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0)
#define KEY_SHARE_PARAM OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0)
#define KEY_SEED_PARAM OSSL_PARAM_octet_string(PARAM_SEED, NULL, 0)
/* These would choose among providers of a hash, and ours are built in. */
#define KEY_PROPERTIES_PARAM OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0)

extern const OSSL_PARAM key_share_params[], key_seed_params[], seeded_key_params[];

#endif
