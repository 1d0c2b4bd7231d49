/* OpenSSL 3.5's settings for ML-KEM and ML-DSA keys, such as `ml-kem.retain_seed`. They stand in
 * the default provider's section or, failing that, in brisk's. */
#ifndef BRISK_PROVIDER_KEYS_SETTINGS_H
#define BRISK_PROVIDER_KEYS_SETTINGS_H

#include "provider/core/service.h"

/* The value of "retain_seed", say, for this key management's type. NULL if it is not set. */
const char *key_setting(const service *management, const char *name);

/* True unless it is set to a word for "no". */
bool key_setting_is_on(const service *management, const char *name);

/* Whether the host has settings of its own for making and importing such private keys, and so must
 * do that itself. */
bool host_has_key_settings(const service *management);

#endif
