#include "tests/soak/provider_steps.h"

#include <string.h>

#if HAS_PROVIDERS
#include <openssl/core_names.h>
#include <openssl/kdf.h>

void prepare_provider_steps(subject *self)
{
    if (has_step(self, IMPORT))
        (void)EVP_PKEY_todata(self->key, EVP_PKEY_KEYPAIR, (OSSL_PARAM **)&self->exported);
}

void release_provider_steps(subject *self)
{
    OSSL_PARAM_free(self->exported);
}

bool set_curve(const subject *self, EVP_PKEY_CTX *generation)
{
    return self->algorithm->variety == NULL ||
           EVP_PKEY_CTX_set_group_name(generation, self->algorithm->variety) > 0;
}

/* Several of the host's own contexts cannot be copied, and brisk's follow suit. */
bool switch_to_copy(EVP_PKEY_CTX **context)
{
    if (serving == STOCK || OpenSSL_version_num() >= 0x30500000)
        return true;
    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(*context);

    EVP_PKEY_CTX_free(*context);
    *context = copy;
    return copy != NULL;
}

bool switch_to_digest_copy(EVP_MD_CTX **digest)
{
    EVP_MD_CTX *copy = EVP_MD_CTX_new();
    bool ok = copy != NULL && EVP_MD_CTX_copy_ex(copy, *digest);

    EVP_MD_CTX_free(*digest);
    *digest = copy;
    return ok;
}

static bool get_bytes(EVP_PKEY *key, const char *name, uint8_t *out, size_t *size)
{
    ERR_set_mark();
    bool ok = EVP_PKEY_get_octet_string_param(key, name, out, *size, size);
    ERR_pop_to_mark();
    return ok;
}

bool get_public(EVP_PKEY *key, uint8_t *out, size_t *size)
{
    /* When a decoder fails, the host falls back on keys of the older kind. */
    if (EVP_PKEY_get0_provider(key) == NULL && EVP_PKEY_get_base_id(key) != EVP_PKEY_EC &&
        EVP_PKEY_get_id(key) != EVP_PKEY_SM2)
        return EVP_PKEY_get_raw_public_key(key, out, size);
    return get_bytes(key, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, out, size) ||
           get_bytes(key, OSSL_PKEY_PARAM_PUB_KEY, out, size);
}

bool get_private(EVP_PKEY *key, uint8_t *out, size_t *size)
{
    BIGNUM *scalar = NULL;

    if (get_bytes(key, OSSL_PKEY_PARAM_PRIV_KEY, out, size))
        return true;
    *size = EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &scalar)
                ? (size_t)BN_bn2bin(scalar, out)
                : 0;
    BN_clear_free(scalar);
    return *size > 0;
}

static int note_private_size(const OSSL_PARAM params[], void *out)
{
    const OSSL_PARAM *private_key = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);
    result *made = out;

    made->size = sizeof private_key->data_size;
    return private_key != NULL && memcpy(made->output, &private_key->data_size, made->size);
}

/* As libssl takes a peer's share. */
static bool take_share(const subject *self, EVP_PKEY_CTX *context, result *out)
{
    uint8_t *share = NULL;
    size_t size = EVP_PKEY_get1_encoded_public_key(self->key, &share);
    bool ok = size > 0 && share != NULL && EVP_PKEY_paramgen_init(context) > 0 &&
              set_curve(self, context) && EVP_PKEY_paramgen(context, &out->key) > 0 &&
              EVP_PKEY_set1_encoded_public_key(out->key, share, size) > 0;

    OPENSSL_free(share);
    return ok;
}

static bool run_in_context(const subject *self, step which, EVP_PKEY_CTX **context,
                           const result *in, result *out)
{
    size_t *size = &out->size, *secret_size = &out->secret_size;

    switch (which) {
    case CHECK:
        return EVP_PKEY_check(*context) > 0;
    case IMPORT:
        return self->exported != NULL && EVP_PKEY_fromdata_init(*context) > 0 &&
               EVP_PKEY_fromdata(*context, &out->key, EVP_PKEY_KEYPAIR, self->exported) > 0;
    case TAKE_SHARE:
        return take_share(self, *context, out);
    case ENCAPSULATE:
        *size = sizeof out->output;
        *secret_size = sizeof out->secret;
        return EVP_PKEY_encapsulate_init(*context, NULL) > 0 && switch_to_copy(context) &&
               EVP_PKEY_encapsulate(*context, out->output, size, out->secret, secret_size) > 0;
    case DECAPSULATE:
        *secret_size = sizeof out->secret;
        return EVP_PKEY_decapsulate_init(*context, NULL) > 0 &&
               EVP_PKEY_decapsulate(*context, out->secret, secret_size, in->output, in->size) > 0;
    case ENCRYPT:
        *size = sizeof out->output;
        *secret_size = sizeof self->message;
        return EVP_PKEY_encrypt_init(*context) > 0 && switch_to_copy(context) &&
               EVP_PKEY_encrypt(*context, out->output, size,
                                memcpy(out->secret, self->message, *secret_size), *secret_size) > 0;
    default:
        *secret_size = sizeof out->secret;
        return EVP_PKEY_decrypt_init(*context) > 0 &&
               EVP_PKEY_decrypt(*context, out->secret, secret_size, in->output, in->size) > 0;
    }
}

