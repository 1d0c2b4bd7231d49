/* SM2 signatures, as EVP_PKEY-SM2(7) describes them. */
#include <string.h>

#include <openssl/evp.h>
#include <openssl/prov_ssl.h>

#include "provider/sm2_der.h"

enum { DIGEST_BYTES = BRISK_SM3_BYTES, MAX_ID_BYTES = UINT16_MAX / 8 - 1 };

typedef struct {
    const provider *provider;
    key *key;
    uint8_t *id;
    size_t id_size;

    /* The first piece of the message starts the hash, so the ID may come after the init. */
    bool is_signing, is_started;
    brisk_sm3_state sm3;
    EVP_MD_CTX *hosts; /* the whole operation, for a foreign key */
} signing;

static void free_signing(void *context)
{
    signing *self = context;

    key_free(self->key);
    EVP_MD_CTX_free(self->hosts);
    OPENSSL_free(self->id);
    OPENSSL_clear_free(self, sizeof *self);
}

static bool set_id(signing *self, byte_view id)
{
    if (self->is_started)
        return FAIL(self->provider, BAD_PARAMETER, "the ID must be set before the message");
    if (!provider_keep(self->provider, &self->id, id))
        return false;
    self->id_size = id.size;
    return true;
}

static bool set_text_id(signing *self, const char *id)
{
    return set_id(self, (byte_view){(const uint8_t *)id, strlen(id)});
}

/* The default ID is the host's. */
static void *new_signing(void *owner, const char *properties ossl_unused)
{
    signing *self = provider_alloc(owner, sizeof *self);

    if (self == NULL)
        return NULL;
    self->provider = owner;
    if (set_text_id(self,
                    self->provider->host.version >= HOST_VERSION(4, 0) ? "1234567812345678" : ""))
        return self;
    free_signing(self);
    return NULL;
}

static void *duplicate(void *context)
{
    const signing *self = context;
    signing *copy = provider_alloc(self->provider, sizeof *copy);

    if (copy == NULL)
        return NULL;
    *copy = (signing){.provider = self->provider, .is_signing = self->is_signing, .sm3 = self->sm3};
    key_hold(&copy->key, self->key);
    copy->hosts = self->hosts != NULL ? EVP_MD_CTX_new() : NULL;
    if (!set_id(copy, (byte_view){self->id, self->id_size}) ||
        (self->hosts != NULL &&
         (copy->hosts == NULL || !EVP_MD_CTX_copy_ex(copy->hosts, self->hosts)))) {
        free_signing(copy);
        return NULL;
    }
    copy->is_started = self->is_started;
    return copy;
}

/* Like the host, this signs with SM3 alone, under any of its names. */
static bool check_digest(const signing *self, byte_view name)
{
    EVP_MD *other = NULL;
    bool is_known = sm2_choose_digest(self->provider, &other, name), is_sm3 = other == NULL;

    EVP_MD_free(other);
    return is_known &&
           (is_sm3 || FAIL(self->provider, DIGEST_NOT_ALLOWED, "SM2 signs with SM3 only"));
}

static bool set_param(signing *self, const OSSL_PARAM *param)
{
    byte_view value = {0};
    size_t size;

    if (strcmp(param->key, OSSL_PKEY_PARAM_DIST_ID) == 0)
        return (param->data_size == 0 || provider_read_bytes(self->provider, param, &value)) &&
               set_id(self, value);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_DIGEST) == 0)
        return provider_read_text(self->provider, param, &value) && check_digest(self, value);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_DIGEST_SIZE) == 0)
        return OSSL_PARAM_get_size_t(param, &size) &&
               provider_check_length(self->provider, "digest", size, DIGEST_BYTES);
    /* How 4.0's libssl asks for the ID of RFC 8998. */
    if (strcmp(param->key, "tls-version") == 0)
        return OSSL_PARAM_get_size_t(param, &size) &&
               (size != TLS1_3_VERSION || set_text_id(self, "TLSv1.3+GM+Cipher+Suite"));
    return true;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!is_repeated(params, param) && !set_param(context, param))
            return 0;
    return 1;
}

