/* The key management callbacks that make new keys. */
#ifndef BRISK_PROVIDER_KEY_GENERATION_H
#define BRISK_PROVIDER_KEY_GENERATION_H

#include "provider/key.h"

void *generation_new(const provider *owner, const key_type *type, int selection,
                     const OSSL_PARAM params[]);

OSSL_FUNC_keymgmt_gen_set_params_fn generation_set_params;
OSSL_FUNC_keymgmt_gen_fn generation_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn generation_free;

#endif
