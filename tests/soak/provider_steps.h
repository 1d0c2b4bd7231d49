/* The part of the workload that needs OpenSSL 3. On 1.1.1 these do the least that they can. */
#ifndef BRISK_TESTS_SOAK_PROVIDER_STEPS_H
#define BRISK_TESTS_SOAK_PROVIDER_STEPS_H

#include "tests/soak/workload.h"

void prepare_provider_steps(subject *self);
void release_provider_steps(subject *self);
bool run_provider_step(const subject *self, step which, EVP_PKEY *key, const result *input,
                       result *out);

bool set_curve(const subject *self, EVP_PKEY_CTX *generation);

/* These replace a context by its duplicate, so that each step covers duplication too. */
bool switch_to_copy(EVP_PKEY_CTX **context);
bool switch_to_digest_copy(EVP_MD_CTX **digest);

/* *size is the room, and then the size. A scalar comes big-endian. */
bool get_public(EVP_PKEY *key, uint8_t *out, size_t *size);
bool get_private(EVP_PKEY *key, uint8_t *out, size_t *size);

#endif
