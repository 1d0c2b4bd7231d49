/* SM2 encryption. The kernels hash with SM3, so any other digest goes to the host. */
#include <string.h>

#include <openssl/evp.h>

#include "provider/sm2_der.h"

typedef struct {
    const provider *provider;
    key *key;
    EVP_MD *digest; /* NULL for the default */
} cipher;

static void *new_cipher(void *owner)
{
    cipher *self = provider_alloc(owner, sizeof *self);

    if (self != NULL)
        self->provider = owner;
    return self;
}

static void free_cipher(void *context)
{
    cipher *self = context;

    key_free(self->key);
    EVP_MD_free(self->digest);
    OPENSSL_free(self);
}

static void *duplicate(void *context)
{
    const cipher *self = context;
    cipher *copy = new_cipher((void *)self->provider);

    if (copy == NULL || (self->digest != NULL && !EVP_MD_up_ref(self->digest))) {
        OPENSSL_free(copy);
        return NULL;
    }
    copy->digest = self->digest;
    key_hold(&copy->key, self->key);
    return copy;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    cipher *self = context;
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_ASYM_CIPHER_PARAM_DIGEST);
    byte_view name;

    return param == NULL || (provider_read_text(self->provider, param, &name) &&
                             sm2_choose_digest(self->provider, &self->digest, name));
}

static int get_params(void *context, OSSL_PARAM params[])
{
    const cipher *self = context;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_ASYM_CIPHER_PARAM_DIGEST);

    return param == NULL || OSSL_PARAM_set_utf8_string(param, sm2_digest_name(self->digest));
}

static const OSSL_PARAM *listed(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_ASYM_CIPHER_PARAM_DIGEST, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ASYM_CIPHER_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    return params;
}

static int init(void *context, void *given, const OSSL_PARAM params[])
{
    cipher *self = context;

    if (given == NULL)
        return FAIL(self->provider, MISSING_KEY, "SM2 needs a key");
    key_hold(&self->key, given);
    return set_params(self, params);
}

static bool is_the_hosts(const cipher *self)
{
    return sm2_is_foreign(self->key) || self->digest != NULL;
}

static int ask_host(const cipher *self, bool is_encrypting, unsigned char *out, size_t *size,
                    size_t room, byte_view in)
{
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_ASYM_CIPHER_PARAM_DIGEST,
                                         (char *)sm2_digest_name(self->digest), 0),
        OSSL_PARAM_END,
    };
    EVP_PKEY_CTX *context = sm2_host_context(self->key);
    bool ok = context != NULL && (is_encrypting ? EVP_PKEY_encrypt_init_ex
                                                : EVP_PKEY_decrypt_init_ex)(context, params) > 0;

    /* The host may encrypt without a look at the room. */
    if (ok && is_encrypting && out != NULL)
        ok = EVP_PKEY_encrypt(context, NULL, size, in.data, in.size) > 0 &&
             provider_check_room(self->provider, "ciphertext", room, *size);
    *size = room;
    ok = ok && (is_encrypting ? EVP_PKEY_encrypt : EVP_PKEY_decrypt)(context, out, size, in.data,
                                                                     in.size) > 0;
    EVP_PKEY_CTX_free(context);
    return ok;
}

/* A one-byte message needs another k once in 256 times. */
static bool seal(const cipher *self, sm2_ciphertext *parts, uint8_t *c3, uint8_t *c2,
                 byte_view message)
{
    uint8_t k[BRISK_SM2_SCALAR_BYTES];
    brisk_level level;
    bool is_sealed = false;

    if (!provider_begin(self->provider, ALGORITHM_SM2, OPERATION_ENCRYPT, &level))
        return false;
    for (int tries = 0; tries < 32 && !is_sealed && sm2_random_scalar(self->provider, k); tries++)
        is_sealed = brisk_sm2_encrypt(level, parts->c1 + 1, c3, c2, self->key->public_key,
                                      message.data, message.size, k);
    OPENSSL_cleanse(k, sizeof k);
    return is_sealed || FAIL(self->provider, NO_RANDOMNESS, "SM2 encryption");
}

