/* Lists of parameters that several key types share. */
#include "provider/key.h"

const OSSL_PARAM key_half_params[] = {KEY_HALF_PARAMS, OSSL_PARAM_END};
const OSSL_PARAM seeded_key_params[] = {KEY_HALF_PARAMS, KEY_SEED_PARAM, OSSL_PARAM_END};
const OSSL_PARAM seeded_generation_params[] = {KEY_SEED_PARAM, KEY_PROPERTIES_PARAM,
                                               OSSL_PARAM_END};
const OSSL_PARAM exchanged_key_gettable[] = {KEY_SIZE_PARAMS, KEY_HALF_PARAMS, KEY_SHARE_PARAM,
                                             OSSL_PARAM_END};
const OSSL_PARAM exchanged_key_settable[] = {KEY_SHARE_PARAM, KEY_PROPERTIES_PARAM, OSSL_PARAM_END};
