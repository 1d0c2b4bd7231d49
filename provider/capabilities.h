/* What libssl learns from the provider. */
#ifndef BRISK_PROVIDER_CAPABILITIES_H
#define BRISK_PROVIDER_CAPABILITIES_H

#include "provider/core/compat.h"

OSSL_FUNC_provider_get_capabilities_fn get_capabilities;

#endif
