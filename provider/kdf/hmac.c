/* libcrypto's plain SHA-2 functions run the same assembly as its EVP ones. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "provider/kdf/hmac.h"

#include <string.h>

#include <openssl/sha.h>

#include <brisk/sm3.h>

enum { MAX_BLOCK_BYTES = 128 };

#define DEFINE_HASH(name, state_type, init, update, final)            \
    static void name(uint8_t *out, byte_view first, byte_view second) \
    {                                                                 \
        state_type state;                                             \
        (void)init(&state);                                           \
        (void)update(&state, first.data, first.size);                 \
        (void)update(&state, second.data, second.size);               \
        (void)(final);                                                \
        explicit_bzero(&state, sizeof state);                         \
    }

DEFINE_HASH(sm3, brisk_sm3_state, brisk_sm3_init, brisk_sm3_update, brisk_sm3_final(&state, out))
#ifndef OPENSSL_NO_DEPRECATED_3_0
DEFINE_HASH(sha256, SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final(out, &state))
DEFINE_HASH(sha384, SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final(out, &state))
#endif

static const direct_digest digests[] = {
#ifndef OPENSSL_NO_DEPRECATED_3_0
    {{"SHA2-256", "SHA256", "SHA-256"}, SHA256_DIGEST_LENGTH, SHA256_CBLOCK, sha256},
    {{"SHA2-384", "SHA384", "SHA-384"}, SHA384_DIGEST_LENGTH, SHA512_CBLOCK, sha384},
#endif
    {{"SM3"}, BRISK_SM3_BYTES, BRISK_SM3_BLOCK_BYTES, sm3},
};

const direct_digest *direct_digest_named(const char *name)
{
    const size_t length = strlen(name);

    for (size_t alias = 0; alias < sizeof digests->names / sizeof *digests->names; alias++)
        for (size_t i = 0; i < sizeof digests / sizeof *digests; i++)
            if (digests[i].names[alias] != NULL &&
                text_equals(name, length, digests[i].names[alias]))
                return &digests[i];
    return NULL;
}

static void mask_key(uint8_t padded[MAX_BLOCK_BYTES], uint8_t mask)
{
    for (size_t i = 0; i < MAX_BLOCK_BYTES; i++)
        padded[i] ^= mask;
}

void hmac(const direct_digest *digest, uint8_t *out, byte_view key, byte_view message)
{
    enum { INNER_PAD = 0x36, OUTER_PAD = 0x5c };
    uint8_t padded[MAX_BLOCK_BYTES] = {0}, inner[MAX_DIGEST_BYTES];
    const byte_view block = {padded, digest->block_size};

    if (key.size > block.size)
        digest->hash(padded, key, (byte_view){0});
    else if (key.size > 0)
        memcpy(padded, key.data, key.size);
    mask_key(padded, INNER_PAD);
    digest->hash(inner, block, message);
    mask_key(padded, INNER_PAD ^ OUTER_PAD);
    digest->hash(out, block, (byte_view){inner, digest->size});
    explicit_bzero(padded, sizeof padded);
    explicit_bzero(inner, sizeof inner);
}
