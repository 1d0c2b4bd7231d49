#include "provider/mldsa/signature.h"

#include <string.h>

#include <openssl/crypto.h>

#include "provider/keys/expansion.h"
#include "provider/operation/signing.h"

enum { MAX_SIGNATURE_BYTES = BRISK_MLDSA_SIGNATURE_BYTES(8) };

typedef struct {
    operation base;
    short_string context;
    int is_deterministic, is_raw, is_mu;
    bool has_test_entropy;
    uint8_t test_entropy[BRISK_MLDSA_RANDOM_BYTES];

    /* A message that comes in pieces. The first starts it, so parameters may follow the init. */
    brisk_keccak_state hash;
    size_t mu_size;
    uint8_t mu[BRISK_MLDSA_MU_BYTES];

    size_t kept_size;
    uint8_t kept[MAX_SIGNATURE_BYTES]; /* a signature for the message interface to verify */
} signing;

enum { CONTEXT, ENCODING, MU, DETERMINISTIC, TEST_ENTROPY, SIGNATURE };

static const usual_param usual[] = {
    [CONTEXT] = USUAL_SHORT_STRING(OSSL_SIGNATURE_PARAM_CONTEXT_STRING),
    [ENCODING] = USUAL_NUMBER(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, 0, 1),
    [MU] = USUAL_NUMBER(OSSL_SIGNATURE_PARAM_MU, 0, 1),
    [DETERMINISTIC] = USUAL_NUMBER(OSSL_SIGNATURE_PARAM_DETERMINISTIC, 0, 1),
    [TEST_ENTROPY] = USUAL_BYTES(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, BRISK_MLDSA_RANDOM_BYTES,
                                 BRISK_MLDSA_RANDOM_BYTES),
    [SIGNATURE] = USUAL_BYTES(OSSL_SIGNATURE_PARAM_SIGNATURE, 0, MAX_SIGNATURE_BYTES),
    USUAL_IGNORED(PARAM_TLS_VERSION),
    {0},
};

static bool start(operation *base, const request *call)
{
    if (!takes_no_digest(base, call) || !key_require_public(operation_reporter(base), base->key))
        return false;
    ((signing *)base)->is_mu = 0;
    return true;
}

static void set_flag(int *flag, const OSSL_PARAM *param, size_t meaning_yes)
{
    if (param != NULL)
        *flag = number_of(param) == meaning_yes;
}

static bool set(operation *base, const OSSL_PARAM *const given[])
{
    signing *self = (signing *)base;

    for (size_t i = CONTEXT; i <= MU; i++)
        if (base->is_midway && given[i] != NULL)
            return FAIL(base->provider, BAD_PARAMETER, "%s must be set before the message",
                        usual[i].name);
    set_short_string(&self->context, given[CONTEXT]);
    set_flag(&self->is_raw, given[ENCODING], 0);
    set_flag(&self->is_mu, given[MU], 1);
    set_flag(&self->is_deterministic, given[DETERMINISTIC], 1);
    if (given[TEST_ENTROPY] != NULL) {
        memcpy(self->test_entropy, given[TEST_ENTROPY]->data, sizeof self->test_entropy);
        self->has_test_entropy = true;
    }
    if (given[SIGNATURE] != NULL) {
        self->kept_size = given[SIGNATURE]->data_size;
        memcpy(self->kept, given[SIGNATURE]->data, self->kept_size);
    }
    return true;
}

static bool get(const operation *self, OSSL_PARAM *question)
{
    const key_file_format *file = self->key->type->file;
    uint8_t identifier[2 + sizeof file->oid_der] = {0x30, sizeof file->oid_der};

    memcpy(identifier + 2, file->oid_der, sizeof file->oid_der);
    return answer_identifier(self, question, (byte_view){identifier, sizeof identifier});
}

static OSSL_PARAM *describe(operation *base, OSSL_PARAM *out)
{
    static const int zero = 0;
    signing *self = (signing *)base;

    *out++ = OSSL_PARAM_construct_octet_string(usual[CONTEXT].name, self->context.bytes,
                                               self->context.size);
    *out++ = OSSL_PARAM_construct_int(usual[MU].name, &self->is_mu);
    *out++ = OSSL_PARAM_construct_int(usual[DETERMINISTIC].name, &self->is_deterministic);
    if (self->is_raw)
        *out++ = OSSL_PARAM_construct_int(usual[ENCODING].name, (int *)&zero);
    if (self->has_test_entropy)
        *out++ = OSSL_PARAM_construct_octet_string(usual[TEST_ENTROPY].name, self->test_entropy,
                                                   sizeof self->test_entropy);
    if (self->kept_size > 0)
        *out++ =
            OSSL_PARAM_construct_octet_string(usual[SIGNATURE].name, self->kept, self->kept_size);
    return out;
}

static bool is_whole_message(const request *call)
{
    return call->shape == TRANSFORM || call->shape == VERIFY;
}

