#ifndef BRISK_PROVIDER_KEY_EXCHANGE_H
#define BRISK_PROVIDER_KEY_EXCHANGE_H

#include "provider/compat.h"

extern const OSSL_DISPATCH key_exchange[];

#endif
