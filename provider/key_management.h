/* Key management for every key_type: name_key_management for each in EACH_KEY_TYPE. */
#ifndef BRISK_PROVIDER_KEY_MANAGEMENT_H
#define BRISK_PROVIDER_KEY_MANAGEMENT_H

#include "provider/key.h"

OSSL_FUNC_keymgmt_export_fn export_key;
OSSL_FUNC_keymgmt_free_fn free_key;
OSSL_FUNC_keymgmt_has_fn has_halves;

#define DECLARE_KEY_MANAGEMENT(name) extern const OSSL_DISPATCH name##_key_management[];
EACH_KEY_TYPE(DECLARE_KEY_MANAGEMENT)

#endif
