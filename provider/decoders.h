/* DER decoders for each type in EACH_KEY_FILE_TYPE. The host undoes PEM and encryption. */
#ifndef BRISK_PROVIDER_DECODERS_H
#define BRISK_PROVIDER_DECODERS_H

#include "provider/key.h"

#define DECLARE_DECODERS(name) \
    extern const OSSL_DISPATCH name##_private_decoder[], name##_public_decoder[];
EACH_KEY_FILE_TYPE(DECLARE_DECODERS)

#endif