static plan prepare(operation *base, request *call)
{
    signing *self = (signing *)base;
    const provider *reporter = operation_reporter(base);
    const size_t mu_size = is_whole_message(call) ? call->in.size
                           : base->is_midway      ? self->mu_size
                                                  : 0;

    if (reporter == NULL && !is_whole_message(call) && (call->shape != UPDATE || self->is_mu))
        return UNUSUAL;
    if (call->shape == UPDATE)
        return TO_RUN;
    if (call->shape == FINISH_KEPT)
        call->signature = (byte_view){self->kept, self->kept_size};

    plan chosen = call->shape == TRANSFORM || call->shape == FINISH ? plan_signing(base, call)
                  : check_length(reporter, "signature", call->signature.size,
                                 (size_t)base->key->type->max_output_size)
                      ? TO_RUN
                      : UNUSUAL;
    return chosen != TO_RUN || !self->is_mu ||
                   check_length(reporter, "value of mu", mu_size, sizeof self->mu)
               ? chosen
               : UNUSUAL;
}

/* With no verifier, it hashes the public key for itself. */
static void start_message(signing *self, brisk_level level, const brisk_mldsa_verifier *verifier)
{
    const key *own = self->base.key;
    const short_string *context = &self->context;
    uint8_t tr[BRISK_MLDSA_TR_BYTES];

    self->mu_size = 0;
    if (verifier == NULL)
        brisk_mldsa_small_hash_key(level, own->type->scheme, tr, own->public_key);
    if (verifier == NULL && self->is_raw)
        brisk_mldsa_small_start_raw(level, &self->hash, tr);
    else if (verifier == NULL)
        brisk_mldsa_small_start_message(level, &self->hash, tr, context->bytes, context->size);
    else if (self->is_raw)
        brisk_mldsa_start_raw(level, &self->hash, verifier);
    else
        brisk_mldsa_start_message(level, &self->hash, verifier, context->bytes, context->size);
}

static void absorb(signing *self, byte_view piece)
{
    if (!self->is_mu) {
        brisk_keccak_absorb(&self->hash, piece.data, piece.size);
        return;
    }
    if (piece.size > 0 && self->mu_size <= sizeof self->mu &&
        piece.size <= sizeof self->mu - self->mu_size)
        memcpy(self->mu + self->mu_size, piece.data, piece.size);
    self->mu_size += piece.size; /* checked at the end */
}

static bool sign(signing *self, brisk_level level, const brisk_mldsa_verifier *verifier,
                 const request *call)
{
    const key *own = self->base.key;
    uint8_t random[BRISK_MLDSA_RANDOM_BYTES] = {0};
    void *workspace = OPENSSL_malloc(BRISK_MLDSA_WORKSPACE_BYTES);
    const uint8_t *plain = key_open(own);

    if (self->has_test_entropy)
        memcpy(random, self->test_entropy, sizeof random);
    bool ok =
        plain != NULL &&
        (workspace != NULL || FAIL(own->provider, OUT_OF_MEMORY, "%s signing", own->type->name)) &&
        (self->has_test_entropy || self->is_deterministic ||
         provider_random(own->provider, random, sizeof random, 0)) &&
        (brisk_mldsa_sign(level, own->type->scheme, call->out, verifier,
                          (const brisk_mldsa_signer *)(plain + mldsa_signer_offset(own)), self->mu,
                          random, workspace) ||
         FAIL(own->provider, INVALID_KEY, "every attempt to sign was rejected"));

    explicit_bzero(random, sizeof random);
    key_close(own, plain);
    OPENSSL_free(workspace); /* the kernel wipes it */
    if (ok)
        *call->out_size = (size_t)own->type->max_output_size;
    return ok;
}

static int update(signing *self, byte_view piece)
{
    brisk_level level;

    if (!self->base.is_midway) {
        if (!provider_level(self->base.provider, self->base.key->type->algorithm, &level))
            return 0;
        start_message(self, level, NULL);
        self->base.is_midway = true;
    }
    absorb(self, piece);
    return 1;
}

/* Like the host, this queues no error for a signature of the right length that is wrong. */
static int run(operation *base, const request *call)
{
    signing *self = (signing *)base;
    const key_type *type = base->key->type;
    const bool is_signing = call->shape == TRANSFORM || call->shape == FINISH;
    brisk_level level;
    expansion verifier;

    if (call->shape == UPDATE)
        return update(self, call->in);
    if (!provider_begin(base->provider, type->algorithm,
                        is_signing ? OPERATION_SIGN : OPERATION_VERIFY, &level) ||
        !expansion_take(base->key, level, &verifier))
        return 0;
    if (is_whole_message(call) || !base->is_midway)
        start_message(self, level, verifier.bytes);
    absorb(self, call->in);
    if (!self->is_mu)
        brisk_keccak_squeeze(&self->hash, self->mu, sizeof self->mu);
    base->is_midway = false;

    bool verdict = is_signing ? sign(self, level, verifier.bytes, call)
                              : brisk_mldsa_verify(level, type->scheme, call->signature.data,
                                                   verifier.bytes, self->mu);
    expansion_return(&verifier);
    return verdict;
}

const operation_methods mldsa_methods = {
    .size = sizeof(signing),
    .params = usual,
    .settable =
        (const OSSL_PARAM[]){
            OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
            OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
            OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
            OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
            OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
            OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0),
            OSSL_PARAM_END,
        },
    .gettable = identifier_params,
    .start = start,
    .set = set,
    .get = get,
    .describe = describe,
    .prepare = prepare,
    .run = run,
};
