/* ML-DSA, as EVP_SIGNATURE-ML-DSA(7) describes it. Every entry point takes the message itself,
 * whole or in pieces. */
#include "provider/mldsa_signature.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/mldsa_keys.h"
#include "provider/signatures.h"

typedef struct {
    const provider *provider;
    const key_type *type;
    key *key;

    context_string context;
    int is_deterministic, is_encoded, is_mu;
    bool has_test_entropy;
    uint8_t test_entropy[BRISK_MLDSA_RANDOM_BYTES];
    uint8_t *signature; /* for the message interface to verify */
    size_t signature_size;

    /* The message so far. The first piece starts it, so parameters may come after the init. */
    bool is_started;
    brisk_keccak_state hash;
    size_t mu_size;
    uint8_t mu[BRISK_MLDSA_MU_BYTES];
} signing;

static void *new_signing(const provider *owner, const key_type *type)
{
    signing *self = provider_alloc(owner, sizeof *self);

    if (self != NULL)
        *self = (signing){.provider = owner, .type = type, .is_encoded = 1};
    return self;
}

static void free_signing(void *context)
{
    signing *self = context;

    key_free(self->key);
    OPENSSL_free(self->signature);
    OPENSSL_clear_free(self, sizeof *self);
}

static bool keep_signature(signing *self, byte_view signature)
{
    if (!provider_keep(self->provider, &self->signature, signature))
        return false;
    self->signature_size = signature.size;
    return true;
}

static void *duplicate(void *context)
{
    const signing *self = context;
    signing *copy = provider_alloc(self->provider, sizeof *copy);

    if (copy == NULL)
        return NULL;
    *copy = *self;
    copy->key = NULL;
    copy->signature = NULL;
    key_hold(&copy->key, self->key);
    if (self->signature == NULL ||
        keep_signature(copy, (byte_view){self->signature, self->signature_size}))
        return copy;
    free_signing(copy);
    return NULL;
}

static bool read_flag(const signing *self, const OSSL_PARAM *param, int *flag)
{
    return OSSL_PARAM_get_int(param, flag) ||
           FAIL(self->provider, BAD_PARAMETER, "%s must be an integer", param->key);
}

static bool set_param(signing *self, const OSSL_PARAM *param)
{
    byte_view value;

    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_CONTEXT_STRING) == 0)
        return read_context_string(self->provider, param, &self->context);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_DETERMINISTIC) == 0)
        return read_flag(self, param, &self->is_deterministic);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING) == 0)
        return read_flag(self, param, &self->is_encoded);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_MU) == 0)
        return read_flag(self, param, &self->is_mu);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_SIGNATURE) == 0)
        return provider_read_bytes(self->provider, param, &value) && keep_signature(self, value);
    if (strcmp(param->key, OSSL_SIGNATURE_PARAM_TEST_ENTROPY) == 0) {
        self->has_test_entropy = provider_read_sized(self->provider, param, "test entropy",
                                                     sizeof self->test_entropy, &value);
        return self->has_test_entropy && memcpy(self->test_entropy, value.data, value.size);
    }
    return true;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (context == NULL || (!is_repeated(params, param) && !set_param(context, param)))
            return 0;
    return 1;
}

static const OSSL_PARAM *settable(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0),
        OSSL_PARAM_END,
    };
    return params;
}

static int get_params(void *context, OSSL_PARAM params[])
{
    const signing *self = context;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    uint8_t identifier[2 + sizeof self->type->file->oid_der] = {0x30, sizeof identifier - 2};

    if (self == NULL)
        return 0;
    memcpy(identifier + 2, self->type->file->oid_der, sizeof identifier - 2);
    return param == NULL || OSSL_PARAM_set_octet_string(param, identifier, sizeof identifier);
}

/* Without a key, this starts again with the last one. */
static int init(void *context, void *given, const OSSL_PARAM params[])
{
    signing *self = context;
    key *chosen = given != NULL ? given : self->key;

    if (chosen == NULL || chosen->type != self->type)
        return FAIL(self->provider, MISSING_KEY, "%s needs a key of its own type",
                    self->type->name);
    if (!key_require_public(chosen))
        return 0;
    key_hold(&self->key, chosen);
    self->is_started = false;
    self->is_mu = 0;
    return set_params(self, params);
}

static int digest_init(void *context, const char *digest, void *given, const OSSL_PARAM params[])
{
    const signing *self = context;
    return refuse_digest(self->provider, self->type->name, digest) && init(context, given, params);
}

static bool start_message(signing *self)
{
    brisk_level level;

    if (!provider_level(self->provider, self->type->algorithm, &level))
        return false;
    if (self->is_encoded)
        brisk_mldsa_start_message(level, &self->hash, self->key->expanded, self->context.bytes,
                                  self->context.size);
    else
        brisk_mldsa_start_raw(level, &self->hash, self->key->expanded);
    self->mu_size = 0;
    self->is_started = true;
    return true;
}

static int update(void *context, const unsigned char *data, size_t size)
{
    signing *self = context;

    if (!self->is_started && !start_message(self))
        return 0;
    if (!self->is_mu) {
        brisk_keccak_absorb(&self->hash, data, size);
        return 1;
    }
    if (size > 0 && self->mu_size <= sizeof self->mu && size <= sizeof self->mu - self->mu_size)
        memcpy(self->mu + self->mu_size, data, size);
    self->mu_size += size; /* checked at the end */
    return 1;
}

/* Sets `mu`, and readies the context for another message. */
static bool finish_message(signing *self)
{
    if (!update(self, NULL, 0))
        return false;
    self->is_started = false;
    if (self->is_mu)
        return provider_check_length(self->provider, "value of mu", self->mu_size, sizeof self->mu);
    brisk_keccak_squeeze(&self->hash, self->mu, sizeof self->mu);
    return true;
}

