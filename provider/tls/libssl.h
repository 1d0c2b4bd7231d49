/* The functions of the program's libssl. brisk is not linked to it, since sshd and many other users
 * of libcrypto have none. */
#ifndef BRISK_PROVIDER_TLS_LIBSSL_H
#define BRISK_PROVIDER_TLS_LIBSSL_H

#include <stdbool.h>

#include <openssl/ssl.h>

typedef struct {
    __typeof__(SSL_CTX_ctrl) *control;
    __typeof__(SSL_CTX_get_ssl_method) *get_method;
    __typeof__(SSL_CTX_get_security_callback) *get_security_callback;
    __typeof__(SSL_CTX_set_security_callback) *set_security_callback;
    __typeof__(SSL_version) *version_of;
} libssl;

bool libssl_is_loaded(void);

/* False unless the shared libssl made this context. */
bool libssl_of(libssl *out, const SSL_CTX *context);

/* If the list is refused, the context and the error queue stay as they were. */
bool libssl_set_groups(const libssl *library, SSL_CTX *context, const char *list);

#endif
