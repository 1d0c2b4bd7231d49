/* An OpenSSL with brisk in it, behind calls that suit 1.1.1 as well as later releases. */
#ifndef BRISK_TESTS_SOAK_LIBRARY_H
#define BRISK_TESTS_SOAK_LIBRARY_H

#define OPENSSL_SUPPRESS_DEPRECATED

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include <openssl/err.h>
#include <openssl/evp.h>

#define HAS_PROVIDERS (OPENSSL_VERSION_NUMBER >= 0x30000000)

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(__FILE__, __LINE__, #condition))
_Noreturn void give_up(const char *file, int line, const char *what);

/* Waits for it. */
int status_of(pid_t child);

typedef enum { STOCK, PROVIDER, LEGACY_ENGINE } server;
extern server serving;

/* `name` is "stock" or "provider", which OPENSSL_CONF must match, or else the ENGINE's path. */
void choose_server(const char *name);

typedef struct {
    void *context; /* an OSSL_LIB_CTX; NULL for the default one, and with the ENGINE */
    void *engine;
} library;

/* As a program gets it by default. A process calls this or else library_load(), not both. */
library library_default(void);

/* An instance of its own. `out` needs library_unload() even after a failure. */
bool library_load(library *out);
void library_unload(library *self);

/* A host goes on without a provider that fails to start, and may drop its errors. */
bool library_lacks_brisk(const library *self);

bool library_print_status(const library *self);

/* Whether brisk, rather than the host, serves this key. */
bool is_brisks(const EVP_PKEY *key);

/* One of the provider's counters. */
uint64_t library_counter(const library *self, const char *name);

EVP_PKEY_CTX *context_for_name(const library *self, const char *name);
EVP_PKEY_CTX *context_for_key(const library *self, EVP_PKEY *key);
bool begin_signature(const library *self, EVP_MD_CTX *digest, EVP_PKEY *key, bool is_signing);
EVP_PKEY *read_key(const library *self, BIO *pem, bool is_private);

/* Stands between the host's DRBG and all that draw from it. `after` sees each draw once it is
 * made, and returns the verdict. */
typedef int draw_watcher(uint8_t *bytes, size_t size);
void watch_draws(draw_watcher *after);

#endif
