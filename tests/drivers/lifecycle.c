/* Uses the provider as programs do: from threads, across forks, in async jobs, and through many
 * loads. Prints every public key that it makes, and fails if any work is not brisk's. */
#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/async.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

enum { THREADS = 8, ROUNDS = 150, CHILDREN = 20, LOADS = 25 };

static OSSL_LIB_CTX *library;
static EVP_PKEY *shared_exchange_key, *shared_signing_key, *shared_kem_key,
    *shared_lattice_signing_key;
static bool may_be_stock;

static void require(bool condition, const char *what)
{
    if (!condition) {
        ERR_print_errors_fp(stderr);
        errx(1, "failed: %s", what);
    }
}

static EVP_PKEY *generate(const char *algorithm)
{
    EVP_PKEY *made = EVP_PKEY_Q_keygen(library, NULL, algorithm);
    uint8_t raw[32];
    char line[2 * sizeof raw + 1];
    size_t size = sizeof raw;

    require(made != NULL && EVP_PKEY_get_raw_public_key(made, raw, &size), algorithm);
    require(may_be_stock ||
                strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(made)), "brisk") == 0,
            "brisk makes the key");
    OPENSSL_buf2hexstr_ex(line, sizeof line, NULL, raw, size, '\0');
    line[sizeof line - 1] = '\n';
    require(write(STDOUT_FILENO, line, sizeof line) == sizeof line, "write");
    return made;
}

static void derive(uint8_t secret[32], EVP_PKEY *own, EVP_PKEY *peer)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, own, NULL);
    size_t size = 32;

    require(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0 &&
                EVP_PKEY_derive(context, secret, &size) > 0,
            "derive");
    EVP_PKEY_CTX_free(context);
}

static void sign_and_verify(EVP_PKEY *signer, const uint8_t message[32])
{
    EVP_MD_CTX *signing = EVP_MD_CTX_new(), *verifying = EVP_MD_CTX_new();
    uint8_t signature[2420];
    size_t size = sizeof signature;

    require(EVP_DigestSignInit_ex(signing, NULL, NULL, library, NULL, signer, NULL) > 0 &&
                EVP_DigestSign(signing, signature, &size, message, 32) > 0 &&
                EVP_DigestVerifyInit_ex(verifying, NULL, NULL, library, NULL, signer, NULL) > 0 &&
                EVP_DigestVerify(verifying, signature, size, message, 32) > 0,
            "sign and verify");
    EVP_MD_CTX_free(signing);
    EVP_MD_CTX_free(verifying);
}

static void encapsulate_and_decapsulate(EVP_PKEY *recipient)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(library, recipient, NULL);
    uint8_t ciphertext[1120], sent[64], received[64];
    size_t size = sizeof ciphertext, sent_size = sizeof sent, received_size = sizeof received;

    require(EVP_PKEY_encapsulate_init(context, NULL) > 0 &&
                EVP_PKEY_encapsulate(context, ciphertext, &size, sent, &sent_size) > 0 &&
                EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
                EVP_PKEY_decapsulate(context, received, &received_size, ciphertext, size) > 0 &&
                memcmp(sent, received, sent_size) == 0,
            "encapsulate and decapsulate");
    EVP_PKEY_CTX_free(context);
}

/* Makes two keys, and uses them and the shared ones. */
static void work(int rounds)
{
    for (int round = 0; round < rounds; round++) {
        EVP_PKEY *exchange_key = generate("X25519"), *signing_key = generate("ED25519");
        uint8_t ours[32], theirs[32];

        derive(ours, exchange_key, shared_exchange_key);
        derive(theirs, shared_exchange_key, exchange_key);
        require(memcmp(ours, theirs, sizeof ours) == 0, "both sides agree");
        sign_and_verify(signing_key, ours);
        sign_and_verify(shared_signing_key, ours);
        if (shared_kem_key != NULL) {
            encapsulate_and_decapsulate(shared_kem_key);
            sign_and_verify(shared_lattice_signing_key, ours);
        }
        EVP_PKEY_free(exchange_key);
        EVP_PKEY_free(signing_key);
    }
    require(ERR_peek_error() == 0, "the error queue stays empty");
}

