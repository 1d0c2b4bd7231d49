#include "provider/keys/secret.h"

#include <string.h>
#include <unistd.h>

#include <brisk/keccak.h>
#include <openssl/crypto.h>

bool secret_allocate(const provider *owner, secret *out, size_t size)
{
    *out = (secret){.bytes = provider_alloc(owner, size), .size = size};
    return out->bytes != NULL;
}

/* Far faster than OpenSSL's own wipe. */
static void wipe_and_free(uint8_t *bytes, size_t size)
{
    if (bytes != NULL)
        explicit_bzero(bytes, size);
    OPENSSL_free(bytes);
}

/* SHAKE256 of a letter for its use, a seal and more. */
typedef struct {
    uint8_t use;
    const uint8_t *seal;
    byte_view input;
    uint8_t *out;
    size_t size;
} hash_job;

static int hash(void *argument)
{
    const hash_job *job = argument;
    brisk_keccak_state state;

    brisk_keccak_init(BRISK_PORTABLE, &state, BRISK_SHAKE256);
    brisk_keccak_absorb(&state, &job->use, 1);
    brisk_keccak_absorb(&state, job->seal, SEAL_BYTES);
    brisk_keccak_absorb(&state, job->input.data, job->input.size);
    brisk_keccak_squeeze(&state, job->out, job->size);
    explicit_bzero(&state, sizeof state);
    return 1;
}

/* A new copy of the bytes: sealed if they are plain, and plain if they are sealed. */
static uint8_t *apply_seal(const provider *owner, const secret *self, const uint8_t *seal)
{
    uint8_t *out = provider_alloc(owner, self->size);
    hash_job stream = {'s', seal, {self->nonce, sizeof self->nonce}, out, self->size};

    if (out == NULL || !provider_run(owner, hash, &stream)) {
        OPENSSL_free(out);
        return NULL;
    }
    for (size_t i = 0; i < self->size; i++)
        out[i] ^= self->bytes[i];
    return out;
}

static uint8_t *new_seal(const provider *owner)
{
    uint8_t *seal = OPENSSL_secure_zalloc(SEAL_BYTES);

    if (seal == NULL)
        FAIL(owner, OUT_OF_MEMORY, "the secure heap is full");
    return seal;
}

static void free_seal(uint8_t *seal)
{
    if (seal != NULL)
        OPENSSL_secure_clear_free(seal, SEAL_BYTES);
}

static uint8_t *own_seal(const provider *owner, byte_view root)
{
    uint8_t *seal = new_seal(owner);
    hash_job digest = {'k', seal, root, seal, SEAL_BYTES};

    if (seal != NULL && root.size == SEAL_BYTES)
        return memcpy(seal, root.data, SEAL_BYTES);
    if (seal != NULL && provider_run(owner, hash, &digest))
        return seal;
    free_seal(seal);
    return NULL;
}

/* From the kernel, since the host draws nothing from the program's generator to import a key. */
static uint8_t *random_seal(const provider *owner)
{
    uint8_t *seal = new_seal(owner);

    if (seal == NULL || getentropy(seal, SEAL_BYTES) == 0)
        return seal;
    free_seal(seal);
    FAIL(owner, NO_RANDOMNESS, "getentropy failed");
    return NULL;
}

static uint8_t *share_seal(const provider *owner, shared_seal *shared)
{
    pthread_mutex_lock(&shared->lock);
    uint8_t *seal = shared->users > 0 ? shared->bytes : random_seal(owner);

    shared->bytes = seal;
    shared->users += seal != NULL;
    pthread_mutex_unlock(&shared->lock);
    return seal;
}

static void release_seal(uint8_t *seal, shared_seal *shared)
{
    if (seal != NULL && shared != NULL) {
        pthread_mutex_lock(&shared->lock);
        seal = --shared->users == 0 ? seal : NULL;
        pthread_mutex_unlock(&shared->lock);
    }
    free_seal(seal);
}

/* The nonce is a keyed hash of the secret, so not even a forked child repeats one for another. */
bool secret_seal(const provider *owner, secret *self, size_t root_size, shared_seal *shared)
{
    const byte_view root = {self->bytes, root_size};

    if (!CRYPTO_secure_malloc_initialized())
        return true;
    uint8_t *seal = shared != NULL ? share_seal(owner, shared) : own_seal(owner, root);
    hash_job nonce = {'n', seal, root, self->nonce, sizeof self->nonce};
    uint8_t *sealed = seal != NULL && (shared == NULL || provider_run(owner, hash, &nonce))
                          ? apply_seal(owner, self, seal)
                          : NULL;

    if (sealed == NULL) {
        release_seal(seal, shared);
        return false;
    }
    wipe_and_free(self->bytes, self->size);
    self->bytes = sealed;
    self->seal = seal;
    self->shared = shared;
    return true;
}

const uint8_t *secret_open(const provider *owner, const secret *self)
{
    return self->seal != NULL ? apply_seal(owner, self, self->seal) : self->bytes;
}

void secret_close(const secret *self, const uint8_t *plain)
{
    if (plain != self->bytes)
        wipe_and_free((uint8_t *)plain, self->size);
}

void secret_free(secret *self)
{
    wipe_and_free(self->bytes, self->size);
    release_seal(self->seal, self->shared);
    *self = (secret){0};
}
