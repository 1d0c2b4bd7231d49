/* Encoders that serve every key_type with a file format, and those that serve SM2. */
#ifndef BRISK_PROVIDER_ENCODERS_H
#define BRISK_PROVIDER_ENCODERS_H

#include "provider/compat.h"

#define DECLARE_ENCODERS(name) extern const OSSL_DISPATCH name##_der_encoder[], name##_pem_encoder[]

/* The private ones encrypt if they are given a cipher; the encrypted ones insist on it. */
DECLARE_ENCODERS(private);
DECLARE_ENCODERS(encrypted);
DECLARE_ENCODERS(public);
DECLARE_ENCODERS(sm2_private);
DECLARE_ENCODERS(sm2_encrypted);
DECLARE_ENCODERS(sm2_public);
DECLARE_ENCODERS(sm2_sec1);
extern const OSSL_DISPATCH text_encoder[], sm2_text_encoder[];

#endif
