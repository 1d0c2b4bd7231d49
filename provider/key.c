#include "provider/key.h"

#include <openssl/crypto.h>

key *key_new(const provider *owner, const key_type *type)
{
    key *self = provider_alloc(owner, sizeof *self + type->public_size);

    if (self == NULL)
        return NULL;
    self->type = type;
    self->provider = owner;
    atomic_init(&self->references, 1);
    return self;
}

void key_free(key *self)
{
    if (self == NULL || atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) > 1)
        return;
    key_drop_secret(self);
    OPENSSL_free(self);
}

void key_hold(key **holder, key *self)
{
    if (self != NULL)
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    key_free(*holder);
    *holder = self;
}

bool key_allocate_secret(key *self)
{
    key_drop_secret(self);
    self->secret = OPENSSL_secure_zalloc(self->type->secret_size);
    return self->secret != NULL ||
           FAIL(self->provider, OUT_OF_MEMORY, "%s private key", self->type->name);
}

void key_drop_secret(key *self)
{
    OPENSSL_secure_clear_free(self->secret, self->type->secret_size);
    self->secret = NULL;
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
