/* TLS13-KDF, as EVP_KDF-TLS13_KDF(7) describes it.
 *
 * brisk answers the requests that a TLS stack makes. At the first request of any other kind, good
 * or bad, a context hands its state to the host's implementation and forwards every call from then
 * on. So each release's own verdicts and errors hold without being imitated. */
#include "provider/tls13_kdf.h"

#include <string.h>

#include <openssl/kdf.h>

#include "provider/key_schedule.h"

enum { KEY, SALT, PREFIX, LABEL, DATA, MODE, DIGEST, OWN_PARAMS };
enum { STRINGS = MODE }; /* those before it */

static const OSSL_PARAM settable_params[] = {
    [KEY] = OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, NULL, 0),
    [SALT] = OSSL_PARAM_octet_string(OSSL_KDF_PARAM_SALT, NULL, 0),
    [PREFIX] = OSSL_PARAM_octet_string(OSSL_KDF_PARAM_PREFIX, NULL, 0),
    [LABEL] = OSSL_PARAM_octet_string(OSSL_KDF_PARAM_LABEL, NULL, 0),
    [DATA] = OSSL_PARAM_octet_string(OSSL_KDF_PARAM_DATA, NULL, 0),
    [MODE] = OSSL_PARAM_int(OSSL_KDF_PARAM_MODE, NULL),
    [DIGEST] = OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, NULL, 0),
    OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_MODE, NULL, 0),
    OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_PROPERTIES, NULL, 0),
    OSSL_PARAM_END,
};

typedef struct {
    const provider *provider;
    EVP_KDF_CTX *delegate; /* once this is set, nothing below it counts */
    const direct_digest *digest;
    int mode; /* 0 until it is set, which comes before anything else */
    struct {
        size_t size; /* 0 until it is set */
        uint8_t bytes[MAX_SCHEDULE_INPUT];
    } strings[STRINGS];
} derivation;

static void *new_derivation(void *owner)
{
    derivation *self = provider_alloc(owner, sizeof *self);

    if (self != NULL)
        self->provider = owner;
    return self;
}

static void reset(void *context)
{
    derivation *self = context;
    const provider *owner = self->provider;

    EVP_KDF_CTX_free(self->delegate);
    explicit_bzero(self, sizeof *self);
    self->provider = owner;
}

static void free_derivation(void *context)
{
    if (context != NULL)
        reset(context);
    OPENSSL_free(context);
}

static void *duplicate(void *context)
{
    const derivation *self = context;
    derivation *copy = new_derivation((void *)self->provider);

    if (copy == NULL)
        return NULL;
    *copy = *self;
    if (self->delegate == NULL)
        return copy;
    copy->delegate = EVP_KDF_CTX_dup(self->delegate);
    if (copy->delegate != NULL)
        return copy;
    free_derivation(copy);
    return NULL;
}

static bool replay(derivation *self, EVP_KDF_CTX *onto)
{
    OSSL_PARAM params[OWN_PARAMS + 1], *next = params;

    for (size_t i = 0; i < STRINGS; i++)
        if (self->strings[i].size > 0)
            *next++ = OSSL_PARAM_construct_octet_string(
                settable_params[i].key, self->strings[i].bytes, self->strings[i].size);
    *next++ = OSSL_PARAM_construct_int(OSSL_KDF_PARAM_MODE, &self->mode);
    if (self->digest != NULL)
        *next++ = OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST,
                                                   (char *)self->digest->names[0], 0);
    *next = OSSL_PARAM_construct_end();
    return self->mode == 0 || EVP_KDF_CTX_set_params(onto, params) > 0;
}

static bool hand_over(derivation *self)
{
    if (self->delegate != NULL)
        return true;

    EVP_KDF *theirs =
        EVP_KDF_fetch(self->provider->host.library, OSSL_KDF_NAME_TLS1_3_KDF, NOT_BRISK);
    EVP_KDF_CTX *delegate = EVP_KDF_CTX_new(theirs);

    EVP_KDF_free(theirs);
    if (delegate == NULL || !replay(self, delegate)) {
        EVP_KDF_CTX_free(delegate);
        return FAIL(self->provider, HOST_FAILED, "this request needs the host's TLS13-KDF");
    }
    reset(self);
    self->delegate = delegate;
    return true;
}

/* Which of our parameters this is, or OWN_PARAMS if it is another or has an unusual form. */
static size_t classify(const OSSL_PARAM *param)
{
    size_t i = 0;

    while (i < OWN_PARAMS && (param->key[0] != settable_params[i].key[0] ||
                              strcmp(param->key, settable_params[i].key) != 0))
        i++;
    bool is_usual = i < OWN_PARAMS && param->data_type == settable_params[i].data_type &&
                    param->data != NULL && param->data_size > 0 &&
                    param->data_size <= MAX_SCHEDULE_INPUT;
    return is_usual ? i : OWN_PARAMS;
}