static int encrypt_message(void *context, unsigned char *out, size_t *size, size_t room,
                           const unsigned char *message, size_t message_size)
{
    const cipher *self = context;
    uint8_t c3[BRISK_SM3_BYTES];

    if (is_the_hosts(self))
        return ask_host(self, true, out, size, room, (byte_view){message, message_size});
    if (message_size > SM2_MAX_MESSAGE_BYTES || (message_size == 0 && out != NULL))
        return FAIL(self->provider, WRONG_LENGTH, "an SM2 message is from 1 byte to 1 GiB");
    *size = sm2_ciphertext_room(message_size);
    if (out == NULL)
        return 1;
    if (!key_require_public(self->key) ||
        !provider_check_room(self->provider, "ciphertext", room, *size))
        return 0;

    uint8_t *c2 = provider_alloc(self->provider, message_size);
    sm2_ciphertext parts = {.c3 = {c3, sizeof c3}, .c2 = {c2, message_size}};
    bool ok = c2 != NULL && seal(self, &parts, c3, c2, (byte_view){message, message_size});

    if (ok)
        *size = sm2_write_ciphertext(out, &parts);
    OPENSSL_free(c2);
    return ok;
}

/* The plaintext reaches the caller's buffer only once C3 has been checked. */
static bool open_parts(const cipher *self, unsigned char *out, const sm2_ciphertext *parts)
{
    uint8_t c1[BRISK_SM2_POINT_BYTES],
        *message = provider_alloc(self->provider, parts->c2.size + 1);
    brisk_level level;
    bool ok = message != NULL && sm2_require_private(self->key) &&
              sm2_decode_point(self->provider, c1, (byte_view){parts->c1, sizeof parts->c1}) &&
              provider_begin(self->provider, ALGORITHM_SM2, OPERATION_DECRYPT, &level) &&
              (brisk_sm2_decrypt(level, message, self->key->secret, c1, parts->c3.data,
                                 parts->c2.data, parts->c2.size) ||
               FAIL(self->provider, DECRYPTION_FAILED,
                    "the hash C3 is wrong: another key's ciphertext, or a damaged one"));

    if (ok)
        memcpy(out, message, parts->c2.size);
    OPENSSL_clear_free(message, parts->c2.size);
    return ok;
}

static int decrypt_message(void *context, unsigned char *out, size_t *size, size_t room,
                           const unsigned char *der, size_t der_size)
{
    const cipher *self = context;
    sm2_ciphertext parts;

    if (is_the_hosts(self))
        return ask_host(self, false, out, size, room, (byte_view){der, der_size});
    if (!sm2_read_ciphertext(self->provider, &parts, (byte_view){der, der_size}))
        return 0;
    if (parts.c2.size == 0)
        return FAIL(self->provider, WRONG_LENGTH, "an SM2 message is from 1 byte to 1 GiB");
    if (out != NULL && (!provider_check_room(self->provider, "plaintext", room, parts.c2.size) ||
                        !open_parts(self, out, &parts)))
        return 0;
    *size = parts.c2.size;
    return 1;
}

const OSSL_DISPATCH sm2_cipher[] = {
    CALLBACK(ASYM_CIPHER_NEWCTX, asym_cipher_newctx, new_cipher),
    CALLBACK(ASYM_CIPHER_FREECTX, asym_cipher_freectx, free_cipher),
    CALLBACK(ASYM_CIPHER_DUPCTX, asym_cipher_dupctx, duplicate),
    CALLBACK(ASYM_CIPHER_ENCRYPT_INIT, asym_cipher_encrypt_init, init),
    CALLBACK(ASYM_CIPHER_ENCRYPT, asym_cipher_encrypt, encrypt_message),
    CALLBACK(ASYM_CIPHER_DECRYPT_INIT, asym_cipher_decrypt_init, init),
    CALLBACK(ASYM_CIPHER_DECRYPT, asym_cipher_decrypt, decrypt_message),
    CALLBACK(ASYM_CIPHER_GET_CTX_PARAMS, asym_cipher_get_ctx_params, get_params),
    CALLBACK(ASYM_CIPHER_GETTABLE_CTX_PARAMS, asym_cipher_gettable_ctx_params, listed),
    CALLBACK(ASYM_CIPHER_SET_CTX_PARAMS, asym_cipher_set_ctx_params, set_params),
    CALLBACK(ASYM_CIPHER_SETTABLE_CTX_PARAMS, asym_cipher_settable_ctx_params, listed),
    END_OF_CALLBACKS,
};
