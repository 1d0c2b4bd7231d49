#include "provider/key_generation.h"

#include <string.h>

#include <openssl/evp.h>

typedef struct {
    const provider *provider;
    const key_type *type;
    bool wants_keypair; /* otherwise an empty key, which TLS then fills with the peer's share */
    /* What to derive the next key from, or NULL: the type's seed if it has one, else the input of
     * RFC 9180's DeriveKeyPair. */
    uint8_t *input;
    size_t input_size;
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

static void drop_input(generation *self)
{
    OPENSSL_clear_free(self->input, self->input_size);
    self->input = NULL;
}

void generation_free(void *genctx)
{
    if (genctx != NULL)
        drop_input(genctx);
    OPENSSL_free(genctx);
}

static bool set_input(generation *self, byte_view input)
{
    drop_input(self);
    self->input = provider_alloc(self->provider, input.size);
    if (self->input == NULL)
        return false;
    memcpy(self->input, input.data, input.size);
    self->input_size = input.size;
    return true;
}

static bool set_param(generation *self, const OSSL_PARAM *param)
{
    const key_type *type = self->type;
    byte_view value;

    /* Properties choose among providers of a hash, and ours are built in. */
    if (strcmp(param->key, OSSL_PKEY_PARAM_PROPERTIES) == 0)
        return provider_read_text(self->provider, param, &value);
    if (type->seed_size > 0 && strcmp(param->key, PARAM_SEED) == 0)
        return provider_read_sized(self->provider, param, "seed", type->seed_size, &value) &&
               set_input(self, value);
    if (type->is_strict)
        return true;

    if (strcmp(param->key, OSSL_PKEY_PARAM_GROUP_NAME) == 0)
        return provider_read_text(self->provider, param, &value) &&
               ((type->is_exchanged && text_is(value, type->name)) ||
                FAIL(self->provider, BAD_PARAMETER, "%s has no group \"%.*s\"", type->name,
                     (int)value.size, (const char *)value.data));
    if (strcmp(param->key, OSSL_PKEY_PARAM_DHKEM_IKM) == 0 &&
        self->provider->host.version >= HOST_VERSION(3, 2) && param->data != NULL &&
        param->data_size > 0)
        return provider_read_bytes(self->provider, param, &value) && set_input(self, value);
    return true;
}

int generation_set_params(void *genctx, const OSSL_PARAM params[])
{
    if (genctx == NULL)
        return 0;
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!is_repeated(params, param) && !set_param(genctx, param))
            return 0;
    return 1;
}

/* DHKEM is the host's, and so is its key derivation. */
static bool derive_with_host(const generation *self, key *out)
{
    EVP_PKEY_CTX *context =
        EVP_PKEY_CTX_new_from_name(self->provider->host.library, self->type->name, NOT_BRISK);
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DHKEM_IKM, self->input, self->input_size),
        OSSL_PARAM_END,
    };
    EVP_PKEY *derived = NULL;
    uint8_t private_key[32];
    size_t size = sizeof private_key;
    bool ok = context != NULL && EVP_PKEY_keygen_init(context) > 0 &&
              EVP_PKEY_CTX_set_params(context, params) > 0 &&
              EVP_PKEY_generate(context, &derived) > 0 &&
              EVP_PKEY_get_raw_private_key(derived, private_key, &size) > 0;

    EVP_PKEY_free(derived);
    EVP_PKEY_CTX_free(context);
    ok = ok ? key_set(out, &(key_parts){.private_key = {private_key, size}})
            : FAIL(self->provider, HOST_FAILED, "deriving a %s key from %s", self->type->name,
                   OSSL_PKEY_PARAM_DHKEM_IKM);
    OPENSSL_cleanse(private_key, sizeof private_key);
    return ok;
}

void *generation_run(void *genctx, OSSL_CALLBACK *cb, void *cbarg)
{
    generation *self = genctx;
    key *made = self != NULL ? key_new(self->provider, self->type) : NULL;

    (void)cb;
    (void)cbarg;
    if (made == NULL || !self->wants_keypair)
        return made;

    bool is_seeded = self->type->seed_size > 0;
    bool ok = self->input != NULL && !is_seeded ? derive_with_host(self, made)
                                                : key_generate(made, self->input);
    if (is_seeded) /* a seed makes one key */
        drop_input(self);
    if (ok)
        return made;
    key_free(made);
    return NULL;
}
