/* SM2 keys into brisk, and across to the host. */
#include "provider/sm2.h"

#include <string.h>

#include <openssl/ec.h>
#include <openssl/evp.h>

enum { SCALAR = BRISK_SM2_SCALAR_BYTES };

static bool has_text(const OSSL_PARAM *param, const char *expected)
{
    const char *value;

    return (param->data_type == OSSL_PARAM_UTF8_STRING ||
            param->data_type == OSSL_PARAM_UTF8_PTR) &&
           OSSL_PARAM_get_utf8_string_ptr(param, &value) && value != NULL &&
           text_equals(value,
                       param->data_size > 0 ? strnlen(value, param->data_size) : strlen(value),
                       expected);
}

bool sm2_is_usual(const OSSL_PARAM *param)
{
    const char *name = param->key;
    int flag;

    if (strcmp(name, OSSL_PKEY_PARAM_GROUP_NAME) == 0)
        return has_text(param, "SM2");
    if (strcmp(name, OSSL_PKEY_PARAM_EC_ENCODING) == 0)
        return has_text(param, OSSL_PKEY_EC_ENCODING_GROUP);
    if (strcmp(name, OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT) == 0)
        return has_text(param, OSSL_PKEY_EC_POINT_CONVERSION_FORMAT_UNCOMPRESSED);
    if (strcmp(name, OSSL_PKEY_PARAM_USE_COFACTOR_ECDH) == 0 ||
        strcmp(name, OSSL_PKEY_PARAM_EC_DECODED_FROM_EXPLICIT_PARAMS) == 0)
        return OSSL_PARAM_get_int(param, &flag) && flag == 0;
    return false;
}

/* Between an OSSL_PARAM's integer, in the machine's byte order, and the standard's big-endian one.
 * A BIGNUM in between would show the length of the key. */
static size_t byte_position(size_t significance, size_t size)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 - significance : significance;
}

/* False if it does not fit. */
static bool read_scalar(uint8_t out[SCALAR], const OSSL_PARAM *param)
{
    const uint8_t *bytes = param->data;
    uint8_t excess = 0;

    memset(out, 0, SCALAR);
    if (param->data_type != OSSL_PARAM_UNSIGNED_INTEGER || bytes == NULL)
        return false;
    for (size_t i = 0; i < param->data_size; i++) {
        if (i < SCALAR)
            out[SCALAR - 1 - i] = bytes[byte_position(i, param->data_size)];
        else
            excess |= bytes[byte_position(i, param->data_size)];
    }
    return excess == 0;
}

static bool import_native(key *self, int selection, const OSSL_PARAM params[])
{
    const OSSL_PARAM *halves = selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? params : NULL;
    const OSSL_PARAM *public_param = OSSL_PARAM_locate_const(halves, OSSL_PKEY_PARAM_PUB_KEY);
    const OSSL_PARAM *private_param =
        selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY
            ? OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY)
            : NULL;
    uint8_t point[BRISK_SM2_POINT_BYTES], scalar[SCALAR];
    key_parts parts = {0};
    byte_view encoded;

    if (public_param != NULL) {
        if (!provider_read_bytes(self->provider, public_param, &encoded) ||
            !sm2_decode_point(self->provider, point, encoded))
            return false;
        parts.public_key = (byte_view){point, sizeof point};
    }
    if (private_param == NULL)
        return public_param == NULL || key_set(self, &parts);

    parts.private_key = (byte_view){scalar, sizeof scalar};
    bool ok = (read_scalar(scalar, private_param) ||
               FAIL(self->provider, INVALID_KEY, "an SM2 private key is an integer of 256 bits")) &&
              key_set(self, &parts);
    OPENSSL_cleanse(scalar, sizeof scalar);
    return ok;
}

static bool names_our_curve(const OSSL_PARAM params[])
{
    const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
    return group != NULL && sm2_is_usual(group);
}

static int take_halves_if_ours(const OSSL_PARAM params[], void *self)
{
    return !names_our_curve(params) || import_native(self, OSSL_KEYMGMT_SELECT_KEYPAIR, params);
}

bool sm2_adopt(key *self, EVP_PKEY *hosts)
{
    if (hosts == NULL || !EVP_PKEY_export(hosts, EVP_PKEY_KEYPAIR, take_halves_if_ours, self)) {
        EVP_PKEY_free(hosts);
        return false;
    }
    EVP_PKEY_free(self->delegate);
    self->delegate = hosts;
    return true;
}

const char *sm2_host_name(const provider *owner, const key_type *type)
{
    return owner->host.version >= HOST_VERSION(4, 0) ? type->name : sm2_key.name;
}

static EVP_PKEY *import_to_host(const key *self, int selection, const OSSL_PARAM params[])
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(
        self->provider->host.library, sm2_host_name(self->provider, self->type), NOT_BRISK);
    EVP_PKEY *made = NULL;

    if (context == NULL || EVP_PKEY_fromdata_init(context) <= 0 ||
        EVP_PKEY_fromdata(context, &made, selection, (OSSL_PARAM *)params) <= 0)
        FAIL(self->provider, HOST_FAILED, "importing an SM2 key");
    EVP_PKEY_CTX_free(context);
    return made;
}

/* Beside the curve's name, its explicit parameters are ignored. */
static bool is_plain(const OSSL_PARAM params[])
{
    static const char *const options[] = {
        OSSL_PKEY_PARAM_EC_ENCODING,
        OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT,
        OSSL_PKEY_PARAM_USE_COFACTOR_ECDH,
        OSSL_PKEY_PARAM_EC_INCLUDE_PUBLIC,
        OSSL_PKEY_PARAM_EC_DECODED_FROM_EXPLICIT_PARAMS,
    };

    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, options[i]);
        if (param != NULL && !sm2_is_usual(param))
            return false;
    }
    return names_our_curve(params);
}

bool sm2_import(key *self, int selection, const OSSL_PARAM params[])
{
    if ((selection & OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS) && is_plain(params))
        return import_native(self, selection, params);
    return sm2_adopt(self, import_to_host(self, selection, params));
}

EVP_PKEY *sm2_host_key(const key *self)
{
    uint8_t point[1 + BRISK_SM2_POINT_BYTES] = {POINT_CONVERSION_UNCOMPRESSED}, scalar[SCALAR];
    OSSL_PARAM params[4] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, "SM2", 3)},
               *next = params + 1;

    if (self->delegate != NULL)
        return EVP_PKEY_up_ref(self->delegate) ? self->delegate : NULL;
    memcpy(point + 1, self->public_key, BRISK_SM2_POINT_BYTES);
    if (self->has_public)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point, sizeof point);
    if (self->secret != NULL) {
        for (size_t i = 0; i < SCALAR; i++)
            scalar[byte_position(i, SCALAR)] = self->secret[SCALAR - 1 - i];
        *next = OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, scalar, SCALAR);
    }
    EVP_PKEY *made =
        import_to_host(self, self->has_public ? EVP_PKEY_KEYPAIR : EVP_PKEY_KEY_PARAMETERS, params);
    OPENSSL_cleanse(scalar, sizeof scalar);
    return made;
}

EVP_PKEY_CTX *sm2_host_context(const key *self)
{
    EVP_PKEY *hosts = sm2_host_key(self);
    EVP_PKEY_CTX *context =
        hosts != NULL ? EVP_PKEY_CTX_new_from_pkey(self->provider->host.library, hosts, NOT_BRISK)
                      : NULL;

    EVP_PKEY_free(hosts);
    return context;
}
