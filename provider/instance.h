/* Starts a provider, and has its own callbacks. */
#ifndef BRISK_PROVIDER_INSTANCE_H
#define BRISK_PROVIDER_INSTANCE_H

#include <openssl/core.h>

#include "runtime/settings.h"

/* As OSSL_provider_init(). The ENGINE gives its settings in `engine_config`, and gets a provider
 * that offers nothing which the host lacks. Otherwise that is NULL. */
bool provider_start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                    const OSSL_DISPATCH **out, void **provctx, config_reader *engine_config);

#endif
