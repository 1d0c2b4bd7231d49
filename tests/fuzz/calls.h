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
    bool is_excused;
    bool is_random; /* from here on the two sides' bytes may differ */
    EVP_PKEY *key, *peer;

    const operation *operation; /* NULL unless one has started */
    EVP_PKEY_CTX *context;
    EVP_MD_CTX *digest; /* if set, it owns `context` */
    bool is_copy;
    bytes output; /* the last signature or ciphertext */

    EVP_KDF_CTX *kdf;
} script;

/* Ends the comparison before this step, if the manual lists it as what an older host gains. */
static inline void excuse_if(script *self, bool is_a_gain)
{
    self->is_excused |= is_a_gain;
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
