#include "tests/soak/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/pem.h>
#include <openssl/rand.h>

server serving;
static const char *engine_path;

void give_up(const char *file, int line, const char *what)
{
    ERR_print_errors_fp(stderr);
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    _exit(1);
}

int status_of(pid_t child)
{
    int status = -1;

    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

void choose_server(const char *name)
{
    serving = strcmp(name, "stock") == 0      ? STOCK
              : strcmp(name, "provider") == 0 ? PROVIDER
                                              : LEGACY_ENGINE;
    engine_path = name;
}

#if OPENSSL_VERSION_MAJOR < 4
#include <openssl/engine.h>

static bool load_engine(library *out)
{
    OPENSSL_init_crypto(OPENSSL_INIT_ENGINE_DYNAMIC, NULL);
    ENGINE *engine = out->engine = ENGINE_by_id("dynamic");

    return engine != NULL && ENGINE_ctrl_cmd_string(engine, "SO_PATH", engine_path, 0) &&
           ENGINE_ctrl_cmd_string(engine, "LOAD", NULL, 0) &&
           ENGINE_ctrl_cmd_string(engine, "algorithms", "x25519 ed25519", 0) &&
           ENGINE_init(engine) && ENGINE_finish(engine) &&
           ENGINE_set_default(engine, ENGINE_METHOD_ALL);
}

static void unload_engine(void *engine)
{
    ENGINE_unregister_pkey_meths(engine);
    ENGINE_free(engine);
}

static bool engine_serves(const EVP_PKEY *key)
{
    const char *name = EVP_PKEY_size(key) == 32 ? "X25519" : "ED25519";
    ENGINE *engine = ENGINE_get_pkey_meth_engine(OBJ_sn2nid(name));
    bool is_ours = engine != NULL && strcmp(ENGINE_get_id(engine), "brisk") == 0;

    ENGINE_finish(engine);
    return is_ours;
}
#else
#define load_engine(out) false
#define ENGINE_ctrl_cmd_string(engine, name, value, is_optional) false
#define unload_engine(engine) (void)0
#define engine_serves(key) false
#endif

#if HAS_PROVIDERS
#include <pthread.h>

#include <openssl/provider.h>

static bool load_context(library *out)
{
    /* 3.0.2 has no lock for its list of configuration modules, and crashes even without brisk. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const bool takes_turns = OPENSSL_version_minor() == 0 && OPENSSL_version_patch() == 2;

    out->context = OSSL_LIB_CTX_new();
    if (takes_turns)
        pthread_mutex_lock(&lock);
    bool ok =
        out->context != NULL && OSSL_LIB_CTX_load_config(out->context, getenv("OPENSSL_CONF"));
    if (takes_turns)
        pthread_mutex_unlock(&lock);
    return ok;
}

bool library_lacks_brisk(const library *self)
{
    return serving == PROVIDER && !OSSL_PROVIDER_available(self->context, "brisk");
}

static bool print_provider_status(const library *self)
{
    const char *status = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr("buildinfo", &status, 0), OSSL_PARAM_END};
    OSSL_PROVIDER *loaded =
        OSSL_PROVIDER_try_load(self->context, serving == PROVIDER ? "brisk" : "default", 1);
    bool ok = loaded != NULL && OSSL_PROVIDER_get_params(loaded, params) && puts(status) != EOF &&
              fflush(stdout) == 0;

    if (loaded != NULL)
        OSSL_PROVIDER_unload(loaded);
    return ok;
}

bool is_brisks(const EVP_PKEY *key)
{
    return serving == LEGACY_ENGINE
               ? engine_serves(key)
               : strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "brisk") == 0;
}

uint64_t library_counter(const library *self, const char *name)
{
    OSSL_PROVIDER *brisk = OSSL_PROVIDER_try_load(self->context, "brisk", 1);
    uint64_t count = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_uint64(name, &count), OSSL_PARAM_END};

    REQUIRE(brisk != NULL && OSSL_PROVIDER_get_params(brisk, params));
    OSSL_PROVIDER_unload(brisk);
    return count;
}

EVP_PKEY_CTX *context_for_name(const library *self, const char *name)
{
    return EVP_PKEY_CTX_new_from_name(self->context, name, NULL);
}

EVP_PKEY_CTX *context_for_key(const library *self, EVP_PKEY *key)
{
    return EVP_PKEY_CTX_new_from_pkey(self->context, key, NULL);
}

bool begin_signature(const library *self, EVP_MD_CTX *digest, EVP_PKEY *key, bool is_signing)
{
    return (is_signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
               digest, NULL, NULL, self->context, NULL, key, NULL) > 0;
}

EVP_PKEY *read_key(const library *self, BIO *pem, bool is_private)
{
    return (is_private ? PEM_read_bio_PrivateKey_ex : PEM_read_bio_PUBKEY_ex)(pem, NULL, NULL, NULL,
                                                                              self->context, NULL);
}
#else
#define load_context(out) true
#define print_provider_status(self) true
#define OSSL_LIB_CTX_free(context) (void)0

bool library_lacks_brisk(const library *self ossl_unused)
{
    return false;
}

bool is_brisks(const EVP_PKEY *key)
{
    return engine_serves(key);
}

uint64_t library_counter(const library *self ossl_unused, const char *name)
{
    give_up(__FILE__, __LINE__, name);
}

EVP_PKEY_CTX *context_for_name(const library *self ossl_unused, const char *name)
{
    return EVP_PKEY_CTX_new_id(OBJ_sn2nid(name), NULL);
}

EVP_PKEY_CTX *context_for_key(const library *self ossl_unused, EVP_PKEY *key)
{
    return EVP_PKEY_CTX_new(key, NULL);
}

bool begin_signature(const library *self ossl_unused, EVP_MD_CTX *digest, EVP_PKEY *key,
                     bool is_signing)
{
    return (is_signing ? EVP_DigestSignInit : EVP_DigestVerifyInit)(digest, NULL, NULL, NULL, key) >
           0;
}

EVP_PKEY *read_key(const library *self ossl_unused, BIO *pem, bool is_private)
{
    return (is_private ? PEM_read_bio_PrivateKey : PEM_read_bio_PUBKEY)(pem, NULL, NULL, NULL);
}
#endif

library library_default(void)
{
    library made = {0};

    REQUIRE(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
    REQUIRE(serving != LEGACY_ENGINE || load_engine(&made));
    return made;
}

bool library_load(library *out)
{
    *out = (library){0};
    return OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL) &&
           (serving == LEGACY_ENGINE ? load_engine(out) : load_context(out));
}

void library_unload(library *self)
{
    if (self->engine != NULL)
        unload_engine(self->engine);
    if (self->context != NULL)
        OSSL_LIB_CTX_free(self->context);
    *self = (library){0};
}

bool library_print_status(const library *self)
{
    return serving == LEGACY_ENGINE ? ENGINE_ctrl_cmd_string(self->engine, "STATUS", NULL, 0)
                                    : print_provider_status(self);
}

static draw_watcher *watcher;

static int draw(unsigned char *out, int size)
{
    return RAND_OpenSSL()->bytes(out, size) > 0 ? watcher(out, (size_t)size) : 0;
}

void watch_draws(draw_watcher *after)
{
    static const RAND_METHOD method = {.bytes = draw};

    watcher = after;
    REQUIRE(RAND_set_rand_method(&method));
}
