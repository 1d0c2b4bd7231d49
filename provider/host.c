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

static const OSSL_DISPATCH *find(const OSSL_DISPATCH *upcalls, int id)
{
    while (upcalls->function_id != 0 && upcalls->function_id != id)
        upcalls++;
    return upcalls;
}

/* Sets `to`, and is false if the host has no such function. */
#define TAKE(to, ID, type) ((to) = OSSL_FUNC_##type(find(upcalls, OSSL_FUNC_##ID)), (to) != NULL)

bool host_open(host *out, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls)
{
    OSSL_FUNC_core_get_libctx_fn *get_library;
    OSSL_FUNC_CRYPTO_malloc_fn *allocator;

    out->handle = handle;
    bool lacks_one =
        !TAKE(out->get_params, CORE_GET_PARAMS, core_get_params) ||
        !TAKE(out->new_error, CORE_NEW_ERROR, core_new_error) ||
        !TAKE(out->set_error_debug, CORE_SET_ERROR_DEBUG, core_set_error_debug) ||
        !TAKE(out->vset_error, CORE_VSET_ERROR, core_vset_error) ||
        !TAKE(out->set_error_mark, CORE_SET_ERROR_MARK, core_set_error_mark) ||
        !TAKE(out->pop_error_to_mark, CORE_POP_ERROR_TO_MARK, core_pop_error_to_mark) ||
        !TAKE(out->create_object, CORE_OBJ_CREATE, core_obj_create) ||
        !TAKE(out->add_signature_id, CORE_OBJ_ADD_SIGID, core_obj_add_sigid) ||
        !TAKE(out->read, BIO_READ_EX, BIO_read_ex) ||
        !TAKE(out->write, BIO_WRITE_EX, BIO_write_ex) ||
        !TAKE(get_library, CORE_GET_LIBCTX, core_get_libctx) ||
        !TAKE(allocator, CRYPTO_MALLOC, CRYPTO_malloc);
    if (lacks_one)
        return false;

    const char *version = host_read_config(out, OSSL_PROV_PARAM_CORE_VERSION);
    if (version == NULL)
        return false;
    out->version = parse_version(version);

    /* The host's own context has the DRBG that the operator configured; a child context would
     * start another with default settings. OpenSSL warns against this cast because the loader may
     * be a different libcrypto, which the address of its allocator rules out. */
    bool is_our_libcrypto = allocator == CRYPTO_malloc;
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
