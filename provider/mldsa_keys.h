/* ML-DSA keys: `scheme` is the parameter set, `expanded` the verifier, and the signer follows the
 * seed in `secret`. */
#ifndef BRISK_PROVIDER_MLDSA_KEYS_H
#define BRISK_PROVIDER_MLDSA_KEYS_H

#include <brisk/mldsa.h>

#include "provider/key.h"

static inline brisk_mldsa_signer *mldsa_signer(const key *self)
{
    return (brisk_mldsa_signer *)(key_seed(self) + BRISK_MLDSA_SEED_BYTES);
}

#endif
