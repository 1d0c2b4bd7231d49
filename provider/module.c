/* The entry point of brisk.so. */
#include "provider/instance.h"

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx)
{
    return provider_start(handle, in, out, provctx, NULL);
}
