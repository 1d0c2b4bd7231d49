/* Ed25519, Ed25519ctx and Ed25519ph, as EVP_SIGNATURE-ED25519(7) describes them. */
#include "provider/ed25519_signature.h"

#include <string.h>

#include <brisk/sha512.h>
#include <openssl/crypto.h>

#include "provider/curve25519_keys.h"
#include "provider/signatures.h"

typedef enum { PURE, WITH_CONTEXT, PREHASHED, INSTANCES } instance;

static const char *const instance_names[INSTANCES] = {"Ed25519", "Ed25519ctx", "Ed25519ph"};

/* What an entry point says about the operation. */
enum {
    FIXED_INSTANCE = 1, /* the algorithm's name chose it, so no parameter may */
    INPUT_IS_DIGEST = 2,
};

typedef struct {
    const provider *provider;
    key *key;
    instance instance;
    unsigned flags;
    context_string context;
} signing;

static void *new_signing(void *owner, const char *properties)
{
    signing *self = provider_alloc(owner, sizeof *self);

    (void)properties;
    if (self != NULL)
        self->provider = owner;
    return self;
}

static void free_signing(void *context)
{
    signing *self = context;

    key_free(self->key);
    OPENSSL_free(self);
}

static void *duplicate(void *context)
{
    const signing *self = context;
    signing *copy = provider_alloc(self->provider, sizeof *copy);

    if (copy != NULL) {
        *copy = *self;
        copy->key = NULL;
        key_hold(&copy->key, self->key);
    }
    return copy;
}

static bool set_instance(signing *self, const OSSL_PARAM *param)
{
    byte_view name;

    if (self->flags & FIXED_INSTANCE)
        return FAIL(self->provider, BAD_PARAMETER, "the instance is fixed as %s",
                    instance_names[self->instance]);
    if (!provider_read_text(self->provider, param, &name))
        return false;
    for (instance candidate = PURE; candidate < INSTANCES; candidate++) {
        if (text_is(name, instance_names[candidate])) {
            self->instance = candidate;
            return true;
        }
    }
    return FAIL(self->provider, BAD_PARAMETER,
                "the instance must be Ed25519, Ed25519ctx or Ed25519ph");
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    const OSSL_PARAM *name = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_INSTANCE);
    const OSSL_PARAM *string = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);

    signing *self = context;

    if (self == NULL)
        return 0;
    /* Later hosts ignore it. */
    if (self->provider->host.version < HOST_VERSION(3, 2) &&
        OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_DIGEST) != NULL)
        return FAIL(self->provider, DIGEST_NOT_ALLOWED, "Ed25519 takes no digest");
    return (name == NULL || set_instance(self, name)) &&
           (string == NULL || read_context_string(self->provider, string, &self->context));
}

static int get_params(void *context, OSSL_PARAM params[])
{
    static const uint8_t identifier[] = {0x30, 0x05, 0x06, 0x03, 0x2b, 0x65, 0x70}; /* RFC 8410 */
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);

    return context != NULL &&
           (param == NULL || OSSL_PARAM_set_octet_string(param, identifier, sizeof identifier));
}

static int start(signing *self, key *given, instance chosen, unsigned flags,
                 const OSSL_PARAM params[])
{
    if (given == NULL || given->type != &ed25519_key)
        return FAIL(self->provider, MISSING_KEY, "%s needs an Ed25519 key", instance_names[chosen]);
    key_hold(&self->key, given);
    self->instance = chosen;
    self->flags = flags;
    self->context.size = 0;
    return set_params(self, params);
}

static int digest_init(void *context, const char *digest, void *given, const OSSL_PARAM params[])
{
    signing *self = context;

    if (!refuse_digest(self->provider, "Ed25519", digest))
        return 0;
    /* Without a key, this starts the same operation again. */
    if (given == NULL && self->key != NULL)
        return set_params(self, params);
    return start(self, given, PURE, 0, params);
}

static int pure_message_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, PURE, FIXED_INSTANCE, params);
}

static int context_message_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, WITH_CONTEXT, FIXED_INSTANCE, params);
}

static int prehashed_message_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, PREHASHED, FIXED_INSTANCE, params);
}

/* EVP_PKEY_sign_init takes a digest, so the caller must go on to choose Ed25519ph. */
static int unnamed_digest_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, PURE, INPUT_IS_DIGEST, params);
}

static int prehashed_digest_init(void *context, void *given, const OSSL_PARAM params[])
{
    return start(context, given, PREHASHED, FIXED_INSTANCE | INPUT_IS_DIGEST, params);
}

/* The arguments of a kernel call. */
typedef struct {
    brisk_level level;
    const brisk_ed25519_domain *domain;
    byte_view message;
    brisk_ed25519_domain domain_storage;
    uint8_t digest[BRISK_SHA512_BYTES];
} request;

