/* Any sequence of calls, with any parameters, on each key manager and operation. Up to the first
 * call that the default provider refuses, brisk must accept each too, and give the same bytes. It
 * then goes on alone, for the sanitizers. The input is a byte for the key's type, then fields: a
 * parameter after "p", or else a step's number and its operand. */
#include "tests/fuzz/calls.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 16, MAX_KDF_BYTES = 16 * 1024 };

/* brisk answers more than the host does: a hybrid's halves, and what later hosts know. */
bool note_answers(const script *self)
{
    return !is_excused(self, !params_note(self->params, !self->is_random));
}

bool note_output(const script *self, const char *label, bytes value)
{
    if (!self->is_random)
        note(label, value.data, value.size);
    return true;
}

static int selection_from(bytes operand)
{
    static const int selections[] = {EVP_PKEY_KEYPAIR, EVP_PKEY_PUBLIC_KEY, EVP_PKEY_KEY_PARAMETERS,
                                     OSSL_KEYMGMT_SELECT_PRIVATE_KEY};
    return selections[take_byte(&operand) % COUNT(selections)];
}

static EVP_PKEY_CTX *context_by_name(const script *self)
{
    return EVP_PKEY_CTX_new_from_name(libraries[self->side], self->kind->name, NULL);
}

static EVP_PKEY_CTX *context_for_key(const script *self)
{
    return EVP_PKEY_CTX_new_from_pkey(libraries[self->side], self->key, NULL);
}

static bool replace_key(script *self, EVP_PKEY *made)
{
    if (made == NULL)
        return false;
    EVP_PKEY_free(self->key);
    self->key = held_by(self->side, made);
    return true;
}

/* brisk completes or refuses an SM2 key, and will not sign with an Ed25519 one, that the host takes
 * as it comes. */
static bool is_unsound(const script *self)
{
    if (self->side == SUBJECT || (self->kind->family != SM2 && self->kind->family != EDDSA))
        return false;

    EVP_PKEY_CTX *context = context_for_key(self);
    bool has_private = OSSL_PARAM_locate(self->params, "priv") != NULL;
    bool has_public = OSSL_PARAM_locate(self->params, "pub") != NULL;
    bool is_sound = has_private ? EVP_PKEY_check(context) > 0
                                : !has_public || EVP_PKEY_public_check(context) > 0;

    EVP_PKEY_CTX_free(context);
    return !is_sound;
}

/* Beside a hybrid's private key, the host ignores a public key, which brisk checks. */
static bool has_ignored_public(const script *self)
{
    const OSSL_PARAM *given = OSSL_PARAM_locate(self->params, "pub");
    uint8_t held[2048];
    size_t size = 0;

    return self->side == REFERENCE && self->kind->family == HYBRID && given != NULL &&
           given->data_type == OSSL_PARAM_OCTET_STRING &&
           EVP_PKEY_get_octet_string_param(self->key, "encoded-pub-key", held, sizeof held,
                                           &size) &&
           (size != given->data_size || memcmp(held, given->data, size) != 0);
}

static bool import(script *self, bytes operand)
{
    EVP_PKEY_CTX *context = context_by_name(self);
    EVP_PKEY *made = NULL;

    if (self->params != NULL && EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &made, selection_from(operand), self->params);
    EVP_PKEY_CTX_free(context);
    return replace_key(self, made) &&
           !is_excused(self, is_unsound(self) || has_ignored_public(self));
}

static bool make_key(script *self, EVP_PKEY_CTX *context, int (*init)(EVP_PKEY_CTX *))
{
    EVP_PKEY *made = NULL;

    if (context != NULL && init(context) > 0 &&
        (self->params == NULL || EVP_PKEY_CTX_set_params(context, self->params) > 0))
        EVP_PKEY_generate(context, &made);
    EVP_PKEY_CTX_free(context);
    return replace_key(self, made);
}

static const OSSL_PARAM *seed_of(const script *self)
{
    bool takes_seed = self->kind->family == MLKEM || self->kind->family == MLDSA;

    return takes_seed ? OSSL_PARAM_locate(self->params, "seed") : NULL;
}

/* From an empty ML-DSA seed the host makes a random key. */
static bool excuses_empty_seed(const script *self)
{
    const OSSL_PARAM *seed = seed_of(self);

    return is_excused(self, seed != NULL && seed->data_size == 0);
}

