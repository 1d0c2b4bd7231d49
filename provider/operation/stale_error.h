#ifndef BRISK_PROVIDER_OPERATION_STALE_ERROR_H
#define BRISK_PROVIDER_OPERATION_STALE_ERROR_H

#include "provider/core/provider.h"

/* From 3.6, EVP_PKEY_derive_SKEY() and EVP_KDF_derive_SKEY() first look for symmetric key
 * management in the provider that derives. They go on to find the default provider's, but leave the
 * failure on the queue. brisk cannot offer its own, since no cipher of the host's would take the
 * key. So this drops that error, if it is the last. */
void drop_failed_skey_fetch(const provider *owner);

#endif
