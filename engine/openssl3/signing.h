#ifndef BRISK_ENGINE_OPENSSL3_SIGNING_H
#define BRISK_ENGINE_OPENSSL3_SIGNING_H

#include "engine/legacy.h"

/* Lets Ed25519's method sign certificates, requests and CRLs with a provider's key. */
void signing_extend_method(EVP_PKEY_METHOD *method);

#endif
