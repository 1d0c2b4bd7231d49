#include "provider/key_management.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/key_generation.h"

void free_key(void *keydata)
{
    key_free(keydata);
}

int has_halves(const void *keydata, int selection)
{
    const key *self = keydata;

    return self != NULL && (!(selection & PUBLIC) || self->has_public) &&
           (!(selection & PRIVATE) || self->secret != NULL);
}

static int match(const void *first, const void *second, int selection)
{
    const key *a = first, *b = second;

    if (a->type != b->type)
        return 0;
    if ((selection & (a->type->is_strict ? KEYPAIR : PUBLIC)) && a->has_public && b->has_public)
        return memcmp(a->public_key, b->public_key, a->type->public_size) == 0;
    if ((selection & PRIVATE) && a->secret != NULL && b->secret != NULL)
        return CRYPTO_memcmp(a->secret, b->secret, a->type->private_size) == 0;
    return !(selection & KEYPAIR) || (a->type->is_strict && !a->has_public && !b->has_public);
}

static int validate(const void *keydata, int selection, int thoroughness)
{
    const key *self = keydata;

    (void)thoroughness;
    return (!(selection & PUBLIC) || key_require_public(self)) &&
           (!(selection & PRIVATE) || key_require_private(self)) &&
           ((selection & KEYPAIR) != KEYPAIR || self->type->is_strict || self->type->is_pair(self));
}

static void *duplicate(const void *keydata, int selection)
{
    return key_copy(keydata, selection & PUBLIC, selection & PRIVATE);
}

/* Takes over a key from one of our decoders. */
static void *load(const void *reference, size_t size)
{
    key *taken = NULL;

    if (size == sizeof(key *))
        key_hold(&taken, *(key *const *)reference);
    return taken;
}

static bool read_part(const key *self, const OSSL_PARAM *param, const char *what, size_t size,
                      byte_view *out)
{
    /* To a strict type, an empty part is a missing one. */
    if (size == 0 || (param != NULL && self->type->is_strict && param->data_size == 0))
        param = NULL;
    return provider_read_sized(self->provider, param, what, size, out);
}

static int import_key(void *keydata, int selection, const OSSL_PARAM params[])
{
    key *self = keydata;
    const OSSL_PARAM *secrets = selection & PRIVATE ? params : NULL;
    key_parts parts;

    if (self == NULL || !(selection & KEYPAIR) ||
        !read_part(self, OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY), "public key",
                   self->type->public_size, &parts.public_key) ||
        !read_part(self, OSSL_PARAM_locate_const(secrets, OSSL_PKEY_PARAM_PRIV_KEY), "private key",
                   self->type->private_size, &parts.private_key) ||
        !read_part(self, OSSL_PARAM_locate_const(secrets, PARAM_SEED), "seed",
                   self->type->seed_size, &parts.seed))
        return 0;
    if (parts.public_key.data == NULL && parts.private_key.data == NULL && parts.seed.data == NULL)
        return FAIL(self->provider, MISSING_KEY, "no part of a %s key was given", self->type->name);
    return key_set(self, &parts);
}

int export_key(void *keydata, int selection, OSSL_CALLBACK *param_cb, void *cbarg)
{
    key *self = keydata;
    OSSL_PARAM params[4], *next = params;

    if (self == NULL || !(selection & KEYPAIR) ||
        (self->type->is_strict && !key_require_public(self)))
        return 0;
    if ((selection & PUBLIC) || !self->type->is_strict)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, self->public_key,
                                                    self->type->public_size);
    if ((selection & PRIVATE) && self->secret != NULL)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, self->secret,
                                                    self->type->private_size);
    if ((selection & PRIVATE) && self->has_seed)
        *next++ =
            OSSL_PARAM_construct_octet_string(PARAM_SEED, key_seed(self), self->type->seed_size);
    *next = OSSL_PARAM_construct_end();
    return param_cb(params, cbarg);
}

static bool get_bytes(const key *self, OSSL_PARAM *param, const uint8_t *bytes, size_t size)
{
    return OSSL_PARAM_set_octet_string(param, bytes, size) ||
           FAIL(self->provider, BUFFER_TOO_SMALL, "%s is an octet string of %zu bytes", param->key,
                size);
}

