/* Encoders that serve every key_type with a file format. */
#ifndef BRISK_PROVIDER_ENCODERS_H
#define BRISK_PROVIDER_ENCODERS_H

#include "provider/compat.h"

/* The private ones encrypt if they are given a cipher; the encrypted ones insist on it. */
extern const OSSL_DISPATCH private_der_encoder[], private_pem_encoder[];
extern const OSSL_DISPATCH encrypted_der_encoder[], encrypted_pem_encoder[];
extern const OSSL_DISPATCH public_der_encoder[], public_pem_encoder[];
extern const OSSL_DISPATCH text_encoder[];

#endif
