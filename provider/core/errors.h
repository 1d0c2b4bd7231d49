/* Reasons for failure, on the host's error queue. They are the host's own codes: 3.0 crashes if a
 * provider that brought reason strings is unloaded after OPENSSL_cleanup(). */
#ifndef BRISK_PROVIDER_CORE_ERRORS_H
#define BRISK_PROVIDER_CORE_ERRORS_H

#include <stdbool.h>

#include <openssl/err.h>
#include <openssl/proverr.h>

typedef struct provider provider;

typedef enum {
    REASON_OUT_OF_MEMORY = ERR_R_MALLOC_FAILURE,
    REASON_NO_RANDOMNESS = PROV_R_GENERATE_ERROR,
    REASON_SELF_TEST_FAILED = PROV_R_SELF_TEST_KAT_FAILURE,
    REASON_BAD_PARAMETER = ERR_R_PASSED_INVALID_ARGUMENT,
    REASON_UNSUPPORTED = PROV_R_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE,
    REASON_WRONG_LENGTH = PROV_R_BAD_LENGTH,
    REASON_BUFFER_TOO_SMALL = PROV_R_OUTPUT_BUFFER_TOO_SMALL,
    REASON_MISSING_KEY = PROV_R_MISSING_KEY,
    REASON_MISSING_PRIVATE_KEY = PROV_R_NOT_A_PRIVATE_KEY,
    REASON_MISSING_PUBLIC_KEY = PROV_R_NOT_A_PUBLIC_KEY,
    REASON_INVALID_KEY = PROV_R_INVALID_KEY,
    REASON_ZERO_SHARED_SECRET = PROV_R_FAILED_DURING_DERIVATION,
    REASON_DIGEST_NOT_ALLOWED = PROV_R_INVALID_DIGEST,
    REASON_HOST_FAILED = ERR_R_EVP_LIB,
    REASON_BAD_ENCODING = PROV_R_BAD_ENCODING,
    REASON_NO_PASSPHRASE = PROV_R_UNABLE_TO_GET_PASSPHRASE,
    REASON_BAD_SIGNATURE = PROV_R_INVALID_DATA,
    REASON_DECRYPTION_FAILED = PROV_R_BAD_DECRYPT,
} error_reason;

__attribute__((cold, format(printf, 6, 7))) void
queue_error(const provider *reporter, const char *file, int line, const char *function,
            error_reason reason, const char *format, ...);

static inline bool failed(void)
{
    return false;
}

/* Queues a reason with its details, and is false. A `reporter` is the provider, or NULL to queue
 * nothing because the request will go to the host, which gives its own verdict. */
#define FAIL(reporter, reason, ...)                                                               \
    (queue_error(reporter, __FILE__, __LINE__, __func__, REASON_##reason, "brisk: " __VA_ARGS__), \
     failed())

#endif
