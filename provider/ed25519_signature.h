#ifndef BRISK_PROVIDER_ED25519_SIGNATURE_H
#define BRISK_PROVIDER_ED25519_SIGNATURE_H

#include "provider/compat.h"

/* Before 3.4 Ed25519 is reached only through EVP_DigestSign and EVP_DigestVerify. */
extern const OSSL_DISPATCH ed25519_digest_signature[];

extern const OSSL_DISPATCH ed25519_signature[], ed25519ph_signature[], ed25519ctx_signature[];

#endif
