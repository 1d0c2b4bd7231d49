/* The host's form of a key, for the requests that brisk forwards. */
#ifndef BRISK_PROVIDER_KEYS_HOST_KEY_H
#define BRISK_PROVIDER_KEYS_HOST_KEY_H

#include "provider/keys/key.h"

typedef struct host_key {
    atomic_uint references;
    const service *management;
    void *data; /* the default provider's */
} host_key;

/* A reference to the host's form, which has the private half if `selection` names it. The key keeps
 * it for the next request, unless it would hold a sealed secret. NULL, with an error queued, if
 * the host cannot take the key. */
host_key *host_key_of(const key *self, int selection);

/* Both accept NULL. */
host_key *host_key_again(host_key *self);
void host_key_free(host_key *self);

/* A key around one that the host made. It takes `data` over, even if it fails. NULL for NULL. */
key *key_from_host(const service *management, void *data);

/* After the host changed `changed`, which came from host_key_of(): the key is now that one. Takes
 * over the reference. */
void key_follow_host(key *self, host_key *changed);

/* Whether the key, in either form, has all of these parts. */
bool key_has(const key *self, int selection);

#endif
