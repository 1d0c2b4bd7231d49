#define OPENSSL_SUPPRESS_DEPRECATED /* programs still install a RAND_METHOD */

#include "provider/core/generator.h"

#include <unistd.h>

#include <openssl/evp.h>
#include <openssl/provider.h>
#include <openssl/rand.h>

#include "provider/core/compat.h"

/* OpenSSL gives this limit to the DRBG that it makes for each thread, and 256 to any other. */
enum { THREAD_DRBG_REQUESTS = 1 << 16 };

static bool has_own_method(void)
{
#ifdef OPENSSL_NO_DEPRECATED_3_0
    return false;
#else
    return RAND_get_rand_method() != RAND_OpenSSL();
#endif
}

static int gives_no_randomness(OSSL_PROVIDER *candidate, void *unused ossl_unused)
{
    const OSSL_DISPATCH *callbacks = OSSL_PROVIDER_get0_dispatch(candidate);

    return find_callback(callbacks, OSSL_FUNC_PROVIDER_RANDOM_BYTES)->function == NULL;
}

/* From 3.5 a provider can stand in for the DRBGs, and nothing tells whether one does. */
static bool may_have_random_provider(OSSL_LIB_CTX *library)
{
    return (OPENSSL_version_major() > 3 || OPENSSL_version_minor() >= 5) &&
           !OSSL_PROVIDER_do_all(library, gives_no_randomness, NULL);
}

bool read_generator_state(OSSL_LIB_CTX *library, generator_state *out)
{
    unsigned requests = 0;
    int state = EVP_RAND_STATE_ERROR;
    OSSL_PARAM of_thread[] = {
        OSSL_PARAM_uint(OSSL_DRBG_PARAM_RESEED_COUNTER, &out->reseeds),
        OSSL_PARAM_uint(OSSL_DRBG_PARAM_RESEED_REQUESTS, &requests),
        OSSL_PARAM_int(OSSL_RAND_PARAM_STATE, &state),
        OSSL_PARAM_END,
    };
    OSSL_PARAM of_primary[] = {
        OSSL_PARAM_uint(OSSL_DRBG_PARAM_RESEED_COUNTER, &out->parent_reseeds), OSSL_PARAM_END};

    if (CRYPTO_secure_malloc_initialized() || has_own_method() || may_have_random_provider(library))
        return false;

    EVP_RAND_CTX *thread = RAND_get0_private(library);
    out->identity = thread;
    out->process = getpid();
    if (thread == NULL || !EVP_RAND_CTX_get_params(thread, of_thread) ||
        !OSSL_PARAM_modified(of_thread) || requests != THREAD_DRBG_REQUESTS ||
        state != EVP_RAND_STATE_READY)
        return false;

    EVP_RAND_CTX *primary = RAND_get0_primary(library);
    return primary != NULL && EVP_RAND_CTX_get_params(primary, of_primary) &&
           OSSL_PARAM_modified(of_primary);
}
