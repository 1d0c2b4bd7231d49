/* Reasons for failure, on the host's error queue. */
#ifndef BRISK_ENGINE_ERRORS_H
#define BRISK_ENGINE_ERRORS_H

#include <stdbool.h>

/* Programs may match on these numbers: only append. Those below 100 are libcrypto's. */
typedef enum {
    REASON_OUT_OF_MEMORY = 100,
    REASON_NO_RANDOMNESS = 101,
    REASON_SELF_TEST_FAILED = 102,
    REASON_BUFFER_TOO_SMALL = 104,
    REASON_MISSING_PRIVATE_KEY = 105,
    REASON_MISSING_PUBLIC_KEY = 106,
    REASON_MISMATCHED_KEY = 107,
    REASON_ZERO_SHARED_SECRET = 108,
    REASON_DIGEST_NOT_ALLOWED = 109,
    REASON_HOST_FAILED = 111,
    REASON_ONE_SHOT_ONLY = 112,
    REASON_BLIND_TO_PARAMETERS = 113,
} error_reason;

void errors_open(void);
void errors_close(void);

__attribute__((format(printf, 4, 5))) void
queue_engine_error(const char *file, int line, error_reason reason, const char *format, ...);

static inline bool failed(void)
{
    return false;
}

/* Queues a reason with its details, and is false. */
#define FAIL(reason, ...) \
    (queue_engine_error(__FILE__, __LINE__, REASON_##reason, __VA_ARGS__), failed())

#endif
