#include "provider/operation/stale_error.h"

#include <string.h>

#include <openssl/provider.h>

#include "provider/core/service.h"

/* From 3.3, so that a build against 3.0's headers finds it only at run time. */
__attribute__((weak, visibility("default"))) int ERR_pop(void);

static bool is_symmetric_key_type(const provider *owner, byte_view name)
{
    int no_cache;
    const OSSL_ALGORITHM *types =
        OSSL_PROVIDER_query_operation(default_provider(owner), OSSL_OP_SKEYMGMT, &no_cache);

    for (; types != NULL && types->algorithm_names != NULL; types++)
        if (names_include(types->algorithm_names, name))
            return true;
    return false;
}

void drop_failed_skey_fetch(const provider *owner)
{
    static const char before_name[] = "Algorithm (";
    const char *details = "";

    if (owner->host.version < HOST_VERSION(3, 6) || owner->host.is_foreign ||
        ERR_GET_LIB(ERR_peek_last_error_data(&details, NULL)) != ERR_LIB_EVP)
        return;
    const char *name = strstr(details, before_name);
    if (name == NULL)
        return;
    name += strlen(before_name);
    if (is_symmetric_key_type(owner, (byte_view){(const uint8_t *)name, strcspn(name, " ")}))
        (void)ERR_pop();
}