static bool generate(script *self, bytes operand ossl_unused)
{
    self->is_random |= seed_of(self) == NULL;
    return !excuses_empty_seed(self) && make_key(self, context_by_name(self), EVP_PKEY_keygen_init);
}

static bool make_blank(script *self, bytes operand ossl_unused)
{
    /* The host makes a whole ML-DSA key. */
    return !is_excused(self, self->kind->family == MLDSA) &&
           make_key(self, context_by_name(self), EVP_PKEY_paramgen_init);
}

static bool follow_template(script *self, bytes operand ossl_unused)
{
    self->is_random = true;
    return !excuses_empty_seed(self) && make_key(self, context_for_key(self), EVP_PKEY_keygen_init);
}

static bool swap_keys(script *self, bytes operand ossl_unused)
{
    EVP_PKEY *peer = self->key;

    self->key = self->peer;
    self->peer = peer;
    return true;
}

static bool set_key(script *self, bytes operand ossl_unused)
{
    return self->params != NULL && EVP_PKEY_set_params(self->key, self->params) > 0;
}

static bool get_key(script *self, bytes operand ossl_unused)
{
    const OSSL_PARAM *point = OSSL_PARAM_locate(self->params, "encoded-pub-key");
    bool is_pointer = point != NULL && (point->data_type == OSSL_PARAM_OCTET_PTR ||
                                        point->data_type == OSSL_PARAM_UTF8_PTR);

    /* The host's SM2 writes the whole point over the pointer. */
    return self->params != NULL && !is_excused(self, self->kind->family == SM2 && is_pointer) &&
           EVP_PKEY_get_params(self->key, self->params) > 0 && note_answers(self);
}

static bool copy_key(script *self, bytes operand ossl_unused)
{
    return replace_key(self, EVP_PKEY_dup(self->key));
}

static bool check_key(script *self, bytes operand)
{
    static int (*const checks[])(EVP_PKEY_CTX *) = {EVP_PKEY_check, EVP_PKEY_public_check,
                                                    EVP_PKEY_private_check, EVP_PKEY_param_check};
    EVP_PKEY_CTX *context = context_for_key(self);
    bool is_sound = checks[take_byte(&operand) % COUNT(checks)](context) > 0;

    EVP_PKEY_CTX_free(context);
    if (self->kind->family != HYBRID) /* the host passes any */
        note_verdict("sound", is_sound);
    return true;
}

static bool compare_keys(script *self, bytes operand ossl_unused)
{
    note_verdict("equal", self->peer != NULL && EVP_PKEY_eq(self->key, self->peer) == 1);
    return true;
}

static bool export_key(script *self, bytes operand)
{
    static const char *const parts[] = {"pub", "priv", "seed", "group"};
    OSSL_PARAM *exported = NULL;
    bool ok = EVP_PKEY_todata(self->key, selection_from(operand), &exported) > 0;

    for (size_t i = 0; ok && i < COUNT(parts); i++) {
        const OSSL_PARAM *part = OSSL_PARAM_locate(exported, parts[i]);

        if (part != NULL)
            note_output(self, parts[i], (bytes){part->data, part->data_size});
    }
    OSSL_PARAM_free(exported);
    return ok;
}

static bool encode_key(script *self, bytes operand)
{
    static const char *const formats[] = {"DER", "PEM", "TEXT"};
    const char *format = formats[take_byte(&operand) % COUNT(formats)];
    int selection = selection_from(operand);
    bytes encoded = encoding_of(self->key, selection, format, NULL, self->params);

    /* Asked for the parameters of a type that has none, the host prints the public key. */
    return encoded.data != NULL &&
           !is_excused(self, selection == EVP_PKEY_KEY_PARAMETERS && self->kind->family != SM2) &&
           note_output(self, "encoding", encoded);
}

/* A refused parameter can leave the host's context, to which brisk hands over, unsafe to use. */
static bool survives(const script *self, int result)
{
    if (result <= 0)
        EVP_KDF_CTX_reset(self->kdf);
    return result > 0;
}

static bool set_kdf(script *self, bytes operand ossl_unused)
{
    return survives(self, EVP_KDF_CTX_set_params(self->kdf, self->params));
}

