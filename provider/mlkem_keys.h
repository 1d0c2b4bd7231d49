/* ML-KEM keys, and the steps on their bytes that the hybrids share. A key's `expanded` is the
 * kernel's. These queue an error when they fail. */
#ifndef BRISK_PROVIDER_MLKEM_KEYS_H
#define BRISK_PROVIDER_MLKEM_KEYS_H

#include <brisk/mlkem.h>

#include "provider/key.h"

/* The ML-KEM part of a key: all of it, or one half of a hybrid. `scheme` starts with one. */
typedef struct {
    const brisk_mlkem_set *set;
    size_t public_offset, private_offset;
} mlkem_part;

bool mlkem_generate_from(key *self, const uint8_t seed[BRISK_MLKEM_SEED_BYTES]);
bool mlkem_complete(key *self);
bool mlkem_accept_public(key *self);
bool mlkem_encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
                       const uint8_t random[32]);
bool mlkem_decapsulate(const key *self, uint8_t *shared, const uint8_t *ciphertext);

/* The figures of a key_type that follow from k. */
#define MLKEM_STRENGTH(k)                                                                         \
    .expanded_size = BRISK_MLKEM_EXPANDED_BYTES(k), .bits = 256 * (k), .security_bits = 64 * (k), \
    .security_category = 2 * (k) - 3, .is_exchanged = true, .is_strict = true

#endif
