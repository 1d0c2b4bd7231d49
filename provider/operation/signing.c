#include "provider/operation/signing.h"

#include <string.h>

const OSSL_PARAM identifier_params[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};

void set_short_string(short_string *out, const OSSL_PARAM *param)
{
    if (param == NULL)
        return;
    memcpy(out->bytes, param->data, param->data_size);
    out->size = (uint8_t)param->data_size;
}

bool takes_no_digest(const operation *self, const request *start)
{
    return start->digest == NULL || start->digest[0] == '\0' ||
           FAIL(operation_reporter(self), DIGEST_NOT_ALLOWED, "%s takes no digest, but got %s",
                self->key->type->name, start->digest);
}

plan plan_signing(const operation *self, const request *call)
{
    const provider *reporter = operation_reporter(self);
    const size_t size = (size_t)self->key->type->max_output_size;

    if (call->out != NULL)
        return check_room(reporter, "signature", call->room, size) &&
                       key_require_private(reporter, self->key)
                   ? TO_RUN
                   : UNUSUAL;
    if (reporter == NULL && !self->key->has_private)
        return UNUSUAL;
    *call->out_size = size;
    return SERVED;
}

bool answer_identifier(const operation *self, OSSL_PARAM *question, byte_view identifier)
{
    const provider *reporter = operation_reporter(self);

    return strcmp(question->key, OSSL_SIGNATURE_PARAM_ALGORITHM_ID) == 0
               ? answer_bytes(reporter, question, identifier)
               : reporter != NULL;
}