/* Takes all of the parameters, or none if the host must judge them. */
static bool take_params(derivation *self, const OSSL_PARAM params[])
{
    const OSSL_PARAM *given[OWN_PARAMS] = {0};
    const direct_digest *digest = self->digest;
    int mode = self->mode;

    if (self->delegate != NULL)
        return false;
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++) {
        size_t i = classify(param);

        if (i == OWN_PARAMS || given[i] != NULL)
            return false;
        given[i] = param;
    }
    /* Releases differ on whether `data` outlasts a call that does not name it. */
    if (params != NULL && given[DATA] == NULL && self->strings[DATA].size > 0)
        return false;
    if (given[MODE] != NULL) {
        if (given[MODE]->data_size != sizeof mode)
            return false;
        memcpy(&mode, given[MODE]->data, sizeof mode);
    }
    if (mode != EVP_KDF_HKDF_MODE_EXTRACT_ONLY && mode != EVP_KDF_HKDF_MODE_EXPAND_ONLY)
        return false;
    if (given[DIGEST] != NULL) {
        /* The host reads the name up to its terminator, whatever the size says. */
        digest = direct_digest_named((byte_view){given[DIGEST]->data, strlen(given[DIGEST]->data)});
        if (digest == NULL)
            return false;
    }
    self->mode = mode;
    self->digest = digest;
    for (size_t i = 0; i < STRINGS; i++) {
        if (given[i] != NULL) {
            self->strings[i].size = given[i]->data_size;
            memcpy(self->strings[i].bytes, given[i]->data, given[i]->data_size);
        }
    }
    return true;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    derivation *self = context;

    return take_params(self, params) ||
           (hand_over(self) && EVP_KDF_CTX_set_params(self->delegate, params) > 0);
}

static byte_view string_of(const derivation *self, size_t i)
{
    return (byte_view){self->strings[i].bytes, self->strings[i].size};
}

/* False, with nothing written, if the host must judge the request. */
static bool derive_directly(const derivation *self, uint8_t *out, size_t size)
{
    const schedule_inputs in = {self->digest,           string_of(self, KEY),
                                string_of(self, SALT),  string_of(self, PREFIX),
                                string_of(self, LABEL), string_of(self, DATA)};
    operation_id operation;

    if (in.digest == NULL || out == NULL || size == 0 || in.prefix.size == 0 || in.label.size == 0)
        return false;
    if (self->mode == EVP_KDF_HKDF_MODE_EXPAND_ONLY && in.key.size > 0 &&
        size <= MAX_EXPANDED_BLOCKS * in.digest->size) {
        schedule_expand(out, size, &in);
        operation = OPERATION_EXPAND;
    } else if (self->mode == EVP_KDF_HKDF_MODE_EXTRACT_ONLY && size == in.digest->size &&
               (in.salt.size == 0 || in.salt.size == size)) {
        schedule_extract(out, &in);
        operation = OPERATION_EXTRACT;
    } else {
        return false;
    }
    runtime_count_plain(self->provider->runtime, ALGORITHM_TLS13_KDF, operation);
    return true;
}

static int derive(void *context, unsigned char *out, size_t size, const OSSL_PARAM params[])
{
    derivation *self = context;

    if (take_params(self, params)) {
        if (derive_directly(self, out, size))
            return 1;
        params = NULL;
    }
    return hand_over(self) && EVP_KDF_derive(self->delegate, out, size, params) > 0;
}

static int get_params(void *context, OSSL_PARAM params[])
{
    derivation *self = context;

    return hand_over(self) ? EVP_KDF_CTX_get_params(self->delegate, params) : 0;
}

static const OSSL_PARAM *settable(void *context ossl_unused, void *owner ossl_unused)
{
    return settable_params;
}

static const OSSL_PARAM *gettable(void *context ossl_unused, void *owner ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_size_t(OSSL_KDF_PARAM_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_DIGEST, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_KDF_PARAM_MODE, NULL, 0),
        OSSL_PARAM_int(OSSL_KDF_PARAM_MODE, NULL),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_SALT, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_INFO, NULL, 0),
        OSSL_PARAM_END,
    };
    return params;
}

const OSSL_DISPATCH tls13_kdf[] = {
    CALLBACK(KDF_NEWCTX, kdf_newctx, new_derivation),
    CALLBACK(KDF_FREECTX, kdf_freectx, free_derivation),
    CALLBACK(KDF_DUPCTX, kdf_dupctx, duplicate),
    CALLBACK(KDF_RESET, kdf_reset, reset),
    CALLBACK(KDF_DERIVE, kdf_derive, derive),
    CALLBACK(KDF_SET_CTX_PARAMS, kdf_set_ctx_params, set_params),
    CALLBACK(KDF_SETTABLE_CTX_PARAMS, kdf_settable_ctx_params, settable),
    CALLBACK(KDF_GET_CTX_PARAMS, kdf_get_ctx_params, get_params),
    CALLBACK(KDF_GETTABLE_CTX_PARAMS, kdf_gettable_ctx_params, gettable),
    END_OF_CALLBACKS,
};
