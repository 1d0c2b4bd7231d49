#include "provider/provider.h"

#include <string.h>

#include <openssl/crypto.h>

const OSSL_PARAM no_params[] = {OSSL_PARAM_END};

void *provider_alloc(const provider *self, size_t size)
{
    void *memory = OPENSSL_zalloc(size);

    if (memory == NULL)
        FAIL(self, OUT_OF_MEMORY, "%zu bytes", size);
    return memory;
}

bool provider_keep(const provider *self, uint8_t **copy, byte_view value)
{
    uint8_t *made = provider_alloc(self, value.size + 1);

    if (made == NULL)
        return false;
    if (value.size > 0)
        memcpy(made, value.data, value.size);
    OPENSSL_free(*copy);
    *copy = made;
    return true;
}

bool provider_random(const provider *self, uint8_t *out, size_t size)
{
    return runtime_random(self->runtime, out, size) || FAIL(self, NO_RANDOMNESS, "%zu bytes", size);
}

bool provider_level(const provider *self, algorithm_id algorithm, brisk_level *level)
{
    return runtime_level(self->runtime, algorithm, level) ||
           (runtime_failed_self_test(self->runtime, algorithm)
                ? FAIL(self, SELF_TEST_FAILED, "%s", algorithms[algorithm].name)
                : FAIL(self, OUT_OF_MEMORY, "the self-test of %s", algorithms[algorithm].name));
}

bool provider_begin(const provider *self, algorithm_id algorithm, operation_id operation,
                    brisk_level *level)
{
    if (!provider_level(self, algorithm, level))
        return false;
    runtime_count(self->runtime, algorithm, operation, *level);
    return true;
}

bool provider_check_room(const provider *self, const char *what, size_t room, size_t needed)
{
    return room >= needed ||
           FAIL(self, BUFFER_TOO_SMALL, "the %s needs %zu bytes, not %zu", what, needed, room);
}

bool provider_check_length(const provider *self, const char *what, size_t length, size_t expected)
{
    return length == expected ||
           FAIL(self, WRONG_LENGTH, "the %s must be %zu bytes, not %zu", what, expected, length);
}

bool provider_read_bytes(const provider *self, const OSSL_PARAM *param, byte_view *out)
{
    *out = (byte_view){param->data, param->data_size};
    return (param->data_type == OSSL_PARAM_OCTET_STRING && param->data != NULL) ||
           FAIL(self, BAD_PARAMETER, "%s must be an octet string", param->key);
}

bool provider_read_text(const provider *self, const OSSL_PARAM *param, byte_view *out)
{
    if (param->data_type != OSSL_PARAM_UTF8_STRING || param->data == NULL)
        return FAIL(self, BAD_PARAMETER, "%s must be a UTF-8 string", param->key);
    /* Some callers leave the size of a terminated string at 0. */
    *out = (byte_view){param->data, param->data_size == 0 ? strlen(param->data)
                                                          : strnlen(param->data, param->data_size)};
    return true;
}

bool provider_read_sized(const provider *self, const OSSL_PARAM *param, const char *what,
                         size_t size, byte_view *out)
{
    *out = (byte_view){0};
    return param == NULL || (provider_read_bytes(self, param, out) &&
                             provider_check_length(self, what, out->size, size));
}

bool text_is(byte_view value, const char *name)
{
    return text_equals((const char *)value.data, value.size, name);
}
