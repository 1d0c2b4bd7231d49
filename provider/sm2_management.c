/* SM2 key management. What a handshake asks is answered here. The many other parameters of a curve
 * are the host's to describe, so those questions go to its copy of the key. */
#include "provider/sm2.h"

#include <string.h>

#include <openssl/ec.h>
#include <openssl/evp.h>

#include "provider/key_management.h"

static bool host_has(const key *self, const char *name, unsigned type)
{
    OSSL_PARAM params[] = {OSSL_PARAM_DEFN(name, type, NULL, 0), OSSL_PARAM_END};
    const host *openssl = &self->provider->host;

    openssl->set_error_mark(openssl->handle);
    bool is_there = EVP_PKEY_get_params(self->delegate, params) && OSSL_PARAM_modified(params);
    openssl->pop_error_to_mark(openssl->handle);
    return is_there;
}

static int has(const void *keydata, int selection)
{
    const key *self = keydata;

    if (self != NULL && sm2_is_foreign(self))
        return (!(selection & PUBLIC) ||
                host_has(self, OSSL_PKEY_PARAM_PUB_KEY, OSSL_PARAM_OCTET_STRING)) &&
               (!(selection & PRIVATE) ||
                host_has(self, OSSL_PKEY_PARAM_PRIV_KEY, OSSL_PARAM_UNSIGNED_INTEGER));
    return has_halves(self, selection);
}

static int match(const void *first, const void *second, int selection)
{
    const key *a = first, *b = second;

    if (!sm2_is_foreign(a) && !sm2_is_foreign(b))
        return !(selection & KEYPAIR) ||
               (a->has_public && b->has_public &&
                memcmp(a->public_key, b->public_key, BRISK_SM2_POINT_BYTES) == 0);

    EVP_PKEY *x = sm2_host_key(a), *y = sm2_host_key(b);
    bool same = x != NULL && y != NULL &&
                (selection & KEYPAIR ? EVP_PKEY_eq(x, y) : EVP_PKEY_parameters_eq(x, y)) == 1;

    EVP_PKEY_free(x);
    EVP_PKEY_free(y);
    return same;
}

static int validate(const void *keydata, int selection, int thoroughness ossl_unused)
{
    const key *self = keydata;
    int halves = selection & KEYPAIR;

    if (!sm2_is_foreign(self))
        return (!(halves & PUBLIC) || key_require_public(self)) &&
               (!(halves & PRIVATE) || sm2_require_private(self)) &&
               (halves != KEYPAIR || self->type->is_pair(self));

    EVP_PKEY_CTX *context = sm2_host_context(self);
    bool ok = context != NULL && (halves == KEYPAIR   ? EVP_PKEY_check(context)
                                  : halves == PUBLIC  ? EVP_PKEY_public_check(context)
                                  : halves == PRIVATE ? EVP_PKEY_private_check(context)
                                                      : EVP_PKEY_param_check(context)) > 0;

    EVP_PKEY_CTX_free(context);
    return ok;
}

static int import_key(void *keydata, int selection, const OSSL_PARAM params[])
{
    return keydata != NULL && sm2_import(keydata, selection, params);
}

static int export_by_host(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument)
{
    EVP_PKEY *hosts = keydata != NULL ? sm2_host_key(keydata) : NULL;
    bool ok = hosts != NULL && EVP_PKEY_export(hosts, selection, callback, argument);

    EVP_PKEY_free(hosts);
    return ok;
}

static void *duplicate(const void *keydata, int selection)
{
    const key *self = keydata;

    if (self->delegate == NULL)
        return key_copy(self, selection & KEYPAIR, selection & PRIVATE);

    /* EVP asks for the whole key, or for its parameters alone. */
    EVP_PKEY *hosts = selection & KEYPAIR ? EVP_PKEY_dup(self->delegate) : EVP_PKEY_new();
    key *copy = key_new(self->provider, self->type);

    if (copy == NULL || hosts == NULL ||
        (!(selection & KEYPAIR) && !EVP_PKEY_copy_parameters(hosts, self->delegate)))
        EVP_PKEY_free(hosts);
    else if (sm2_adopt(copy, hosts))
        return copy;
    key_free(copy);
    return NULL;
}

typedef enum { NOT_ANSWERED, ANSWERED, WRONG_FORM } answer;

static answer get_common_param(const key *self, OSSL_PARAM *param)
{
    const char *name = param->key;
    uint8_t point[1 + BRISK_SM2_POINT_BYTES] = {POINT_CONVERSION_UNCOMPRESSED};
    int ok;

    if (strcmp(name, OSSL_PKEY_PARAM_BITS) == 0)
        ok = OSSL_PARAM_set_int(param, self->type->bits);
    else if (strcmp(name, OSSL_PKEY_PARAM_SECURITY_BITS) == 0)
        ok = OSSL_PARAM_set_int(param, self->type->security_bits);
    else if (strcmp(name, OSSL_PKEY_PARAM_MAX_SIZE) == 0)
        ok = OSSL_PARAM_set_int(param, self->type->max_output_size);
    else if (strcmp(name, OSSL_PKEY_PARAM_DEFAULT_DIGEST) == 0)
        ok = OSSL_PARAM_set_utf8_string(param, "SM3");
    else if (strcmp(name, OSSL_PKEY_PARAM_GROUP_NAME) == 0)
        ok = OSSL_PARAM_set_utf8_string(param, "SM2");
    else if (strcmp(name, OSSL_PKEY_PARAM_MANDATORY_DIGEST) == 0 ||
             strcmp(name, OSSL_PKEY_PARAM_SECURITY_CATEGORY) == 0)
        ok = 1; /* it has neither */
    else if (strcmp(name, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) == 0 && self->has_public)
        ok = memcpy(point + 1, self->public_key, BRISK_SM2_POINT_BYTES) &&
             OSSL_PARAM_set_octet_string(param, point, sizeof point);
    else
        return NOT_ANSWERED;
    return ok ? ANSWERED : WRONG_FORM;
}

