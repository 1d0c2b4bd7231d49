#include "provider/host.h"

#include <stdlib.h>

#include <openssl/crypto.h>
#include <openssl/params.h>
#include <openssl/rand.h>

static int parse_version(const char *version)
{
    char *rest;
    long major = strtol(version, &rest, 10), minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;

    return (int)HOST_VERSION(major, minor);
}

bool host_open(host *out, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls)
{
    OSSL_FUNC_core_get_libctx_fn *get_library = NULL;
    bool is_our_libcrypto = false;

    out->handle = handle;
    for (const OSSL_DISPATCH *call = upcalls; call->function_id != 0; call++) {
        switch (call->function_id) {
        case OSSL_FUNC_CORE_GET_PARAMS:
            out->get_params = OSSL_FUNC_core_get_params(call);
            break;
        case OSSL_FUNC_CORE_NEW_ERROR:
            out->new_error = OSSL_FUNC_core_new_error(call);
            break;
        case OSSL_FUNC_CORE_SET_ERROR_DEBUG:
            out->set_error_debug = OSSL_FUNC_core_set_error_debug(call);
            break;
        case OSSL_FUNC_CORE_VSET_ERROR:
            out->vset_error = OSSL_FUNC_core_vset_error(call);
            break;
        case OSSL_FUNC_CORE_GET_LIBCTX:
            get_library = OSSL_FUNC_core_get_libctx(call);
            break;
        case OSSL_FUNC_CRYPTO_MALLOC:
            is_our_libcrypto = OSSL_FUNC_CRYPTO_malloc(call) == CRYPTO_malloc;
            break;
        default:
            break;
        }
    }
    if (out->get_params == NULL || out->new_error == NULL || out->set_error_debug == NULL ||
        out->vset_error == NULL || get_library == NULL)
        return false;

    const char *version = host_read_config(out, OSSL_PROV_PARAM_CORE_VERSION);
    if (version == NULL)
        return false;
    out->version = parse_version(version);

    /* The host's own context has the DRBG that the operator configured; a child context would
     * start another with default settings. OpenSSL warns against this cast because the loader may
     * be a different libcrypto, which the address of its allocator rules out. */
    out->owns_library = !is_our_libcrypto;
    out->library = is_our_libcrypto ? (OSSL_LIB_CTX *)get_library(handle)
                                    : OSSL_LIB_CTX_new_child(handle, upcalls);
    /* Some releases name the default context by NULL. */
    if (is_our_libcrypto && out->library == NULL)
        out->library = OSSL_LIB_CTX_get0_global_default();
    return out->library != NULL;
}

void host_close(host *openssl)
{
    /* At exit our libcrypto may have shut down before the host's, and then must not be called. */
    if (openssl->owns_library && OPENSSL_init_crypto(0, NULL))
        OSSL_LIB_CTX_free(openssl->library);
}

const char *host_read_config(void *openssl, const char *key)
{
    const host *from = openssl;
    char *value = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(key, &value, 0), OSSL_PARAM_END};

    return from->get_params(from->handle, request) ? value : NULL;
}

bool host_random(void *openssl, uint8_t *out, size_t size)
{
    return RAND_priv_bytes_ex(((const host *)openssl)->library, out, size, 0) > 0;
}
