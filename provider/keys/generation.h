/* The key management callbacks that make new keys. */
#ifndef BRISK_PROVIDER_KEYS_GENERATION_H
#define BRISK_PROVIDER_KEYS_GENERATION_H

#include "provider/core/service.h"

void *generation_new(const service *management, int selection, const OSSL_PARAM params[]);

OSSL_FUNC_keymgmt_gen_set_params_fn generation_set_params;
OSSL_FUNC_keymgmt_gen_get_params_fn generation_get_params;
OSSL_FUNC_keymgmt_gen_set_template_fn generation_set_template;
OSSL_FUNC_keymgmt_gen_fn generation_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn generation_free;

#endif