/* NULL if neither brisk nor the host has it. On 3.0, EVP_PKEY_Q_keygen would refuse the name. */
static EVP_PKEY *generate_post_quantum(const char *algorithm)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, algorithm, NULL);
    EVP_PKEY *made = NULL;

    require((context == NULL && may_be_stock) ||
                (EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_generate(context, &made) > 0),
            algorithm);
    ERR_clear_error();
    EVP_PKEY_CTX_free(context);
    return made;
}

static void make_shared_keys(void)
{
    shared_kem_key = generate_post_quantum("ML-KEM-768");
    shared_lattice_signing_key = generate_post_quantum("ML-DSA-44");
    shared_exchange_key = generate("X25519");
    shared_signing_key = generate("ED25519");
}

static void free_shared_keys(void)
{
    EVP_PKEY_free(shared_exchange_key);
    EVP_PKEY_free(shared_signing_key);
    EVP_PKEY_free(shared_kem_key);
    EVP_PKEY_free(shared_lattice_signing_key);
}

static uint64_t counter(const char *name)
{
    OSSL_PROVIDER *brisk = OSSL_PROVIDER_try_load(library, "brisk", 1);
    uint64_t count = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_uint64(name, &count), OSSL_PARAM_END};

    require(brisk != NULL && OSSL_PROVIDER_get_params(brisk, params), name);
    OSSL_PROVIDER_unload(brisk);
    return count;
}

static void *work_in_thread(void *unused)
{
    work(ROUNDS);
    return unused;
}

static void threads(void)
{
    pthread_t workers[THREADS];

    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&workers[i], NULL, work_in_thread, NULL) == 0, "a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
    require(counter("x25519.derive") == UINT64_C(2) * THREADS * ROUNDS, "no count is lost");
}

static void forks(void)
{
    work(ROUNDS); /* leaves both stores well stocked */
    for (int i = 0; i < CHILDREN; i++) {
        int status;
        pid_t child = fork();

        if (child == 0) {
            work(10);
            require(counter("x25519.keygen") == 10, "a child counts from zero");
            _exit(0);
        }
        work(1);
        require(waitpid(child, &status, 0) == child && status == 0, "the child");
    }
}

static int work_in_job(void *unused)
{
    (void)unused;
    work(ROUNDS);
    return 1;
}

static void async_job(void)
{
    ASYNC_JOB *job = NULL;
    ASYNC_WAIT_CTX *waiting = ASYNC_WAIT_CTX_new();
    int result = 0;

    require(ASYNC_start_job(&job, waiting, &result, work_in_job, NULL, 0) == ASYNC_FINISH && result,
            "the job finishes");
    ASYNC_WAIT_CTX_free(waiting);
    ASYNC_cleanup_thread();
}

static bool is_mapped(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[1024];
    bool found = false;

    require(maps != NULL, "/proc/self/maps");
    while (!found && fgets(line, sizeof line, maps) != NULL)
        found = strstr(line, "/brisk.so") != NULL;
    (void)fclose(maps);
    return found;
}

/* Two library contexts at a time, and none in between, so that the module is unloaded. */
static void reloads(void)
{
    require(OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL), "start");
    for (int i = 0; i < LOADS; i++) {
        OSSL_LIB_CTX *both[2] = {OSSL_LIB_CTX_new(), OSSL_LIB_CTX_new()};

        for (int j = 0; j < 2; j++)
            require(OSSL_LIB_CTX_load_config(both[j], getenv("OPENSSL_CONF")), "loading");
        for (int j = 0; j < 2; j++) {
            library = both[j];
            make_shared_keys();
            work(3);
            require(counter("x25519.derive") == 6, "each instance counts alone");
            free_shared_keys();
            require(is_mapped(), "the module is mapped");
            OSSL_LIB_CTX_free(library);
        }
        require(!is_mapped(), "the module is unloaded");
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"threads", threads}, {"forks", forks}, {"async", async_job}};

    require(argc == 2, "one argument");
    if (strcmp(argv[1], "reloads") == 0) {
        reloads();
        return 0;
    }
    /* For a trace of the system calls made after loading, with or without brisk. */
    may_be_stock = strcmp(argv[1], "few") == 0;
    require(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL) &&
                OSSL_PROVIDER_available(NULL, "default"),
            "start");
    (void)access("loaded", F_OK);
    make_shared_keys();
    work(may_be_stock ? 5 : 0);
    (void)access("finished", F_OK);
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (strcmp(argv[1], modes[i].name) == 0)
            modes[i].run();
    free_shared_keys();
    return 0;
}