static bool get_kdf(script *self, bytes operand ossl_unused)
{
    return self->params != NULL && EVP_KDF_CTX_get_params(self->kdf, self->params) > 0 &&
           note_answers(self);
}

static bool copy_kdf(script *self, bytes operand ossl_unused)
{
    EVP_KDF_CTX *copy = EVP_KDF_CTX_dup(self->kdf);

    if (copy == NULL)
        return false;
    EVP_KDF_CTX_free(self->kdf);
    self->kdf = copy;
    return true;
}

static bool reset_kdf(script *self, bytes operand ossl_unused)
{
    EVP_KDF_CTX_reset(self->kdf);
    return true;
}

static bool derive_kdf(script *self, bytes operand)
{
    size_t size = take_size(&operand) % MAX_KDF_BYTES;
    uint8_t *out = scratch(size);

    return survives(self, EVP_KDF_derive(self->kdf, out, size, self->params)) &&
           note_output(self, "derived", (bytes){out, size});
}

typedef enum { NOTHING, A_KEY, AN_OPERATION } need;

static const struct {
    const char *name;
    step *take;
    need needs;
} steps[] = {
    {"import", import, NOTHING},
    {"generate", generate, NOTHING},
    {"blank", make_blank, NOTHING},
    {"template", follow_template, A_KEY},
    {"swap", swap_keys, NOTHING},
    {"set key", set_key, A_KEY},
    {"get key", get_key, A_KEY},
    {"copy key", copy_key, A_KEY},
    {"check", check_key, A_KEY},
    {"compare", compare_keys, A_KEY},
    {"export", export_key, A_KEY},
    {"encode", encode_key, A_KEY},
    {"start", start_operation, A_KEY},
    {"set", set_operation, AN_OPERATION},
    {"get", get_operation, AN_OPERATION},
    {"copy", copy_operation, AN_OPERATION},
    {"update", update_operation, AN_OPERATION},
    {"finish", finish_operation, AN_OPERATION},
    {"run", run_operation, AN_OPERATION},
    {"kdf set", set_kdf, NOTHING},
    {"kdf get", get_kdf, NOTHING},
    {"kdf copy", copy_kdf, NOTHING},
    {"kdf reset", reset_kdf, NOTHING},
    {"kdf derive", derive_kdf, NOTHING},
};

static EVP_KDF *kdfs[2];
static bool allows_refusals;

void set_up(void)
{
    allows_refusals = getenv("FUZZ_ALLOW_REFUSALS") != NULL;
    open_libraries(NULL);
    for (side which = REFERENCE; which <= SUBJECT; which++)
        kdfs[which] = EVP_KDF_fetch(libraries[which], OSSL_KDF_NAME_TLS1_3_KDF, NULL);
    require(is_provider_of(SUBJECT, EVP_KDF_get0_provider(kdfs[SUBJECT])),
            "the KDF is not brisk's");
}

/* Returns how many steps succeeded before the first failure, at which the reference stops. The
 * subject is compared with it after `compared` steps. */
static size_t run(side which, const key_kind *kind, bytes input, size_t compared)
{
    script self = {which, kind, .kdf = EVP_KDF_CTX_new(kdfs[which])};
    param_list pending = {0};
    size_t done = 0;

    start_transcript(which);
    while (input.size > 0 && done < MAX_STEPS) {
        bytes operand = take_field(&input);
        uint8_t number = take_byte(&operand);

        if (number == 'p') {
            params_add(&pending, operand);
            continue;
        }
        number %= COUNT(steps);
        if ((steps[number].needs == A_KEY && self.key == NULL) ||
            (steps[number].needs == AN_OPERATION && self.operation == NULL))
            continue;
        self.params = params_take(&pending);
        bool ok = note_call(steps[number].name, steps[number].take(&self, operand));
        if (which == REFERENCE && !ok)
            break;
        if (!ok && allows_refusals)
            compared = 0;
        if (++done <= compared)
            require_agreement_so_far(kind->name);
    }
    end_operation(&self);
    EVP_KDF_CTX_free(self.kdf);
    EVP_PKEY_free(self.key);
    EVP_PKEY_free(self.peer);
    return done;
}

void fuzz(bytes input)
{
    const key_kind *kind = take_key_kind(&input);

    run(SUBJECT, kind, input, run(REFERENCE, kind, input, 0));
}