static bool run_key_schedule(const subject *self, step which, result *out)
{
    const char *digest = self->algorithm->variety;
    int mode = which == EXTRACT ? EVP_KDF_HKDF_MODE_EXTRACT_ONLY : EVP_KDF_HKDF_MODE_EXPAND_ONLY;
    size_t block = strcmp(digest, "SHA512") == 0 ? 64 : strcmp(digest, "SHA384") == 0 ? 48 : 32;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_KDF_PARAM_MODE, &mode),
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, (char *)digest, strlen(digest)),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, (void *)self->message, sizeof self->message),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_PREFIX, "tls13 ", 6),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_LABEL, "derived", 7),
        /* Any bytes will do as the secret before. */
        which == EXTRACT ? (OSSL_PARAM)OSSL_PARAM_octet_string(
                               OSSL_KDF_PARAM_SALT, (void *)self->first[EXPAND].output, block)
                         : (OSSL_PARAM)OSSL_PARAM_END,
        OSSL_PARAM_END,
    };
    EVP_KDF *kdf = EVP_KDF_fetch(self->library->context, self->algorithm->name, NULL);
    EVP_KDF_CTX *context = kdf != NULL ? EVP_KDF_CTX_new(kdf) : NULL;

    out->secret_size = which == EXTRACT ? block : sizeof out->secret;
    bool ok = context != NULL && EVP_KDF_derive(context, out->secret, out->secret_size, params) > 0;

    EVP_KDF_CTX_free(context);
    EVP_KDF_free(kdf);
    return ok;
}

bool run_provider_step(const subject *self, step which, EVP_PKEY *key, const result *input,
                       result *out)
{
    if (which == EXTRACT || which == EXPAND)
        return run_key_schedule(self, which, out);
    if (which == EXPORT)
        return EVP_PKEY_export(key, EVP_PKEY_KEYPAIR, note_private_size, out);
    if (which == COPY) {
        out->key = EVP_PKEY_dup(key);
        return out->key != NULL;
    }
    /* By OID, a request for one of the ENGINE's algorithms reaches the provider that can import. */
    const char *name = serving != LEGACY_ENGINE || which != IMPORT ? self->algorithm->name
                       : has_step(self, SIGN)                      ? "1.3.101.112"
                                                                   : "1.3.101.110";
    EVP_PKEY_CTX *context = which == IMPORT || which == TAKE_SHARE
                                ? context_for_name(self->library, name)
                                : context_for_key(self->library, key);
    bool ok = context != NULL && run_in_context(self, which, &context, input, out);

    EVP_PKEY_CTX_free(context);
    return ok;
}
#else
void prepare_provider_steps(subject *self ossl_unused)
{
}

void release_provider_steps(subject *self ossl_unused)
{
}

bool run_provider_step(const subject *self ossl_unused, step which ossl_unused,
                       EVP_PKEY *key ossl_unused, const result *input ossl_unused,
                       result *out ossl_unused)
{
    return false;
}

bool set_curve(const subject *self ossl_unused, EVP_PKEY_CTX *generation ossl_unused)
{
    return true;
}

bool switch_to_copy(EVP_PKEY_CTX **context ossl_unused)
{
    return true;
}

bool switch_to_digest_copy(EVP_MD_CTX **digest ossl_unused)
{
    return true;
}

bool get_public(EVP_PKEY *key, uint8_t *out, size_t *size)
{
    return EVP_PKEY_get_raw_public_key(key, out, size);
}

bool get_private(EVP_PKEY *key, uint8_t *out, size_t *size)
{
    return EVP_PKEY_get_raw_private_key(key, out, size);
}
#endif
