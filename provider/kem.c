/* Key encapsulation, as EVP_KEM-ML-KEM(7) describes it. */
#include "provider/kem.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/key.h"

enum { RANDOM_BYTES = 32 };

typedef struct {
    const provider *provider;
    key *key;
    bool is_encapsulating;
    bool has_random; /* a test's choice, for the next encapsulation only */
    uint8_t random[RANDOM_BYTES];
} encapsulation;

static void *new_encapsulation(void *owner)
{
    encapsulation *self = provider_alloc(owner, sizeof *self);

    if (self != NULL)
        self->provider = owner;
    return self;
}

static void free_encapsulation(void *context)
{
    encapsulation *self = context;

    key_free(self->key);
    OPENSSL_clear_free(self, sizeof *self);
}

static void *duplicate(void *context)
{
    const encapsulation *self = context;
    encapsulation *copy = provider_alloc(self->provider, sizeof *copy);

    if (copy != NULL) {
        *copy = *self;
        copy->key = NULL;
        key_hold(&copy->key, self->key);
    }
    return copy;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    encapsulation *self = context;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_KEM_PARAM_IKME);
    byte_view random;

    /* A hybrid has no seed, and takes no chosen randomness either. */
    if (param == NULL || !self->is_encapsulating || self->key->type->seed_size == 0)
        return 1;
    self->has_random = provider_read_sized(self->provider, param, "ikme", RANDOM_BYTES, &random);
    if (self->has_random)
        memcpy(self->random, random.data, RANDOM_BYTES);
    return self->has_random;
}

static const OSSL_PARAM *settable(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
                                        OSSL_PARAM_END};
    return params;
}

static int start(encapsulation *self, key *given, bool is_encapsulating, const OSSL_PARAM params[])
{
    if (given == NULL || given->type->encapsulate == NULL)
        return FAIL(self->provider, MISSING_KEY, "a KEM needs a key of its own type");
    if (!(is_encapsulating ? key_require_public(given) : key_require_private(given)))
        return 0;
    key_hold(&self->key, given);
    self->is_encapsulating = is_encapsulating;
    self->has_random = false;
    return set_params(self, params);
}

static int encapsulate_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, true, params);
}

static int decapsulate_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, false, params);
}

static size_t ciphertext_size_of(const key_type *type)
{
    return type->ciphertext_size != 0 ? type->ciphertext_size : (size_t)type->max_output_size;
}

static void report_size(size_t *size, size_t value)
{
    if (size != NULL)
        *size = value;
}

static bool has_room(const encapsulation *self, const char *what, const void *buffer,
                     const size_t *room, size_t needed)
{
    return provider_check_room(self->provider, what, buffer != NULL && room != NULL ? *room : 0,
                               needed);
}

static int encapsulate(void *context, unsigned char *ciphertext, size_t *ciphertext_size,
                       unsigned char *shared, size_t *shared_size)
{
    encapsulation *self = context;
    const key_type *type = self->key->type;

    if (ciphertext != NULL) {
        bool ok =
            has_room(self, "ciphertext", ciphertext, ciphertext_size, ciphertext_size_of(type)) &&
            has_room(self, "shared secret", shared, shared_size, type->shared_size) &&
            (self->has_random || provider_random(self->provider, self->random, RANDOM_BYTES)) &&
            type->encapsulate(self->key, ciphertext, shared, self->random);

        OPENSSL_cleanse(self->random, RANDOM_BYTES);
        self->has_random = false;
        if (!ok)
            return 0;
    }
    report_size(ciphertext_size, ciphertext_size_of(type));
    report_size(shared_size, type->shared_size);
    return ciphertext_size != NULL || shared_size != NULL;
}

static int decapsulate(void *context, unsigned char *shared, size_t *shared_size,
                       const unsigned char *ciphertext, size_t ciphertext_size)
{
    const encapsulation *self = context;
    const key_type *type = self->key->type;

    if (shared != NULL && ((shared_size != NULL && !has_room(self, "shared secret", shared,
                                                             shared_size, type->shared_size)) ||
                           !provider_check_length(self->provider, "ciphertext", ciphertext_size,
                                                  ciphertext_size_of(type)) ||
                           !type->decapsulate(self->key, shared, ciphertext)))
        return 0;
    report_size(shared_size, type->shared_size);
    return shared != NULL || shared_size != NULL;
}

const OSSL_DISPATCH kem[] = {
    CALLBACK(KEM_NEWCTX, kem_newctx, new_encapsulation),
    CALLBACK(KEM_FREECTX, kem_freectx, free_encapsulation),
    CALLBACK(KEM_DUPCTX, kem_dupctx, duplicate),
    CALLBACK(KEM_SET_CTX_PARAMS, kem_set_ctx_params, set_params),
    CALLBACK(KEM_SETTABLE_CTX_PARAMS, kem_settable_ctx_params, settable),
    CALLBACK(KEM_ENCAPSULATE_INIT, kem_encapsulate_init, encapsulate_init),
    CALLBACK(KEM_ENCAPSULATE, kem_encapsulate, encapsulate),
    CALLBACK(KEM_DECAPSULATE_INIT, kem_decapsulate_init, decapsulate_init),
    CALLBACK(KEM_DECAPSULATE, kem_decapsulate, decapsulate),
    END_OF_CALLBACKS,
};
