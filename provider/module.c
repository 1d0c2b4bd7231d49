/* The module's entry point and the provider's own callbacks. */
#include <openssl/crypto.h>

#include "provider/capabilities.h"
#include "provider/catalog.h"
#include "provider/status.h"

static void teardown(void *context)
{
    provider *self = context;

    catalog_close(self);
    status_close(self);
    runtime_free(self->runtime);
    host_close(&self->host);
    OPENSSL_free(self);
}

static const OSSL_ALGORITHM *query_operation(void *context, int operation, int *no_cache)
{
    const provider *self = context;

    *no_cache = 0;
    return operation >= 0 && operation <= OSSL_OP__HIGHEST ? self->offers[operation] : NULL;
}

static const OSSL_ITEM *get_reason_strings(void *context)
{
    (void)context;
    return reason_strings;
}

static const OSSL_DISPATCH callbacks[] = {
    CALLBACK(PROVIDER_TEARDOWN, provider_teardown, teardown),
    CALLBACK(PROVIDER_QUERY_OPERATION, provider_query_operation, query_operation),
    CALLBACK(PROVIDER_GET_CAPABILITIES, provider_get_capabilities, get_capabilities),
    CALLBACK(PROVIDER_GETTABLE_PARAMS, provider_gettable_params, status_gettable_params),
    CALLBACK(PROVIDER_GET_PARAMS, provider_get_params, status_get_params),
    CALLBACK(PROVIDER_GET_REASON_STRINGS, provider_get_reason_strings, get_reason_strings),
    END_OF_CALLBACKS,
};

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx)
{
    provider *self = OPENSSL_zalloc(sizeof *self);

    if (self == NULL)
        return 0;
    if (host_open(&self->host, handle, in))
        self->runtime = runtime_new(host_read_config, host_random, &self->host);
    /* These lean on our libcrypto, which cannot use another's BIO or error queue. */
    if (self->runtime != NULL && self->host.owns_library) {
        runtime_withdraw(self->runtime, ALGORITHM_SM2);
        runtime_withdraw(self->runtime, ALGORITHM_TLS13_KDF);
    }
    if (self->runtime == NULL || !catalog_open(self) || !status_open(self)) {
        teardown(self);
        return 0;
    }
    *out = callbacks;
    *provctx = self;
    return 1;
}
