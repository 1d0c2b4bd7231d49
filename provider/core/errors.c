#include "provider/core/errors.h"

#include "provider/core/provider.h"

void queue_error(const provider *reporter, const char *file, int line, const char *function,
                 error_reason reason, const char *format, ...)
{
    va_list details;

    if (reporter == NULL)
        return;
    const host *openssl = &reporter->host;

    va_start(details, format);
    openssl->new_error(openssl->handle);
    openssl->set_error_debug(openssl->handle, file, line, function);
    openssl->vset_error(openssl->handle, ERR_PACK(ERR_LIB_PROV, 0, reason), format, details);
    va_end(details);
}