static int get_params(void *context ossl_unused, OSSL_PARAM params[])
{
    static const uint8_t with_sm3[] = {0x30, 0x0a, 0x06, 0x08, 0x2a, 0x81,
                                       0x1c, 0xcf, 0x55, 0x01, 0x83, 0x75};
    OSSL_PARAM *identifier = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    OSSL_PARAM *size = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_DIGEST_SIZE);
    OSSL_PARAM *name = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_DIGEST);

    return (identifier == NULL ||
            OSSL_PARAM_set_octet_string(identifier, with_sm3, sizeof with_sm3)) &&
           (size == NULL || OSSL_PARAM_set_size_t(size, DIGEST_BYTES)) &&
           (name == NULL || OSSL_PARAM_set_utf8_string(name, "SM3"));
}

#define DIGEST_PARAMS                                          \
    OSSL_PARAM_size_t(OSSL_SIGNATURE_PARAM_DIGEST_SIZE, NULL), \
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, NULL, 0)

static const OSSL_PARAM *gettable(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), DIGEST_PARAMS,
        OSSL_PARAM_END};
    return params;
}

static const OSSL_PARAM *settable(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {DIGEST_PARAMS,
                                        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DIST_ID, NULL, 0),
                                        OSSL_PARAM_uint("tls-version", NULL), OSSL_PARAM_END};
    return params;
}

/* Without a key, this starts again with the last one. */
static int start(signing *self, bool is_signing, const char *digest, key *given,
                 const OSSL_PARAM params[])
{
    if (given == NULL && self->key == NULL)
        return FAIL(self->provider, MISSING_KEY, "SM2 needs a key");
    if (given != NULL)
        key_hold(&self->key, given);
    self->is_signing = is_signing;
    self->is_started = false;
    return set_params(self, params) &&
           (digest == NULL ||
            check_digest(self, (byte_view){(const uint8_t *)digest, strlen(digest)}));
}

static int init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, false, NULL, given, params);
}

static int digest_sign_init(void *context, const char *digest, void *given,
                            const OSSL_PARAM params[])
{
    return start(context, true, digest, given, params);
}

static int digest_verify_init(void *context, const char *digest, void *given,
                              const OSSL_PARAM params[])
{
    return start(context, false, digest, given, params);
}

static int sign(void *context, unsigned char *der, size_t *size, size_t room,
                const unsigned char *e, size_t e_size)
{
    const signing *self = context;
    uint8_t random[32], pair[64];
    brisk_level level;

    if (sm2_is_foreign(self->key)) {
        EVP_PKEY_CTX *hosts = sm2_host_context(self->key);

        *size = room;
        bool ok = hosts != NULL && EVP_PKEY_sign_init(hosts) > 0 &&
                  EVP_PKEY_sign(hosts, der, size, e, e_size) > 0;
        EVP_PKEY_CTX_free(hosts);
        return ok;
    }
    *size = (size_t)sm2_key.max_output_size;
    if (der == NULL)
        return 1;
    if (!provider_check_room(self->provider, "signature", room, *size) ||
        !provider_check_length(self->provider, "digest", e_size, DIGEST_BYTES) ||
        !sm2_require_private(self->key) ||
        !provider_random(self->provider, random, sizeof random) ||
        !provider_begin(self->provider, ALGORITHM_SM2, OPERATION_SIGN, &level))
        return 0;
    brisk_sm2_sign(level, pair, (const brisk_sm2_signer *)self->key->secret, e, random);
    OPENSSL_cleanse(random, sizeof random);
    *size = sm2_write_signature(der, pair);
    return 1;
}

/* As in the host, a signature that cannot be read gives -1, and a wrong one 0. */
static int verify(void *context, const unsigned char *der, size_t size, const unsigned char *e,
                  size_t e_size)
{
    const signing *self = context;
    uint8_t pair[64];
    brisk_level level;

    if (sm2_is_foreign(self->key)) {
        EVP_PKEY_CTX *hosts = sm2_host_context(self->key);
        int verdict = hosts != NULL && EVP_PKEY_verify_init(hosts) > 0
                          ? EVP_PKEY_verify(hosts, der, size, e, e_size)
                          : 0;

        EVP_PKEY_CTX_free(hosts);
        return verdict;
    }
    if (!provider_check_length(self->provider, "digest", e_size, DIGEST_BYTES) ||
        !key_require_public(self->key))
        return 0;
    if (!sm2_read_signature(self->provider, pair, (byte_view){der, size}))
        return -1;
    if (!provider_begin(self->provider, ALGORITHM_SM2, OPERATION_VERIFY, &level))
        return 0;
    brisk_sm2_verdict verdict = brisk_sm2_verify(level, pair, self->key->public_key, e);
    if (verdict == BRISK_SM2_OUT_OF_RANGE)
        FAIL(self->provider, BAD_SIGNATURE, "r, s or their sum is out of range");
    return verdict == BRISK_SM2_VALID;
}