static int get_params(void *keydata, OSSL_PARAM params[])
{
    const key *self = keydata;
    answer last = self->delegate == NULL ? ANSWERED : NOT_ANSWERED;

    for (OSSL_PARAM *param = params; last == ANSWERED && param != NULL && param->key != NULL;
         param++)
        last = get_common_param(self, param);
    if (last != NOT_ANSWERED)
        return last == ANSWERED;

    /* The host would write the whole point over the pointer. */
    const OSSL_PARAM *point = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
    if (point != NULL &&
        (point->data_type == OSSL_PARAM_OCTET_PTR || point->data_type == OSSL_PARAM_UTF8_PTR))
        return FAIL(self->provider, BAD_PARAMETER, "%s must be an octet string", point->key);

    EVP_PKEY *hosts = sm2_host_key(self);
    bool ok = hosts != NULL && EVP_PKEY_get_params(hosts, params);

    EVP_PKEY_free(hosts);
    return ok;
}

static int set_params(void *keydata, const OSSL_PARAM params[])
{
    key *self = keydata;
    uint8_t point[BRISK_SM2_POINT_BYTES];
    byte_view share;

    if (params == NULL || params->key == NULL)
        return 1;
    if (self->delegate == NULL && params[1].key == NULL &&
        strcmp(params->key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) == 0) {
        if (!provider_read_bytes(self->provider, params, &share) ||
            !sm2_decode_point(self->provider, point, share))
            return 0;
        memcpy(self->public_key, point, sizeof point);
        self->has_public = true;
        return 1;
    }
    EVP_PKEY *hosts = sm2_host_key(self);
    if (hosts != NULL && EVP_PKEY_set_params(hosts, (OSSL_PARAM *)params))
        return sm2_adopt(self, hosts);
    EVP_PKEY_free(hosts);
    return 0;
}

/* The host's lists are static, so they outlive the fetch. */
static const OSSL_PARAM *host_list(const provider *owner,
                                   const OSSL_PARAM *(*list_of)(const EVP_KEYMGMT *))
{
    EVP_KEYMGMT *hosts = EVP_KEYMGMT_fetch(owner->host.library, sm2_key.name, NOT_BRISK);
    const OSSL_PARAM *list = hosts != NULL ? list_of(hosts) : NULL;

    EVP_KEYMGMT_free(hosts);
    return list;
}

static const OSSL_PARAM *gettable(void *owner)
{
    return host_list(owner, EVP_KEYMGMT_gettable_params);
}

static const OSSL_PARAM *settable(void *owner)
{
    return host_list(owner, EVP_KEYMGMT_settable_params);
}

static const OSSL_PARAM *generation_settable(void *context ossl_unused, void *owner)
{
    return host_list(owner, EVP_KEYMGMT_gen_settable_params);
}

static const OSSL_PARAM *transferable(int selection ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_ENCODING, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
        OSSL_PARAM_BN(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
        OSSL_PARAM_END,
    };
    return params;
}

#define DEFINE_MANAGEMENT(name)                                                                    \
    static void *name##_new(void *owner)                                                           \
    {                                                                                              \
        return key_new(owner, &name##_key);                                                        \
    }                                                                                              \
    static void *name##_gen_init(void *owner, int selection, const OSSL_PARAM params[])            \
    {                                                                                              \
        return sm2_generation_new(owner, &name##_key, selection, params);                          \
    }                                                                                              \
    const OSSL_DISPATCH name##_key_management[] = {                                                \
        CALLBACK(KEYMGMT_NEW, keymgmt_new, name##_new),                                            \
        CALLBACK(KEYMGMT_GEN_INIT, keymgmt_gen_init, name##_gen_init),                             \
        CALLBACK(KEYMGMT_GEN_SET_TEMPLATE, keymgmt_gen_set_template, sm2_generation_set_template), \
        CALLBACK(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, sm2_generation_set_params),       \
        CALLBACK(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, generation_settable),   \
        CALLBACK(KEYMGMT_GEN, keymgmt_gen, sm2_generation_run),                                    \
        CALLBACK(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, sm2_generation_free),                   \
        CALLBACK(KEYMGMT_FREE, keymgmt_free, free_key),                                            \
        CALLBACK(KEYMGMT_DUP, keymgmt_dup, duplicate),                                             \
        CALLBACK(KEYMGMT_HAS, keymgmt_has, has),                                                   \
        CALLBACK(KEYMGMT_MATCH, keymgmt_match, match),                                             \
        CALLBACK(KEYMGMT_VALIDATE, keymgmt_validate, validate),                                    \
        CALLBACK(KEYMGMT_IMPORT, keymgmt_import, import_key),                                      \
        CALLBACK(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, transferable),                        \
        CALLBACK(KEYMGMT_EXPORT, keymgmt_export, export_by_host),                                  \
        CALLBACK(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, transferable),                        \
        CALLBACK(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),                              \
        CALLBACK(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable),                      \
        CALLBACK(KEYMGMT_SET_PARAMS, keymgmt_set_params, set_params),                              \
        CALLBACK(KEYMGMT_SETTABLE_PARAMS, keymgmt_settable_params, settable),                      \
        END_OF_CALLBACKS,                                                                          \
    }

DEFINE_MANAGEMENT(sm2);
DEFINE_MANAGEMENT(curve_sm2);
