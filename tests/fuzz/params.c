#include "tests/fuzz/params.h"

#include <string.h>

static void *pointer_to(const void *value)
{
    return memcpy(scratch(sizeof value), &value, sizeof value);
}

/* Text is always terminated, as OSSL_PARAM(3) asks. */
static OSSL_PARAM in_form(const char *name, uint8_t form, bytes value)
{
    size_t size = value.size;
    char *text = as_text(value);
    uint8_t *data = take_bytes(&value, size);

    switch (form) {
    case 'i':
        return (OSSL_PARAM)OSSL_PARAM_DEFN(name, OSSL_PARAM_INTEGER, data, size);
    case 'u':
        return (OSSL_PARAM)OSSL_PARAM_DEFN(name, OSSL_PARAM_UNSIGNED_INTEGER, data, size);
    case 's':
        return (OSSL_PARAM)OSSL_PARAM_utf8_string(name, text, strlen(text));
    case 'S':
        return (OSSL_PARAM)OSSL_PARAM_utf8_ptr(name, pointer_to(text), strlen(text));
    case 'O':
        return (OSSL_PARAM)OSSL_PARAM_octet_ptr(name, pointer_to(data), size);
    case 'n':
        return (OSSL_PARAM)OSSL_PARAM_octet_string(name, NULL, 0);
    default:
        return (OSSL_PARAM)OSSL_PARAM_octet_string(name, data, size);
    }
}

void params_add(param_list *list, bytes text)
{
    const uint8_t *equals = memchr(text.data, '=', text.size);

    if (equals == NULL || list->count == MAX_PARAMS)
        return;
    bytes name = {text.data, (size_t)(equals - text.data)};
    bytes value = {equals + 1, text.size - name.size - 1};
    uint8_t form = take_byte(&value);

    list->items[list->count++] = in_form(as_text(name), form, value);
}

OSSL_PARAM *params_take(param_list *list)
{
    size_t size = list->count * sizeof *list->items;

    list->count = 0;
    return size > 0 ? memcpy(scratch(size + sizeof *list->items), list->items, size) : NULL;
}

void params_note(const OSSL_PARAM *answers, bool with_values)
{
    for (const OSSL_PARAM *answer = answers; answer->key != NULL; answer++) {
        bool is_pointer =
            answer->data_type == OSSL_PARAM_UTF8_PTR || answer->data_type == OSSL_PARAM_OCTET_PTR;

        note_verdict("answered", OSSL_PARAM_modified(answer));
        if (with_values && !is_pointer && answer->return_size <= answer->data_size)
            note(answer->key, answer->data, answer->return_size);
    }
}
