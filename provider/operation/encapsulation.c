#include "provider/operation/encapsulation.h"

#include <string.h>

enum { RANDOM_BYTES = 32 };

typedef struct {
    operation base;
    bool has_random; /* a test's choice, for the next encapsulation only */
    uint8_t random[RANDOM_BYTES];
} encapsulation;

static bool has_needed_half(const operation *self, bool is_encapsulating)
{
    return (is_encapsulating ? key_require_public : key_require_private)(operation_reporter(self),
                                                                         self->key);
}

static bool start(operation *self, const request *call)
{
    return has_needed_half(self, call->callback == OSSL_FUNC_KEM_ENCAPSULATE_INIT);
}

static bool set(operation *base, const OSSL_PARAM *const given[])
{
    encapsulation *self = (encapsulation *)base;

    if (given[0] != NULL) {
        memcpy(self->random, given[0]->data, RANDOM_BYTES);
        self->has_random = true;
    }
    return true;
}

static OSSL_PARAM *describe(operation *base, OSSL_PARAM *out)
{
    encapsulation *self = (encapsulation *)base;

    if (self->has_random)
        *out++ = OSSL_PARAM_construct_octet_string(OSSL_KEM_PARAM_IKME, self->random, RANDOM_BYTES);
    return out;
}

static void report_sizes(const key_type *type, const request *call)
{
    if (call->out_size != NULL)
        *call->out_size = type->ciphertext_size;
    if (call->shared_size != NULL)
        *call->shared_size = type->shared_size;
}

static bool has_room(const provider *reporter, const char *what, const void *buffer,
                     const size_t *room, size_t needed)
{
    return check_room(reporter, what, buffer != NULL && room != NULL ? *room : 0, needed);
}

static plan prepare(operation *self, request *call)
{
    const provider *reporter = operation_reporter(self);
    const key_type *type = self->key->type;
    const bool is_encapsulating = call->shape == ENCAPSULATE;

    if (!has_needed_half(self, is_encapsulating))
        return UNUSUAL;
    if ((is_encapsulating ? call->out : call->shared) == NULL) {
        report_sizes(type, call);
        return call->out_size != NULL || call->shared_size != NULL;
    }
    bool is_usual =
        is_encapsulating
            ? has_room(reporter, "ciphertext", call->out, call->out_size, type->ciphertext_size) &&
                  has_room(reporter, "shared secret", call->shared, call->shared_size,
                           type->shared_size)
            : (call->shared_size == NULL || has_room(reporter, "shared secret", call->shared,
                                                     call->shared_size, type->shared_size)) &&
                  check_length(reporter, "ciphertext", call->in.size, type->ciphertext_size);
    return is_usual ? TO_RUN : UNUSUAL;
}

static bool encapsulate(encapsulation *self, const request *call)
{
    const key *to = self->base.key;
    bool ok =
        to->type->encapsulate(to, call->out, call->shared, self->has_random ? self->random : NULL);

    explicit_bzero(self->random, RANDOM_BYTES);
    self->has_random = false;
    return ok;
}

static bool decapsulate(const key *own, const request *call)
{
    const uint8_t *plain = key_open(own);
    bool ok = plain != NULL && own->type->decapsulate(own, plain, call->shared, call->in.data);

    key_close(own, plain);
    return ok;
}

static int run(operation *self, const request *call)
{
    bool ok = call->shape == ENCAPSULATE ? encapsulate((encapsulation *)self, call)
                                         : decapsulate(self->key, call);

    if (ok)
        report_sizes(self->key->type, call);
    return ok;
}

const operation_methods seeded_kem_methods = {
    .size = sizeof(encapsulation),
    .params =
        (const usual_param[]){USUAL_BYTES(OSSL_KEM_PARAM_IKME, RANDOM_BYTES, RANDOM_BYTES), {0}},
    .settable =
        (const OSSL_PARAM[]){OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0), OSSL_PARAM_END},
    .start = start,
    .set = set,
    .describe = describe,
    .prepare = prepare,
    .run = run,
};

const operation_methods plain_kem_methods = {
    .size = sizeof(encapsulation),
    .params = (const usual_param[]){{0}},
    .settable = no_params,
    .start = start,
    .prepare = prepare,
    .run = run,
};
