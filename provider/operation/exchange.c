#include "provider/operation/exchange.h"

static bool start(operation *self, const request *call ossl_unused)
{
    return key_require_private(operation_reporter(self), self->key);
}

static plan prepare(operation *self, request *call)
{
    const provider *reporter = operation_reporter(self);
    const key *peer = call->shape == SET_PEER ? call->key : self->peer;
    const size_t size = self->key->type->shared_size;

    if (peer == NULL || peer->type != self->key->type)
        return FAIL(reporter, MISSING_KEY, "an exchange needs two keys of one type");
    if (!key_require_public(reporter, peer) || !key_require_private(reporter, self->key))
        return UNUSUAL;
    if (call->shape == SET_PEER) {
        key_hold(&self->peer, call->key);
        return SERVED;
    }
    if (call->out != NULL)
        return check_room(reporter, "shared secret", call->room, size) ? TO_RUN : UNUSUAL;
    *call->out_size = size;
    return SERVED;
}

static int run(operation *self, const request *call)
{
    const uint8_t *plain = key_open(self->key);
    bool ok = plain != NULL && self->key->type->derive(self->key, plain, self->peer, call->out);

    key_close(self->key, plain);
    if (ok)
        *call->out_size = self->key->type->shared_size;
    return ok;
}

const operation_methods exchange_methods = {
    .size = sizeof(operation),
    .params = (const usual_param[]){{0}},
    .settable = no_params,
    .gettable = no_params,
    .start = start,
    .prepare = prepare,
    .run = run,
};