static bool get_param(const key *self, OSSL_PARAM *param)
{
    const key_type *type = self->type;
    const char *name = param->key;

    if (strcmp(name, OSSL_PKEY_PARAM_BITS) == 0)
        return OSSL_PARAM_set_int(param, type->bits);
    if (strcmp(name, OSSL_PKEY_PARAM_SECURITY_BITS) == 0)
        return OSSL_PARAM_set_int(param, type->security_bits);
    if (strcmp(name, OSSL_PKEY_PARAM_MAX_SIZE) == 0)
        return OSSL_PARAM_set_int(param, type->max_output_size);
    if (strcmp(name, OSSL_PKEY_PARAM_SECURITY_CATEGORY) == 0)
        return OSSL_PARAM_set_int(param, type->security_category);
    if (strcmp(name, OSSL_PKEY_PARAM_PUB_KEY) == 0 ||
        (type->is_exchanged && strcmp(name, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) == 0))
        return (type->is_strict && !self->has_public) ||
               get_bytes(self, param, self->public_key, type->public_size);
    if (self->secret != NULL && strcmp(name, OSSL_PKEY_PARAM_PRIV_KEY) == 0)
        return get_bytes(self, param, self->secret, type->private_size);
    if (self->has_seed && strcmp(name, PARAM_SEED) == 0)
        return get_bytes(self, param, key_seed(self), type->seed_size);
    /* The empty name says that the scheme hashes the message itself. */
    if (!type->is_exchanged && strcmp(name, OSSL_PKEY_PARAM_MANDATORY_DIGEST) == 0)
        return OSSL_PARAM_set_utf8_string(param, "");
    return type->get_own_param == NULL || type->get_own_param(param);
}

static int get_params(void *keydata, OSSL_PARAM params[])
{
    if (keydata == NULL)
        return 0;
    for (OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!get_param(keydata, param))
            return 0;
    return 1;
}

static int set_params(void *keydata, const OSSL_PARAM params[])
{
    key *self = keydata;
    const OSSL_PARAM *share = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
    const OSSL_PARAM *properties = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PROPERTIES);
    key_parts parts = {0};
    byte_view unused;

    if (self == NULL || !self->type->is_exchanged)
        return self != NULL;
    if (OSSL_PARAM_locate_const(self->type->params.settable, OSSL_PKEY_PARAM_PROPERTIES) == NULL)
        properties = NULL;
    return provider_read_sized(self->provider, share, "public key", self->type->public_size,
                               &parts.public_key) &&
           (share == NULL || key_set(self, &parts)) &&
           (properties == NULL || provider_read_text(self->provider, properties, &unused));
}

/* OpenSSL does not tell these callbacks which algorithm they serve, so each type has its own. */
#define DEFINE_KEY_MANAGEMENT(name)                                                               \
    static void *name##_new(void *owner)                                                          \
    {                                                                                             \
        return key_new(owner, &name##_key);                                                       \
    }                                                                                             \
    static void *name##_gen_init(void *owner, int selection, const OSSL_PARAM params[])           \
    {                                                                                             \
        return generation_new(owner, &name##_key, selection, params);                             \
    }                                                                                             \
    static const OSSL_PARAM *name##_generation(void *unused ossl_unused, void *owner ossl_unused) \
    {                                                                                             \
        return name##_key.params.generation;                                                      \
    }                                                                                             \
    static const OSSL_PARAM *name##_gettable(void *owner ossl_unused)                             \
    {                                                                                             \
        return name##_key.params.gettable;                                                        \
    }                                                                                             \
    static const OSSL_PARAM *name##_settable(void *owner ossl_unused)                             \
    {                                                                                             \
        return name##_key.params.settable;                                                        \
    }                                                                                             \
    static const OSSL_PARAM *name##_transferable(int selection)                                   \
    {                                                                                             \
        return selection & KEYPAIR ? name##_key.params.transferable : NULL;                       \
    }                                                                                             \
    const OSSL_DISPATCH name##_key_management[] = {                                               \
        CALLBACK(KEYMGMT_NEW, keymgmt_new, name##_new),                                           \
        CALLBACK(KEYMGMT_FREE, keymgmt_free, free_key),                                           \
        CALLBACK(KEYMGMT_DUP, keymgmt_dup, duplicate),                                            \
        CALLBACK(KEYMGMT_LOAD, keymgmt_load, load),                                               \
        CALLBACK(KEYMGMT_HAS, keymgmt_has, has_halves),                                           \
        CALLBACK(KEYMGMT_MATCH, keymgmt_match, match),                                            \
        CALLBACK(KEYMGMT_VALIDATE, keymgmt_validate, validate),                                   \
        CALLBACK(KEYMGMT_IMPORT, keymgmt_import, import_key),                                     \
        CALLBACK(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, name##_transferable),                \
        CALLBACK(KEYMGMT_EXPORT, keymgmt_export, export_key),                                     \
        CALLBACK(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, name##_transferable),                \
        CALLBACK(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),                             \
        CALLBACK(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, name##_gettable),              \
        CALLBACK(KEYMGMT_SET_PARAMS, keymgmt_set_params, set_params),                             \
        CALLBACK(KEYMGMT_SETTABLE_PARAMS, keymgmt_settable_params, name##_settable),              \
        CALLBACK(KEYMGMT_GEN_INIT, keymgmt_gen_init, name##_gen_init),                            \
        CALLBACK(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, generation_set_params),          \
        CALLBACK(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, name##_generation),    \
        CALLBACK(KEYMGMT_GEN, keymgmt_gen, generation_run),                                       \
        CALLBACK(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, generation_free),                      \
        END_OF_CALLBACKS,                                                                         \
    };

EACH_KEY_TYPE(DEFINE_KEY_MANAGEMENT)
