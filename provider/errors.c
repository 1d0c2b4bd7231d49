#include "provider/errors.h"

const OSSL_ITEM reason_strings[] = {
    {REASON_OUT_OF_MEMORY, "out of memory"},
    {REASON_NO_RANDOMNESS, "the random generator failed"},
    {REASON_SELF_TEST_FAILED, "no back end passed its self-test"},
    {REASON_BAD_PARAMETER, "bad parameter"},
    {REASON_WRONG_LENGTH, "wrong length"},
    {REASON_BUFFER_TOO_SMALL, "output buffer too small"},
    {REASON_MISSING_KEY, "missing key"},
    {REASON_MISSING_PRIVATE_KEY, "missing private key"},
    {REASON_MISSING_PUBLIC_KEY, "missing public key"},
    {REASON_MISMATCHED_KEY, "the parts of the key do not belong together"},
    {REASON_ZERO_SHARED_SECRET, "all-zero shared secret"},
    {REASON_DIGEST_NOT_ALLOWED, "invalid digest"},
    {REASON_HOST_FAILED, "the host's own provider failed"},
    {REASON_INVALID_KEY, "invalid key"},
    {REASON_KEY_IS_SET, "the key cannot be changed"},
    {REASON_BAD_ENCODING, "bad encoding"},
    {REASON_NO_PASSPHRASE, "unable to get passphrase"},
    {REASON_BAD_SIGNATURE, "bad signature"},
    {REASON_DECRYPTION_FAILED, "decryption failed"},
    {0, NULL},
};

void queue_error(const host *openssl, const char *file, int line, const char *function,
                 error_reason reason, const char *format, ...)
{
    va_list details;

    va_start(details, format);
    openssl->new_error(openssl->handle);
    openssl->set_error_debug(openssl->handle, file, line, function);
    openssl->vset_error(openssl->handle, reason, format, details);
    va_end(details);
}
