/* The expansion of a lattice key's public half: its matrix, hash and transforms.
 *
 * That is several times the size of the key, and most public keys are used once and then held for
 * as long as a connection. So only a private key keeps its own. A public key's is made for each
 * use, except that the last few keys to be used again have theirs cached. */
#ifndef BRISK_PROVIDER_KEYS_EXPANSION_H
#define BRISK_PROVIDER_KEYS_EXPANSION_H

#include "provider/keys/key.h"

enum { CACHED_EXPANSIONS = 8 };

typedef struct {
    atomic_uint readers; /* or UINT_MAX while it is written */
    const key *_Atomic owner;
    void *memory;
    char apart[40]; /* from the next entry, by a cache line */
} cached_expansion;

/* Starts zeroed. No thread waits for it. */
typedef struct {
    cached_expansion entries[CACHED_EXPANSIONS];
    atomic_uint next;
} expansion_cache;

typedef struct {
    const void *bytes;
    cached_expansion *entry; /* where they lie, or NULL */
    void *memory;            /* or what to free, or NULL */
} expansion;

/* Memory for an expansion, for OPENSSL_free(), and where in it that starts. NULL if there is none,
 * with an error queued. */
void *expansion_allocate(const key *self);
void *expansion_start(void *memory);

/* Needs the room of provider_run(). False if memory ran out, with an error queued. */
bool expansion_take(const key *self, brisk_level level, expansion *out);
void expansion_return(const expansion *taken);

/* For a key that no other thread is using. */
void expansion_forget(key *self);

void expansion_cache_close(expansion_cache *cache);

#endif