static bool start_with_z(signing *self)
{
    const uint8_t id_bits[2] = {(uint8_t)(self->id_size >> 5), (uint8_t)(self->id_size << 3)};
    uint8_t z[DIGEST_BYTES];

    /* Like the host, only now: an ID that is replaced before its use may have any length. */
    if (self->id_size > MAX_ID_BYTES)
        return FAIL(self->provider, WRONG_LENGTH, "the ID may be %d bytes, not %zu", MAX_ID_BYTES,
                    self->id_size);
    brisk_sm3_init(&self->sm3);
    brisk_sm3_update(&self->sm3, id_bits, sizeof id_bits);
    brisk_sm3_update(&self->sm3, self->id, self->id_size);
    brisk_sm3_update(&self->sm3, brisk_sm2_curve_bytes, sizeof brisk_sm2_curve_bytes);
    brisk_sm3_update(&self->sm3, self->key->public_key, BRISK_SM2_POINT_BYTES);
    brisk_sm3_final(&self->sm3, z);
    brisk_sm3_init(&self->sm3);
    brisk_sm3_update(&self->sm3, z, sizeof z);
    return key_require_public(self->key);
}

static bool start_with_host(signing *self)
{
    EVP_PKEY_CTX *inner;

    EVP_MD_CTX_free(self->hosts);
    self->hosts = EVP_MD_CTX_new();
    return self->hosts != NULL &&
           (self->is_signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
               self->hosts, &inner, "SM3", self->provider->host.library, NOT_BRISK,
               self->key->delegate, NULL) > 0 &&
           EVP_PKEY_CTX_set_params(
               inner, (const OSSL_PARAM[]){
                          OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_DIST_ID, self->id, self->id_size),
                          OSSL_PARAM_END}) > 0;
}

static int update(void *context, const unsigned char *data, size_t size)
{
    signing *self = context;
    bool is_foreign = sm2_is_foreign(self->key);

    if (!self->is_started && !(is_foreign ? start_with_host(self) : start_with_z(self)))
        return 0;
    self->is_started = true;
    if (is_foreign)
        return (self->is_signing ? EVP_DigestSignUpdate : EVP_DigestVerifyUpdate)(self->hosts, data,
                                                                                  size) > 0;
    brisk_sm3_update(&self->sm3, data, size);
    return 1;
}

static int sign_final(void *context, unsigned char *der, size_t *size, size_t room)
{
    signing *self = context;
    uint8_t e[DIGEST_BYTES] = {0};

    if (der == NULL)
        return sign(self, NULL, size, room, e, sizeof e);
    if (!update(self, NULL, 0))
        return 0;
    self->is_started = false;
    *size = room;
    if (sm2_is_foreign(self->key))
        return EVP_DigestSignFinal(self->hosts, der, size);
    brisk_sm3_final(&self->sm3, e);
    return sign(self, der, size, room, e, sizeof e);
}

static int verify_final(void *context, const unsigned char *der, size_t size)
{
    signing *self = context;
    uint8_t e[DIGEST_BYTES];

    if (!update(self, NULL, 0))
        return 0;
    self->is_started = false;
    if (sm2_is_foreign(self->key))
        return EVP_DigestVerifyFinal(self->hosts, der, size);
    brisk_sm3_final(&self->sm3, e);
    return verify(self, der, size, e, sizeof e);
}

const OSSL_DISPATCH sm2_signature[] = {
    CALLBACK(SIGNATURE_NEWCTX, signature_newctx, new_signing),
    CALLBACK(SIGNATURE_FREECTX, signature_freectx, free_signing),
    CALLBACK(SIGNATURE_DUPCTX, signature_dupctx, duplicate),
    CALLBACK(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params),
    CALLBACK(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable),
    CALLBACK(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params),
    CALLBACK(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable),
    CALLBACK(SIGNATURE_SIGN_INIT, signature_sign_init, init),
    CALLBACK(SIGNATURE_SIGN, signature_sign, sign),
    CALLBACK(SIGNATURE_VERIFY_INIT, signature_verify_init, init),
    CALLBACK(SIGNATURE_VERIFY, signature_verify, verify),
    CALLBACK(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, digest_sign_init),
    CALLBACK(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, update),
    CALLBACK(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_final),
    CALLBACK(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, digest_verify_init),
    CALLBACK(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, update),
    CALLBACK(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, verify_final),
    END_OF_CALLBACKS,
};
