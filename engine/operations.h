/* Key generation, X25519 derivation, and Ed25519 signing and verification. */
#ifndef BRISK_ENGINE_OPERATIONS_H
#define BRISK_ENGINE_OPERATIONS_H

#include "engine/legacy.h"

/* For NID_X25519 or NID_ED25519. NULL if memory ran out. */
EVP_PKEY_METHOD *operations_new_method(int nid);

#endif
