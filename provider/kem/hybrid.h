/* The TLS hybrids of a lattice KEM and Diffie-Hellman. Keys, ciphertexts and secrets are those of
 * the two halves, joined. */
#ifndef BRISK_PROVIDER_KEM_HYBRID_H
#define BRISK_PROVIDER_KEM_HYBRID_H

#include "provider/kem/classical_half.h"
#include "provider/kem/lattice.h"

typedef struct {
    lattice_part lattice;
    const classical_half *classical;
} hybrid;

bool hybrid_generate(key *self, uint8_t *plain);
bool hybrid_complete(key *self, uint8_t *plain);
bool hybrid_check_public(key *self);
bool hybrid_encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
                        const uint8_t *random);
bool hybrid_decapsulate(const key *self, const uint8_t *plain, uint8_t *shared,
                        const uint8_t *ciphertext);

extern const OSSL_PARAM hybrid_gettable[], hybrid_generation_params[];

/* All but the names, hosts and strength of a key_type, whose classical half comes first or second.
 */
#define HYBRID_KEY(is_first, SCHEME, n, set, half, half_public, half_private)                  \
    LATTICE_SIZES(SCHEME, n, half_public, half_private), .is_hybrid = true,                    \
        .secret_size = BRISK_##SCHEME##_PRIVATE_BYTES(n) + (half_private),                     \
        .params = {hybrid_gettable, key_share_params, hybrid_generation_params},               \
        .scheme = &(const hybrid){LATTICE_PART(SCHEME, n, set, (is_first) ? (half_public) : 0, \
                                               (is_first) ? (half_private) : 0),               \
                                  &(half)},                                                    \
        .generate = hybrid_generate, .complete = hybrid_complete,                              \
        .check_public = hybrid_check_public, .encapsulate = hybrid_encapsulate,                \
        .decapsulate = hybrid_decapsulate

#define HYBRID_BEFORE_LATTICE(...) HYBRID_KEY(true, __VA_ARGS__)
#define HYBRID_AFTER_LATTICE(...) HYBRID_KEY(false, __VA_ARGS__)

#endif
