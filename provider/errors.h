/* Reasons for failure, on the host's error queue. */
#ifndef BRISK_PROVIDER_ERRORS_H
#define BRISK_PROVIDER_ERRORS_H

#include "provider/host.h"

/* Programs may match on these numbers: only append. */
typedef enum {
    REASON_OUT_OF_MEMORY = 1,
    REASON_NO_RANDOMNESS,
    REASON_SELF_TEST_FAILED,
    REASON_BAD_PARAMETER,
    REASON_WRONG_LENGTH,
    REASON_BUFFER_TOO_SMALL,
    REASON_MISSING_KEY,
    REASON_MISSING_PRIVATE_KEY,
    REASON_MISSING_PUBLIC_KEY,
    REASON_MISMATCHED_KEY,
    REASON_ZERO_SHARED_SECRET,
    REASON_DIGEST_NOT_ALLOWED,
    REASON_HOST_FAILED,
    REASON_INVALID_KEY,
    REASON_KEY_IS_SET,
    REASON_BAD_ENCODING,
    REASON_NO_PASSPHRASE,
    REASON_BAD_SIGNATURE,
    REASON_DECRYPTION_FAILED,
} error_reason;

extern const OSSL_ITEM reason_strings[];

__attribute__((format(printf, 6, 7))) void queue_error(const host *openssl, const char *file,
                                                       int line, const char *function,
                                                       error_reason reason, const char *format,
                                                       ...);

static inline bool failed(void)
{
    return false;
}

/* Queues a reason with its details, and is false. */
#define FAIL(provider, reason, ...)                                                              \
    (queue_error(&(provider)->host, __FILE__, __LINE__, __func__, REASON_##reason, __VA_ARGS__), \
     failed())

#endif
