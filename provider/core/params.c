#include "provider/core/params.h"

#include <string.h>

const OSSL_PARAM no_params[] = {OSSL_PARAM_END};

byte_view bytes_of(const OSSL_PARAM *param)
{
    return param != NULL ? (byte_view){param->data, param->data_size} : (byte_view){0};
}

/* SIZE_MAX for anything but a native integer that is not negative. OpenSSL's own getters would
 * queue an error. */
size_t number_of(const OSSL_PARAM *param)
{
    int32_t narrow = -1;
    int64_t wide = -1;

    if (param->data_size == sizeof narrow) {
        memcpy(&narrow, param->data, sizeof narrow);
        wide = narrow;
    } else if (param->data_size == sizeof wide) {
        memcpy(&wide, param->data, sizeof wide);
    }
    return wide >= 0 && wide <= INT_MAX ? (size_t)wide : SIZE_MAX;
}

bool has_text(const OSSL_PARAM *param, const char *word)
{
    /* Some callers leave the size of a terminated string at 0. */
    size_t length =
        param->data_size > 0 ? strnlen(param->data, param->data_size) : strlen(param->data);

    return text_equals(param->data, length, word);
}

static bool is_within(size_t value, const usual_param *usual)
{
    return value >= usual->least && value <= usual->most;
}

static bool has_usual_form(const provider *reporter, const usual_param *usual,
                           const OSSL_PARAM *param)
{
    bool has_type = param->data != NULL && param->data_type == usual->type;

    if (usual->type == ANY_FORM)
        return true;
    if (usual->type == OSSL_PARAM_INTEGER)
        return ((has_type ||
                 (param->data != NULL && param->data_type == OSSL_PARAM_UNSIGNED_INTEGER)) &&
                is_within(number_of(param), usual)) ||
               FAIL(reporter, BAD_PARAMETER, "%s must be an integer from %zu to %zu", usual->name,
                    usual->least, usual->most);
    if (!has_type)
        return FAIL(reporter, BAD_PARAMETER, "%s must be %s", usual->name,
                    usual->type == OSSL_PARAM_OCTET_STRING  ? "an octet string"
                    : usual->type == OSSL_PARAM_UTF8_STRING ? "a UTF-8 string"
                                                            : "an unsigned integer");
    if (usual->type == OSSL_PARAM_UTF8_STRING)
        return (reporter != NULL || param->data_size > 0 || *(const char *)param->data == '\0') &&
               (usual->text == NULL || has_text(param, usual->text) ||
                FAIL(reporter, BAD_PARAMETER, "%s must be %s", usual->name, usual->text));
    return is_within(param->data_size, usual) ||
           FAIL(reporter, WRONG_LENGTH, "%s must be %s%zu bytes, not %zu", usual->name,
                usual->least < usual->most ? "at most " : "", usual->most, param->data_size);
}

bool sort_params(const provider *reporter, const usual_param list[], const OSSL_PARAM params[],
                 const OSSL_PARAM *given[])
{
    for (const OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++) {
        size_t i = 0;

        while (list[i].name != NULL && (param->key[0] != list[i].name[0] || given[i] != NULL ||
                                        strcmp(param->key, list[i].name) != 0))
            i++;
        if (list[i].name == NULL) {
            if (reporter == NULL)
                return false;
        } else if (has_usual_form(reporter, &list[i], param)) {
            given[i] = param;
        } else {
            return false;
        }
    }
    return true;
}

bool answer_number(const provider *reporter, OSSL_PARAM *question, int value)
{
    bool is_usual =
        question->data_type == OSSL_PARAM_INTEGER && question->data_size == sizeof value;

    return ((is_usual || reporter != NULL) && OSSL_PARAM_set_int(question, value)) ||
           FAIL(reporter, BAD_PARAMETER, "%s is an integer", question->key);
}

static bool may_answer(const provider *reporter, const OSSL_PARAM *question, unsigned type,
                       size_t size)
{
    return reporter != NULL ||
           (question->data_type == type && (question->data == NULL || question->data_size >= size));
}

bool answer_bytes(const provider *reporter, OSSL_PARAM *question, byte_view value)
{
    return (may_answer(reporter, question, OSSL_PARAM_OCTET_STRING, value.size) &&
            OSSL_PARAM_set_octet_string(question, value.data, value.size)) ||
           FAIL(reporter, BUFFER_TOO_SMALL, "%s is an octet string of %zu bytes", question->key,
                value.size);
}

bool answer_text(const provider *reporter, OSSL_PARAM *question, const char *value)
{
    return (may_answer(reporter, question, OSSL_PARAM_UTF8_STRING, strlen(value) + 1) &&
            OSSL_PARAM_set_utf8_string(question, value)) ||
           FAIL(reporter, BAD_PARAMETER, "%s is a UTF-8 string", question->key);
}
