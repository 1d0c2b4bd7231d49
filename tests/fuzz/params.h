/* A list of OSSL_PARAMs, built from the input. */
#ifndef BRISK_TESTS_FUZZ_PARAMS_H
#define BRISK_TESTS_FUZZ_PARAMS_H

#include <openssl/params.h>

#include "tests/fuzz/harness.h"

enum { MAX_PARAMS = 12 };

typedef struct {
    size_t count;
    OSSL_PARAM items[MAX_PARAMS];
} param_list;

/* From "NAME=", a letter for the form, and the value. */
void params_add(param_list *list, bytes text);

/* Empties the list into an array that lasts as long as the input. NULL if it was empty. */
OSSL_PARAM *params_take(param_list *list);

/* Notes the answers to a request. */
void params_note(const OSSL_PARAM *answers, bool with_values);

#endif
