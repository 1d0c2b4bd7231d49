/* The OpenSSL that loaded us: its version, configuration, error queue and randomness. It need not
 * be the libcrypto that this module links to, since a program may bring its own. */
#ifndef BRISK_PROVIDER_HOST_H
#define BRISK_PROVIDER_HOST_H

#include <stdbool.h>
#include <stdint.h>

#include "provider/compat.h"

#define HOST_VERSION(major, minor) (100 * (major) + (minor))

/* Fetches an algorithm from any provider but this one. */
#define NOT_BRISK "provider!=brisk"

typedef struct {
    const OSSL_CORE_HANDLE *handle;
    int version;           /* as HOST_VERSION */
    OSSL_LIB_CTX *library; /* where to fetch algorithms and randomness */
    bool owns_library;
    OSSL_FUNC_core_get_params_fn *get_params;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
    OSSL_FUNC_core_vset_error_fn *vset_error;
    OSSL_FUNC_core_set_error_mark_fn *set_error_mark;
    OSSL_FUNC_core_pop_error_to_mark_fn *pop_error_to_mark;
    OSSL_FUNC_core_obj_create_fn *create_object;
    OSSL_FUNC_core_obj_add_sigid_fn *add_signature_id;
    OSSL_FUNC_BIO_read_ex_fn *read;
    OSSL_FUNC_BIO_write_ex_fn *write;
} host;

/* `out` starts zeroed, and needs host_close() even if this fails. */
bool host_open(host *out, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *upcalls);
void host_close(host *openssl);

/* Either limit may be 0, for none. */
static inline bool host_is_within(const host *openssl, int since, int before)
{
    return openssl->version >= since && (before == 0 || openssl->version < before);
}

/* The runtime's config_reader and random_source; `openssl` is a host. */
const char *host_read_config(void *openssl, const char *key);
bool host_random(void *openssl, uint8_t *out, size_t size);

#endif
