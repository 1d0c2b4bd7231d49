#include "provider/key_generation.h"

#include <string.h>

#include <openssl/evp.h>

typedef struct {
    const provider *provider;
    const key_type *type;
    bool wants_keypair; /* otherwise an empty key, which TLS then fills with the peer's share */
    uint8_t *ikm;       /* what RFC 9180's DeriveKeyPair starts from, or NULL */
    size_t ikm_size;
} generation;

void *generation_new(const provider *owner, const key_type *type, int selection,
                     const OSSL_PARAM params[])
{
    generation *self = provider_alloc(owner, sizeof *self);

    if (self == NULL)
        return NULL;
    self->provider = owner;
    self->type = type;
    self->wants_keypair = (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0;
    if (!generation_set_params(self, params)) {
        generation_free(self);
        return NULL;
    }
    return self;
}

void generation_free(void *genctx)
{
    generation *self = genctx;

    if (self != NULL)
        OPENSSL_clear_free(self->ikm, self->ikm_size);
    OPENSSL_free(self);
}

static bool set_ikm(generation *self, const OSSL_PARAM *param)
{
    byte_view ikm;

    if (param->data == NULL || param->data_size == 0)
        return true;
    if (!provider_read_bytes(self->provider, param, &ikm))
        return false;
    uint8_t *copy = provider_alloc(self->provider, ikm.size);
    if (copy == NULL)
        return false;
    OPENSSL_clear_free(self->ikm, self->ikm_size);
    self->ikm = memcpy(copy, ikm.data, ikm.size);
    self->ikm_size = ikm.size;
    return true;
}

static bool set_param(generation *self, const OSSL_PARAM *param)
{
    byte_view value;

    if (strcmp(param->key, OSSL_PKEY_PARAM_GROUP_NAME) == 0)
        return provider_read_text(self->provider, param, &value) &&
               ((self->type->is_exchanged && text_is(value, self->type->name)) ||
                FAIL(self->provider, BAD_PARAMETER, "%s has no group \"%.*s\"", self->type->name,
                     (int)value.size, (const char *)value.data));
    /* Properties choose among providers of a hash, and ours is built in. */
    if (strcmp(param->key, OSSL_PKEY_PARAM_PROPERTIES) == 0)
        return provider_read_text(self->provider, param, &value);
    if (strcmp(param->key, OSSL_PKEY_PARAM_DHKEM_IKM) == 0 &&
        self->provider->host.version >= HOST_VERSION(3, 2))
        return set_ikm(self, param);
    return true;
}

int generation_set_params(void *genctx, const OSSL_PARAM params[])
{
    if (genctx == NULL)
        return 0;
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!set_param(genctx, param))
            return 0;
    return 1;
}

/* DHKEM is the host's, and so is its key derivation. */
static bool derive_with_host(const generation *self, key *out)
{
    EVP_PKEY_CTX *context =
        EVP_PKEY_CTX_new_from_name(self->provider->host.library, self->type->name, NOT_BRISK);
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DHKEM_IKM, self->ikm, self->ikm_size),
        OSSL_PARAM_END,
    };
    EVP_PKEY *derived = NULL;
    size_t size = self->type->private_size;
    bool ok = context != NULL && EVP_PKEY_keygen_init(context) > 0 &&
              EVP_PKEY_CTX_set_params(context, params) > 0 &&
              EVP_PKEY_generate(context, &derived) > 0 &&
              EVP_PKEY_get_raw_private_key(derived, out->secret, &size) > 0;

    EVP_PKEY_free(derived);
    EVP_PKEY_CTX_free(context);
    if (!ok)
        return FAIL(self->provider, HOST_FAILED, "deriving a %s key from %s", self->type->name,
                    OSSL_PKEY_PARAM_DHKEM_IKM);
    return self->type->complete(out);
}

void *generation_run(void *genctx, OSSL_CALLBACK *cb, void *cbarg)
{
    const generation *self = genctx;
    key *made = self != NULL ? key_new(self->provider, self->type) : NULL;

    (void)cb;
    (void)cbarg;
    if (made == NULL || !self->wants_keypair)
        return made;
    if (!key_allocate_secret(made) ||
        !(self->ikm != NULL ? derive_with_host(self, made) : self->type->generate(made))) {
        key_free(made);
        return NULL;
    }
    made->has_public = true;
    return made;
}