static bool make_signature(signing *self, uint8_t *signature)
{
    uint8_t random[BRISK_MLDSA_RANDOM_BYTES] = {0};
    void *workspace = OPENSSL_malloc(BRISK_MLDSA_WORKSPACE_BYTES);
    brisk_level level;

    if (self->has_test_entropy)
        memcpy(random, self->test_entropy, sizeof random);
    bool ok = (workspace != NULL ||
               FAIL(self->provider, OUT_OF_MEMORY, "%s signing", self->type->name)) &&
              (self->has_test_entropy || self->is_deterministic ||
               provider_random(self->provider, random, sizeof random)) &&
              provider_begin(self->provider, self->type->algorithm, OPERATION_SIGN, &level) &&
              (brisk_mldsa_sign(level, self->type->scheme, signature, self->key->expanded,
                                mldsa_signer(self->key), self->mu, random, workspace) ||
               FAIL(self->provider, INVALID_KEY, "every attempt to sign was rejected"));

    OPENSSL_cleanse(random, sizeof random);
    OPENSSL_free(workspace); /* the kernel wipes it */
    return ok;
}

static int sign_final(void *context, unsigned char *signature, size_t *size, size_t room)
{
    signing *self = context;
    size_t needed = (size_t)self->type->max_output_size;

    if (signature != NULL && (!provider_check_room(self->provider, "signature", room, needed) ||
                              !key_require_private(self->key) || !finish_message(self) ||
                              !make_signature(self, signature)))
        return 0;
    *size = needed;
    return 1;
}

/* Like the host, this queues no error for a signature of the right length that is wrong. */
static int verify_final(void *context, const unsigned char *signature, size_t size)
{
    signing *self = context;
    brisk_level level;

    return finish_message(self) &&
           provider_check_length(self->provider, "signature", size,
                                 (size_t)self->type->max_output_size) &&
           provider_begin(self->provider, self->type->algorithm, OPERATION_VERIFY, &level) &&
           brisk_mldsa_verify(level, self->type->scheme, signature, self->key->expanded, self->mu);
}

static int verify_kept_signature(void *context)
{
    const signing *self = context;
    return verify_final(context, self->signature, self->signature_size);
}

static int sign(void *context, unsigned char *signature, size_t *size, size_t room,
                const unsigned char *message, size_t message_size)
{
    return (signature == NULL ||
            (start_message(context) && update(context, message, message_size))) &&
           sign_final(context, signature, size, room);
}

static int verify(void *context, const unsigned char *signature, size_t size,
                  const unsigned char *message, size_t message_size)
{
    return start_message(context) && update(context, message, message_size) &&
           verify_final(context, signature, size);
}

/* Hosts ignore the callbacks that they do not know. */
#define DEFINE_SIGNATURE(size)                                                                \
    static void *new_signing##size(void *owner, const char *properties ossl_unused)           \
    {                                                                                         \
        return new_signing(owner, &mldsa##size##_key);                                        \
    }                                                                                         \
    static const char **key_types##size(void)                                                 \
    {                                                                                         \
        static const char *names[] = {"ML-DSA-" #size, NULL};                                 \
        return names;                                                                         \
    }                                                                                         \
    const OSSL_DISPATCH mldsa##size##_signature[] = {                                         \
        CALLBACK(SIGNATURE_NEWCTX, signature_newctx, new_signing##size),                      \
        CALLBACK(SIGNATURE_QUERY_KEY_TYPES, signature_query_key_types, key_types##size),      \
        CALLBACK(SIGNATURE_FREECTX, signature_freectx, free_signing),                         \
        CALLBACK(SIGNATURE_DUPCTX, signature_dupctx, duplicate),                              \
        CALLBACK(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params),             \
        CALLBACK(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params,                \
                 signature_gettable),                                                         \
        CALLBACK(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params),             \
        CALLBACK(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable),     \
        CALLBACK(SIGNATURE_SIGN_INIT, signature_sign_init, init),                             \
        CALLBACK(SIGNATURE_SIGN, signature_sign, sign),                                       \
        CALLBACK(SIGNATURE_VERIFY_INIT, signature_verify_init, init),                         \
        CALLBACK(SIGNATURE_VERIFY, signature_verify, verify),                                 \
        CALLBACK(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, digest_init),        \
        CALLBACK(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, update),         \
        CALLBACK(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_final),       \
        CALLBACK(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign),                         \
        CALLBACK(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, digest_init),    \
        CALLBACK(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, update),     \
        CALLBACK(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, verify_final), \
        CALLBACK(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify),                   \
        CALLBACK(SIGNATURE_SIGN_MESSAGE_INIT, signature_sign_message_init, init),             \
        CALLBACK(SIGNATURE_SIGN_MESSAGE_UPDATE, signature_sign_message_update, update),       \
        CALLBACK(SIGNATURE_SIGN_MESSAGE_FINAL, signature_sign_message_final, sign_final),     \
        CALLBACK(SIGNATURE_VERIFY_MESSAGE_INIT, signature_verify_message_init, init),         \
        CALLBACK(SIGNATURE_VERIFY_MESSAGE_UPDATE, signature_verify_message_update, update),   \
        CALLBACK(SIGNATURE_VERIFY_MESSAGE_FINAL, signature_verify_message_final,              \
                 verify_kept_signature),                                                      \
        END_OF_CALLBACKS,                                                                     \
    }

DEFINE_SIGNATURE(44);
DEFINE_SIGNATURE(65);
DEFINE_SIGNATURE(87);
