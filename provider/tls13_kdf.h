#ifndef BRISK_PROVIDER_TLS13_KDF_H
#define BRISK_PROVIDER_TLS13_KDF_H

#include "provider/compat.h"

extern const OSSL_DISPATCH tls13_kdf[];

#endif
