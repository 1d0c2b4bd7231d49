/* The secret part of a key.
 *
 * In a program with a secure heap it is sealed: kept in ordinary memory, but encrypted under 32
 * bytes that lie in that heap. So it is as safe from swapping, core dumps and stray reads as what
 * the host keeps there, and takes no more of that small heap than the host's key would. */
#ifndef BRISK_PROVIDER_KEYS_SECRET_H
#define BRISK_PROVIDER_KEYS_SECRET_H

#include <pthread.h>

#include "provider/core/provider.h"

enum { SEAL_BYTES = 32 };

/* One seal for many secrets, which lasts as long as any of them. Starts zeroed. */
typedef struct {
    pthread_mutex_t lock; /* the secure heap takes one too */
    size_t users;
    uint8_t *bytes;
} shared_seal;

typedef struct {
    uint8_t *bytes;
    size_t size;
    uint8_t *seal;       /* in the secure heap; NULL while `bytes` are plain */
    shared_seal *shared; /* where that came from; NULL if it is its own */
    uint8_t nonce[16];
} secret;

/* These queue an error when they fail. */

/* Zeroed and plain. */
bool secret_allocate(const provider *owner, secret *out, size_t size);

/* Does nothing without a secure heap. The first `root_size` bytes determine the rest.
 *
 * With `shared` NULL the secret gets a seal of its own, which dies with it; a root of that size is
 * its own seal. */
bool secret_seal(const provider *owner, secret *self, size_t root_size, shared_seal *shared);

/* The plain bytes, for secret_close(). */
const uint8_t *secret_open(const provider *owner, const secret *self);
void secret_close(const secret *self, const uint8_t *plain);

/* Wipes it, and leaves it zeroed. */
void secret_free(secret *self);

#endif
