/* Single-use keypairs, made ahead in batches because a batch costs far less per key. Each
 * thread has a shelf of its own. */
#ifndef BRISK_RUNTIME_KEYSTORE_H
#define BRISK_RUNTIME_KEYSTORE_H

#include "runtime/slots.h"

enum { STORED_KEY_BYTES = 32 };

/* No pair is handed out once it is this old. */
enum { KEYSTORE_MAX_AGE_MS = 2000 };

/* Makes `count` pairs, each half laid end to end. False if there was no randomness. */
typedef bool keypair_maker(void *context, uint8_t *private_keys, uint8_t *public_keys,
                           size_t count);

typedef struct {
    uint8_t *shelves; /* NULL while the store is off */
    size_t capacity;  /* of each shelf */
    thread_slots slots;
} keystore;

typedef enum {
    KEYSTORE_HIT,      /* a pair was waiting */
    KEYSTORE_REFILLED, /* the caller made a batch and took one of it */
    KEYSTORE_BYPASSED, /* the store was off or the shelf busy, so the caller made one pair */
    KEYSTORE_FAILED,
} keystore_outcome;

/* `store` starts zeroed. Leaves it off if `capacity` is 0, or if the kernel cannot be trusted to
 * keep its memory from forked children and core dumps. */
void keystore_open(keystore *store, size_t capacity);
void keystore_close(keystore *store);

/* A refill makes at most `max_batch` pairs. Never waits for another thread. */
keystore_outcome keystore_take(keystore *store, size_t max_batch, keypair_maker *make,
                               void *context, uint8_t private_key[STORED_KEY_BYTES],
                               uint8_t public_key[STORED_KEY_BYTES]);

#endif
