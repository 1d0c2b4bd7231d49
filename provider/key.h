/* Keys whose halves are byte strings of fixed sizes, and the row that describes each type. */
#ifndef BRISK_PROVIDER_KEY_H
#define BRISK_PROVIDER_KEY_H

#include <stdatomic.h>

#include <openssl/types.h>

#include "provider/other_kems.h"
#include "provider/provider.h"

/* The parts of a key that OpenSSL can select. */
enum {
    PUBLIC = OSSL_KEYMGMT_SELECT_PUBLIC_KEY,
    PRIVATE = OSSL_KEYMGMT_SELECT_PRIVATE_KEY,
    KEYPAIR = OSSL_KEYMGMT_SELECT_KEYPAIR,
};

typedef struct key_type key_type;

typedef struct {
    const key_type *type;
    const provider *provider;
    atomic_uint references;
    bool has_public, has_seed;
    /* NULL without a private half. It is the private key as OpenSSL exports it, then room for the
     * seed, then what the type derives.  */
    uint8_t *secret;
    void *expanded;     /* what the type derives from the public half */
    EVP_PKEY *delegate; /* a part of the key that the host holds, or NULL */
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

#define KEY_SEED_PARAM OSSL_PARAM_octet_string(PARAM_SEED, NULL, 0)
#define KEY_PROPERTIES_PARAM OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0)

extern const OSSL_PARAM key_half_params[], seeded_key_params[], seeded_generation_params[];
extern const OSSL_PARAM exchanged_key_gettable[], exchanged_key_settable[];

/* The start of the DER of an OID under 2.16.840.1.101.3.4, with two more arcs to come. */
#define NIST_ALGORITHMS_DER 0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04

/* How a type appears in key files. */
typedef struct {
    const char *oid, *object_name;
    uint8_t oid_der[11];
    const char *private_label, *public_label; /* in `openssl pkey -text` */
} key_file_format;

/* Every function here queues an error when it fails. */
struct key_type {
    const char *name;
    const char *names; /* all of OpenSSL's, joined by colons */
    algorithm_id algorithm;
    size_t public_size, private_size, seed_size, secret_size, expanded_size, shared_size;
    int bits, security_bits, security_category, max_output_size;
    bool is_exchanged; /* TLS sends its public half as "encoded-pub-key" */
    /* OpenSSL's post-quantum keys are set once, from parts that must agree. Its older ones can be
     * overwritten, keep whatever public half they are given, and show a missing one as zeros. */
    bool is_strict;
    key_params params;
    const key_file_format *file; /* NULL if brisk has no codecs for it */
    const void *scheme;          /* for the type's own functions */

    /* Makes both halves, given a zeroed `secret` that holds a seed if the type has one. */
    bool (*generate)(key *self);
    /* Checks private bytes that were just set, and derives the rest: the public half too, unless
     * the key has one. */
    bool (*complete)(key *self);
    /* Checks and expands public bytes that were set alone. May be NULL. */
    bool (*accept_public)(key *self);
    /* Whether the two halves belong together. NULL for a strict type. */
    bool (*is_pair)(const key *self);
    /* Answers a parameter that only this type has. May be NULL. */
    bool (*get_own_param)(OSSL_PARAM *param);

    /* For a key exchange. The secret has shared_size bytes. */
    bool (*derive)(const key *own, const key *peer, uint8_t *shared);

    /* For a KEM. */
    size_t ciphertext_size; /* 0 stands for max_output_size */
    bool (*encapsulate)(const key *self, uint8_t *ciphertext, uint8_t *shared,
                        const uint8_t random[32]);
    bool (*decapsulate)(const key *self, uint8_t *shared, const uint8_t *ciphertext);
};

/* A name in the first list gives a type its key files. One in either of the others gives it key
 * management, and in the second encapsulation too. */
/* clang-format off */
#define EACH_KEY_FILE_TYPE(X) X(mlkem512) X(mlkem768) X(mlkem1024) X(mldsa44) X(mldsa65) X(mldsa87)
#define EACH_KEM_TYPE(X) \
    X(mlkem512) X(mlkem768) X(mlkem1024) \
    X(x25519_mlkem768) X(p256_mlkem768) X(p384_mlkem1024) X(sm2_mlkem768) \
    EACH_OTHER_KEM(BOTH_KEY_TYPES, X)
#define EACH_KEY_TYPE(X) X(x25519) X(ed25519) X(mldsa44) X(mldsa65) X(mldsa87) EACH_KEM_TYPE(X)
/* clang-format on */

#define DECLARE_KEY_TYPE(name) extern const key_type name##_key;
EACH_KEY_TYPE(DECLARE_KEY_TYPE)

/* An empty key with one reference. */
key *key_new(const provider *owner, const key_type *type);
/* Drops one reference. Accepts NULL. */
void key_free(key *self);

/* Points *holder at `self`, which may be NULL, moving a reference from the key that was there. */
void key_hold(key **holder, key *self);

key *key_copy(const key *self, bool with_public, bool with_private);

static inline uint8_t *key_seed(const key *self)
{
    return self->secret + self->type->private_size;
}

/* What a key can be made from. Each is empty or has the type's size. */
typedef struct {
    byte_view public_key, private_key, seed;
} key_parts;

/* Replaces the key's contents, from at least one part. On failure the key is left empty. */
bool key_set(key *self, const key_parts *parts);

/* Fills an empty key, from the seed if that is not NULL. */
bool key_generate(key *self, const uint8_t *seed);

/* Whether the half is there; if not, an error is queued. */
bool key_require_public(const key *self);
bool key_require_private(const key *self);

#endif
