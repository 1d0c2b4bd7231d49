/* Keys whose halves are byte strings of fixed sizes, and the row that describes each type. */
#ifndef BRISK_PROVIDER_KEY_H
#define BRISK_PROVIDER_KEY_H

#include <stdatomic.h>

#include "provider/provider.h"

typedef struct key_type key_type;

typedef struct {
    const key_type *type;
    const provider *provider;
    atomic_uint references;
    bool has_public;
    /* NULL without a private half. Starts with the private key as OpenSSL exports it, followed by
     * what the type derives from it. Lives in the secure heap, if the program has made one. */
    uint8_t *secret;
    uint8_t public_key[];
} key;

/* The parameters that a type lists to programs. */
typedef struct {
    const OSSL_PARAM *gettable, *settable, *generation, *transferable;
} key_params;

#define KEY_SIZE_PARAMS                                          \
    OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),                  \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),     \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_CATEGORY, NULL), \
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL)
#define KEY_HALF_PARAMS                                        \
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0), \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0)
#define KEY_SHARE_PARAM OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0)

struct key_type {
    const char *name;
    algorithm_id algorithm;
    size_t public_size, private_size, secret_size;
    int bits, security_bits, security_category, max_output_size;
    bool is_exchanged; /* TLS sends its public half as "encoded-pub-key" */
    key_params params;

    /* Each of these is given a key whose `secret` is allocated, and queues an error on failure. */

    /* Makes both halves. */
    bool (*generate)(key *self);
    /* Completes a key whose private bytes were just set: derives the public half if it has none. */
    bool (*complete)(key *self);
    /* Whether the two halves belong together. */
    bool (*is_pair)(const key *self);
};

/* One line here gives a type its key management. */
#define EACH_KEY_TYPE(X) X(x25519) X(ed25519)

#define DECLARE_KEY_TYPE(name) extern const key_type name##_key;
EACH_KEY_TYPE(DECLARE_KEY_TYPE)

/* An empty key with one reference. */
key *key_new(const provider *owner, const key_type *type);
/* Drops one reference. Accepts NULL. */
void key_free(key *self);

/* Points *holder at `self`, which may be NULL, moving a reference from the key that was there. */
void key_hold(key **holder, key *self);

/* Gives the key a zeroed `secret` in place of any that it had. */
bool key_allocate_secret(key *self);
void key_drop_secret(key *self);

/* Whether the half is there; if not, an error is queued. */
bool key_require_public(const key *self);
bool key_require_private(const key *self);

#endif
