/* A script of EVP calls. Each step takes the parameters listed since the last, and its operand. */
#ifndef BRISK_TESTS_FUZZ_CALLS_H
#define BRISK_TESTS_FUZZ_CALLS_H

#include <openssl/kdf.h>

#include "tests/fuzz/libraries.h"
#include "tests/fuzz/params.h"

typedef struct operation operation;

typedef struct {
    side side;
    const key_kind *kind;
    OSSL_PARAM *params;
    bool is_random; /* from here on the two sides' bytes may differ */
    EVP_PKEY *key, *peer;

    const operation *operation; /* NULL unless one has started */
    EVP_PKEY_CTX *context;
    EVP_MD_CTX *digest; /* if set, it owns `context` */
    bytes output;       /* the last signature or ciphertext */

    EVP_KDF_CTX *kdf;
} script;

/* Where brisk is known to differ, a step fails on the reference, which ends the comparison. */
static inline bool is_excused(const script *self, bool differs)
{
    return differs && self->side == REFERENCE;
}

/* False if the call failed. */
typedef bool step(script *self, bytes operand);

step start_operation, set_operation, get_operation, copy_operation, update_operation,
    finish_operation, run_operation;
void end_operation(script *self);

/* These note the answers in `params`, or the bytes, unless they are random. */
bool note_answers(const script *self);
bool note_output(const script *self, const char *label, bytes value);

#endif
