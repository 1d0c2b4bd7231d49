#include "provider/key_management.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/key_generation.h"

enum {
    PUBLIC = OSSL_KEYMGMT_SELECT_PUBLIC_KEY,
    PRIVATE = OSSL_KEYMGMT_SELECT_PRIVATE_KEY,
    KEYPAIR = OSSL_KEYMGMT_SELECT_KEYPAIR,
};

static void free_key(void *keydata)
{
    key_free(keydata);
}

static int has(const void *keydata, int selection)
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
    if ((selection & PUBLIC) && a->has_public && b->has_public)
        return memcmp(a->public_key, b->public_key, a->type->public_size) == 0;
    if ((selection & PRIVATE) && a->secret != NULL && b->secret != NULL)
        return CRYPTO_memcmp(a->secret, b->secret, a->type->private_size) == 0;
    return !(selection & KEYPAIR);
}

static int validate(const void *keydata, int selection, int thoroughness)
{
    const key *self = keydata;

    (void)thoroughness;
    return (!(selection & PUBLIC) || key_require_public(self)) &&
           (!(selection & PRIVATE) || key_require_private(self)) &&
           ((selection & KEYPAIR) != KEYPAIR || self->type->is_pair(self));
}

static void *duplicate(const void *keydata, int selection)
{
    const key *self = keydata;
    key *copy = key_new(self->provider, self->type);

    if (copy == NULL)
        return NULL;
    if (selection & PUBLIC) {
        memcpy(copy->public_key, self->public_key, self->type->public_size);
        copy->has_public = self->has_public;
    }
    if ((selection & PRIVATE) && self->secret != NULL) {
        if (!key_allocate_secret(copy)) {
            key_free(copy);
            return NULL;
        }
        memcpy(copy->secret, self->secret, self->type->secret_size);
    }
    return copy;
}

/* Leaves `out` empty if there is no such parameter. */
static bool read_half(const key *self, const OSSL_PARAM *param, const char *what, size_t size,
                      byte_view *out)
{
    *out = (byte_view){0};
    return param == NULL || (provider_read_bytes(self->provider, param, out) &&
                             provider_check_length(self->provider, what, out->size, size));
}

/* Replaces the key's contents. Either half may be missing; the key is untouched if one is bad. */
static bool set_halves(key *self, const OSSL_PARAM *public_param, const OSSL_PARAM *private_param)
{
    byte_view public_key, private_key;

    if (!read_half(self, public_param, "public key", self->type->public_size, &public_key) ||
        !read_half(self, private_param, "private key", self->type->private_size, &private_key))
        return false;

    key_drop_secret(self);
    self->has_public = public_key.data != NULL;
    if (self->has_public)
        memcpy(self->public_key, public_key.data, public_key.size);
    if (private_key.data == NULL)
        return true;

    if (!key_allocate_secret(self))
        return false;
    memcpy(self->secret, private_key.data, private_key.size);
    if (!self->type->complete(self)) {
        key_drop_secret(self);
        return false;
    }
    self->has_public = true;
    return true;
}

static int import_key(void *keydata, int selection, const OSSL_PARAM params[])
{
    key *self = keydata;
    const OSSL_PARAM *public_param = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
    const OSSL_PARAM *private_param =
        selection & PRIVATE ? OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY) : NULL;

    if (self == NULL || !(selection & KEYPAIR))
        return 0;
    if (public_param == NULL && private_param == NULL)
        return FAIL(self->provider, MISSING_KEY, "no half of a %s key was given", self->type->name);
    return set_halves(self, public_param, private_param);
}

static int export_key(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument)
{
    key *self = keydata;
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END};

    if (self == NULL || !(selection & KEYPAIR))
        return 0;
    params[0] = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, self->public_key,
                                                  self->type->public_size);
    if ((selection & PRIVATE) && self->secret != NULL)
        params[1] = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, self->secret,
                                                      self->type->private_size);
    return callback(params, argument);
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
        return get_bytes(self, param, self->public_key, type->public_size);
    if (self->secret != NULL && strcmp(name, OSSL_PKEY_PARAM_PRIV_KEY) == 0)
        return get_bytes(self, param, self->secret, type->private_size);
    /* The empty name says that the scheme hashes the message itself. */
    if (!type->is_exchanged && strcmp(name, OSSL_PKEY_PARAM_MANDATORY_DIGEST) == 0)
        return OSSL_PARAM_set_utf8_string(param, "");
    return true;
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
    byte_view unused;

    if (self == NULL || !self->type->is_exchanged)
        return self != NULL;
    return (share == NULL || set_halves(self, share, NULL)) &&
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
        CALLBACK(KEYMGMT_HAS, keymgmt_has, has),                                                  \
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
