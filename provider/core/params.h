/* The short lists of parameters that brisk serves itself, and their values. */
#ifndef BRISK_PROVIDER_CORE_PARAMS_H
#define BRISK_PROVIDER_CORE_PARAMS_H

#include <openssl/params.h>

#include "provider/core/provider.h"

/* One parameter in its usual form. A list ends with an entry of zeros. */
typedef struct {
    const char *name;
    unsigned type;      /* OSSL_PARAM_OCTET_STRING, _UTF8_STRING or _INTEGER; or a BIG_NUMBER */
    size_t least, most; /* an integer's value, or the length of anything else */
    const char *text;   /* if not NULL, the one value that text may have, in any letter case */
} usual_param;

enum { ANY_FORM = 0, BIG_NUMBER = OSSL_PARAM_UNSIGNED_INTEGER, MAX_USUAL_PARAMS = 12 };

#define USUAL_BYTES(name, least, most) {name, OSSL_PARAM_OCTET_STRING, least, most, NULL}
#define USUAL_NUMBER(name, least, most) {name, OSSL_PARAM_INTEGER, least, most, NULL}
#define USUAL_IGNORED(name) {name, ANY_FORM, 0, 0, NULL}
#define USUAL_TEXT(name, value) {name, OSSL_PARAM_UTF8_STRING, 0, SIZE_MAX, value}

/* Sets given[i], which starts as NULL, to the parameter that list[i] describes. False if one has
 * another form. With no reporter it is false, too, if one is not on the list, or comes more often;
 * with a reporter there is no host to pass those to, so they are ignored, as OpenSSL 3.5 would. */
bool sort_params(const provider *reporter, const usual_param list[], const OSSL_PARAM params[],
                 const OSSL_PARAM *given[]);

/* The values of sorted parameters. That of NULL is empty. */
byte_view bytes_of(const OSSL_PARAM *param);
size_t number_of(const OSSL_PARAM *param);
bool has_text(const OSSL_PARAM *param, const char *word);

/* Answers to a question. With no reporter they are false, with nothing queued, unless it is asked
 * in the usual form and with enough room. */
bool answer_number(const provider *reporter, OSSL_PARAM *question, int value);
bool answer_bytes(const provider *reporter, OSSL_PARAM *question, byte_view value);
bool answer_text(const provider *reporter, OSSL_PARAM *question, const char *value);

/* Whether an earlier parameter has its name. */
static inline bool is_repeated(const OSSL_PARAM params[], const OSSL_PARAM *param)
{
    return param != params && OSSL_PARAM_locate_const(params, param->key) != param;
}

static inline bool has_no_params(const OSSL_PARAM params[])
{
    return params == NULL || params->key == NULL;
}

extern const OSSL_PARAM no_params[];

#endif
