#include "provider/signatures.h"

#include <string.h>

bool read_context_string(const provider *owner, const OSSL_PARAM *param, context_string *out)
{
    byte_view given;

    out->size = 0;
    if (!provider_read_bytes(owner, param, &given))
        return false;
    if (given.size > sizeof out->bytes)
        return FAIL(owner, WRONG_LENGTH, "the context may be 255 bytes, not %zu", given.size);
    memcpy(out->bytes, given.data, given.size);
    out->size = (uint8_t)given.size;
    return true;
}

bool refuse_digest(const provider *owner, const char *scheme, const char *digest)
{
    return digest == NULL || digest[0] == '\0' ||
           FAIL(owner, DIGEST_NOT_ALLOWED, "%s takes no digest, but got %s", scheme, digest);
}

const OSSL_PARAM *signature_gettable(void *ctx ossl_unused, void *provctx ossl_unused)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    return params;
}
