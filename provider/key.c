#include "provider/key.h"

#include <string.h>

#include <openssl/evp.h>

enum { CACHE_LINE = 64 };

/* One allocation holds the key, its public bytes and their expansion, which needs no zeroing. */
key *key_new(const provider *owner, const key_type *type)
{
    size_t head_size = sizeof(key) + type->public_size;
    key *self = OPENSSL_malloc(head_size +
                               (type->expanded_size > 0 ? CACHE_LINE + type->expanded_size : 0));

    if (self == NULL) {
        FAIL(owner, OUT_OF_MEMORY, "%s key", type->name);
        return NULL;
    }
    memset(self, 0, head_size);
    self->type = type;
    self->provider = owner;
    atomic_init(&self->references, 1);
    if (type->expanded_size > 0) {
        uint8_t *end = self->public_key + type->public_size;
        self->expanded = end + (0 - (uintptr_t)end) % CACHE_LINE;
    }
    return self;
}

static void make_empty(key *self)
{
    if (self->secret != NULL && self->type->is_strict) {
        explicit_bzero(self->secret, self->type->secret_size); /* far faster than OpenSSL's wipe */
        OPENSSL_free(self->secret);
    } else if (self->secret != NULL) {
        OPENSSL_secure_clear_free(self->secret, self->type->secret_size);
    }
    EVP_PKEY_free(self->delegate);
    self->secret = NULL;
    self->delegate = NULL;
    self->has_public = self->has_seed = false;
}

void key_free(key *self)
{
    if (self == NULL || atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) > 1)
        return;
    make_empty(self);
    OPENSSL_free(self);
}

void key_hold(key **holder, key *self)
{
    if (self != NULL)
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    key_free(*holder);
    *holder = self;
}

/* A few post-quantum keys would fill a typical secure heap, and then every private key in the
 * process would fail. So those stay out of it, as OpenSSL 3.5's do. */
static bool allocate_secret(key *self)
{
    size_t size = self->type->secret_size;

    self->secret = self->type->is_strict ? OPENSSL_zalloc(size) : OPENSSL_secure_zalloc(size);
    return self->secret != NULL ||
           FAIL(self->provider, OUT_OF_MEMORY, "%s private key", self->type->name);
}

bool key_generate(key *self, const uint8_t *seed)
{
    size_t seed_size = self->type->seed_size;

    if (!allocate_secret(self))
        return false;
    if (seed != NULL)
        memcpy(key_seed(self), seed, seed_size);
    if ((seed == NULL && seed_size > 0 &&
         !provider_random(self->provider, key_seed(self), seed_size)) ||
        !self->type->generate(self)) {
        make_empty(self);
        return false;
    }
    self->has_public = true;
    self->has_seed = seed_size > 0;
    return true;
}

static bool agrees(const key *self, byte_view given, const uint8_t *derived, const char *what,
                   const char *source)
{
    return given.data == NULL || CRYPTO_memcmp(given.data, derived, given.size) == 0 ||
           FAIL(self->provider, MISMATCHED_KEY, "the %s %s key does not match its %s",
                self->type->name, what, source);
}

static bool fill(key *self, const key_parts *parts)
{
    const key_type *type = self->type;

    if (parts->seed.data != NULL)
        return key_generate(self, parts->seed.data) &&
               agrees(self, parts->private_key, self->secret, "private", "seed") &&
               agrees(self, parts->public_key, self->public_key, "public", "seed");

    if (parts->public_key.data != NULL && (parts->private_key.data == NULL || !type->is_strict)) {
        memcpy(self->public_key, parts->public_key.data, type->public_size);
        self->has_public = true;
    }
    if (parts->private_key.data == NULL)
        return type->accept_public == NULL || type->accept_public(self);

    if (!allocate_secret(self))
        return false;
    memcpy(self->secret, parts->private_key.data, type->private_size);
    return type->complete(self) &&
           agrees(self, parts->public_key, self->public_key, "public", "private key");
}

bool key_set(key *self, const key_parts *parts)
{
    if (self->type->is_strict && self->has_public)
        return FAIL(self->provider, KEY_IS_SET, "this %s key already has a value",
                    self->type->name);
    make_empty(self);
    self->has_public = fill(self, parts);
    if (!self->has_public)
        make_empty(self);
    return self->has_public;
}

key *key_copy(const key *self, bool with_public, bool with_private)
{
    const key_type *type = self->type;
    key *copy = key_new(self->provider, type);
    bool ok = true;

    if (copy == NULL)
        return NULL;
    with_private = with_private && self->secret != NULL;
    if (self->has_public && (with_public || (with_private && type->is_strict))) {
        memcpy(copy->public_key, self->public_key, type->public_size);
        if (type->expanded_size > 0)
            memcpy(copy->expanded, self->expanded, type->expanded_size);
        copy->has_public = true;
        /* The host's part may have a private half, which a public copy must not hold. */
        if (self->delegate != NULL && !with_private)
            ok = type->accept_public(copy);
        else if (self->delegate != NULL && EVP_PKEY_up_ref(self->delegate))
            copy->delegate = self->delegate;
        ok = ok && (copy->delegate != NULL) == (self->delegate != NULL);
    }
    ok = ok && (!with_private || allocate_secret(copy));
    if (ok && with_private) {
        memcpy(copy->secret, self->secret, type->secret_size);
        copy->has_seed = self->has_seed;
    }
    if (ok)
        return copy;
    key_free(copy);
    return NULL;
}

bool key_require_public(const key *self)
{
    return self->has_public || FAIL(self->provider, MISSING_PUBLIC_KEY,
                                    "this %s key has no public half", self->type->name);
}

bool key_require_private(const key *self)
{
    return self->secret != NULL || FAIL(self->provider, MISSING_PRIVATE_KEY,
                                        "this %s key has no private half", self->type->name);
}
