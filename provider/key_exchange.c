/* Key exchange, for every key_type that can derive. */
#include "provider/key_exchange.h"

#include <openssl/crypto.h>

#include "provider/key.h"

typedef struct {
    const provider *provider;
    key *own, *peer;
} exchange;

static void *new_exchange(void *owner)
{
    exchange *self = provider_alloc(owner, sizeof *self);

    if (self != NULL)
        self->provider = owner;
    return self;
}

static void free_exchange(void *context)
{
    exchange *self = context;

    key_free(self->own);
    key_free(self->peer);
    OPENSSL_free(self);
}

static void *duplicate(void *context)
{
    const exchange *self = context;
    exchange *copy = new_exchange((void *)self->provider);

    if (copy != NULL) {
        key_hold(&copy->own, self->own);
        key_hold(&copy->peer, self->peer);
    }
    return copy;
}

static bool hold(const exchange *self, key **holder, key *given)
{
    if (given == NULL || given->type->derive == NULL)
        return FAIL(self->provider, MISSING_KEY, "an exchange needs a key of its own type");
    key_hold(holder, given);
    return true;
}

static int init(void *context, void *own, const OSSL_PARAM params[])
{
    exchange *self = context;

    (void)params;
    return hold(self, &self->own, own);
}

static int set_peer(void *context, void *peer)
{
    exchange *self = context;
    return hold(self, &self->peer, peer);
}

static int derive(void *context, unsigned char *secret, size_t *size, size_t room)
{
    const exchange *self = context;

    if (self->own == NULL || self->peer == NULL || self->own->type != self->peer->type)
        return FAIL(self->provider, MISSING_KEY, "an exchange needs two keys of one type");
    if (!key_require_private(self->own))
        return 0;
    if (secret != NULL && (!provider_check_room(self->provider, "shared secret", room,
                                                self->own->type->shared_size) ||
                           !self->own->type->derive(self->own, self->peer, secret)))
        return 0;
    *size = self->own->type->shared_size;
    return 1;
}

/* There are no parameters, but from 3.5 the host's provider answers the question. */
static int get_params(void *context ossl_unused, OSSL_PARAM params[] ossl_unused)
{
    return 1;
}

static const OSSL_PARAM *gettable(void *context ossl_unused, void *owner ossl_unused)
{
    return no_params;
}

const OSSL_DISPATCH key_exchange[] = {
    CALLBACK(KEYEXCH_GET_CTX_PARAMS, keyexch_get_ctx_params, get_params),
    CALLBACK(KEYEXCH_GETTABLE_CTX_PARAMS, keyexch_gettable_ctx_params, gettable),
    CALLBACK(KEYEXCH_NEWCTX, keyexch_newctx, new_exchange),
    CALLBACK(KEYEXCH_FREECTX, keyexch_freectx, free_exchange),
    CALLBACK(KEYEXCH_DUPCTX, keyexch_dupctx, duplicate),
    CALLBACK(KEYEXCH_INIT, keyexch_init, init),
    CALLBACK(KEYEXCH_SET_PEER, keyexch_set_peer, set_peer),
    CALLBACK(KEYEXCH_DERIVE, keyexch_derive, derive),
    END_OF_CALLBACKS,
};
