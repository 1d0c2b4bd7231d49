/* What the provider offers: a row for each implementation, and one for each TLS group. */
#ifndef BRISK_PROVIDER_CATALOG_H
#define BRISK_PROVIDER_CATALOG_H

#include "provider/provider.h"

/* Fills the provider's offers with the rows that its settings and its host call for. */
bool catalog_open(provider *self);
void catalog_close(provider *self);

OSSL_FUNC_provider_get_capabilities_fn catalog_capabilities;

#endif
