#ifndef BRISK_PROVIDER_KEM_H
#define BRISK_PROVIDER_KEM_H

#include "provider/compat.h"

/* Serves every key_type that can encapsulate. */
extern const OSSL_DISPATCH kem[];

#endif
