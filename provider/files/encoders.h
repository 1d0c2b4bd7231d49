/* Encoders for every key_type with a file format. */
#ifndef BRISK_PROVIDER_FILES_ENCODERS_H
#define BRISK_PROVIDER_FILES_ENCODERS_H

#include "provider/core/service.h"

/* The private ones encrypt if they are given a cipher; the encrypted ones insist on it. */
extern const service_kind private_der_encoder, private_pem_encoder, encrypted_der_encoder,
    encrypted_pem_encoder, public_der_encoder, public_pem_encoder, text_encoder;

#endif