static bool prepare(const signing *self, operation_id operation, byte_view input, request *out)
{
    bool is_digest = self->flags & INPUT_IS_DIGEST;

    if (self->instance == PURE && self->context.size > 0)
        return FAIL(self->provider, BAD_PARAMETER, "a context needs Ed25519ctx or Ed25519ph");
    if (self->instance == WITH_CONTEXT && self->context.size == 0)
        return FAIL(self->provider, BAD_PARAMETER, "Ed25519ctx needs a context");
    if (is_digest && self->instance != PREHASHED)
        return FAIL(self->provider, BAD_PARAMETER, "only Ed25519ph signs a digest");
    if ((is_digest &&
         !provider_check_length(self->provider, "digest", input.size, BRISK_SHA512_BYTES)) ||
        !provider_begin(self->provider, ALGORITHM_ED25519, operation, &out->level))
        return false;

    out->domain_storage = (brisk_ed25519_domain){self->instance == PREHASHED, self->context.size,
                                                 self->context.bytes};
    out->domain = self->instance == PURE ? NULL : &out->domain_storage;
    out->message = input;
    if (self->instance == PREHASHED && !is_digest) {
        brisk_sha512(out->level, out->digest, input.data, input.size);
        out->message = (byte_view){out->digest, sizeof out->digest};
    }
    return true;
}

static int sign(void *context, unsigned char *signature, size_t *size, size_t room,
                const unsigned char *input, size_t input_size)
{
    const signing *self = context;
    request call;

    if (signature != NULL) {
        if (!provider_check_room(self->provider, "signature", room,
                                 BRISK_ED25519_SIGNATURE_BYTES) ||
            !key_require_private(self->key) || !ed25519_key.is_pair(self->key) ||
            !prepare(self, OPERATION_SIGN, (byte_view){input, input_size}, &call))
            return 0;
        brisk_ed25519_sign(call.level, signature,
                           &((const ed25519_secret *)self->key->secret)->signer, call.domain,
                           call.message.data, call.message.size);
    }
    *size = BRISK_ED25519_SIGNATURE_BYTES;
    return 1;
}

/* Like the host, this queues no error for a well-formed signature that is merely wrong. */
static int verify(void *context, const unsigned char *signature, size_t size,
                  const unsigned char *input, size_t input_size)
{
    const signing *self = context;
    request call;

    return provider_check_length(self->provider, "signature", size,
                                 BRISK_ED25519_SIGNATURE_BYTES) &&
           key_require_public(self->key) &&
           prepare(self, OPERATION_VERIFY, (byte_view){input, input_size}, &call) &&
           brisk_ed25519_verify(call.level, signature, self->key->public_key, call.domain,
                                call.message.data, call.message.size);
}

static const OSSL_PARAM instance_and_context[] = {
    OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_INSTANCE, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM *settable(void *context ossl_unused, void *owner ossl_unused)
{
    return instance_and_context;
}

static const OSSL_PARAM *settable_once_named(void *context ossl_unused, void *owner ossl_unused)
{
    return instance_and_context + 1;
}

static const char **key_types(void)
{
    static const char *names[] = {"ED25519", NULL};
    return names;
}

#define CONTEXT_CALLBACKS(settable_params)                                        \
    CALLBACK(SIGNATURE_NEWCTX, signature_newctx, new_signing),                    \
        CALLBACK(SIGNATURE_FREECTX, signature_freectx, free_signing),             \
        CALLBACK(SIGNATURE_DUPCTX, signature_dupctx, duplicate),                  \
        CALLBACK(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params), \
        CALLBACK(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params,    \
                 signature_gettable),                                             \
        CALLBACK(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params), \
        CALLBACK(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable_params)

#define DIGEST_CALLBACKS                                                                   \
    CALLBACK(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, digest_init),         \
        CALLBACK(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign),                      \
        CALLBACK(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, digest_init), \
        CALLBACK(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify)

#define MESSAGE_CALLBACKS(init)                                                       \
    CALLBACK(SIGNATURE_QUERY_KEY_TYPES, signature_query_key_types, key_types),        \
        CALLBACK(SIGNATURE_SIGN_MESSAGE_INIT, signature_sign_message_init, init),     \
        CALLBACK(SIGNATURE_SIGN, signature_sign, sign),                               \
        CALLBACK(SIGNATURE_VERIFY_MESSAGE_INIT, signature_verify_message_init, init), \
        CALLBACK(SIGNATURE_VERIFY, signature_verify, verify)

const OSSL_DISPATCH ed25519_digest_signature[] = {
    CONTEXT_CALLBACKS(settable),
    DIGEST_CALLBACKS,
    END_OF_CALLBACKS,
};

const OSSL_DISPATCH ed25519_signature[] = {
    CONTEXT_CALLBACKS(settable),
    DIGEST_CALLBACKS,
    MESSAGE_CALLBACKS(pure_message_init),
    CALLBACK(SIGNATURE_SIGN_INIT, signature_sign_init, unnamed_digest_init),
    CALLBACK(SIGNATURE_VERIFY_INIT, signature_verify_init, unnamed_digest_init),
    END_OF_CALLBACKS,
};

const OSSL_DISPATCH ed25519ph_signature[] = {
    CONTEXT_CALLBACKS(settable_once_named),
    MESSAGE_CALLBACKS(prehashed_message_init),
    CALLBACK(SIGNATURE_SIGN_INIT, signature_sign_init, prehashed_digest_init),
    CALLBACK(SIGNATURE_VERIFY_INIT, signature_verify_init, prehashed_digest_init),
    END_OF_CALLBACKS,
};

const OSSL_DISPATCH ed25519ctx_signature[] = {
    CONTEXT_CALLBACKS(settable_once_named),
    MESSAGE_CALLBACKS(context_message_init),
    CALLBACK(SIGNATURE_SIGN_INIT, signature_sign_init, context_message_init),
    CALLBACK(SIGNATURE_VERIFY_INIT, signature_verify_init, context_message_init),
    END_OF_CALLBACKS,
};
