/* ML-DSA, as EVP_SIGNATURE-ML-DSA(7) describes it. A key's `scheme` is its parameter set, and its
 * expansion the verifier. */
#ifndef BRISK_PROVIDER_MLDSA_SIGNATURE_H
#define BRISK_PROVIDER_MLDSA_SIGNATURE_H

#include <brisk/mldsa.h>

#include "provider/operation/operation.h"

extern const operation_methods mldsa_methods;

/* The signer follows the seed in a key's secret. */
static inline size_t mldsa_signer_offset(const key *self)
{
    return self->type->private_size + BRISK_MLDSA_SEED_BYTES;
}

#endif
