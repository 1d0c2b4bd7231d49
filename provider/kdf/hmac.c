/* libcrypto's plain SHA-2 functions run the same assembly as its EVP ones. */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "provider/kdf/hmac.h"

#include <endian.h>
#include <string.h>

#include <openssl/sha.h>

#include <brisk/sm3.h>

enum { MAX_BLOCK_BYTES = 128 };

static void sm3(uint8_t *out, byte_view first, byte_view second)
{
    brisk_sm3_state state;

    brisk_sm3_init(&state);
    brisk_sm3_update(&state, first.data, first.size);
    brisk_sm3_update(&state, second.data, second.size);
    brisk_sm3_final(&state, out);
    explicit_bzero(&state, sizeof state);
}

#ifndef OPENSSL_NO_DEPRECATED_3_0
enum { MAX_PADDED_BYTES = MAX_BLOCK_BYTES + MAX_HMAC_MESSAGE_BYTES + MAX_BLOCK_BYTES + 16 };

/* Joins the strings and pads them as SHA-2 does. Returns the size, which is whole blocks. */
static size_t pad(uint8_t out[MAX_PADDED_BYTES], size_t block, byte_view first, byte_view second)
{
    const size_t size = first.size + second.size, padded = (size + block / 8 + block) & -block;
    const uint64_t bits = htobe64(8 * (uint64_t)size);

    append_bytes(append_bytes(out, first), second);
    out[size] = 0x80;
    memset(out + size + 1, 0, padded - size - 1);
    memcpy(out + padded - sizeof bits, &bits, sizeof bits);
    return padded;
}

/* One update with all the blocks, since libcrypto's AVX2 code takes two at a time. */
#define DEFINE_SHA2(name, NAME, state_type, block, to_big_endian)     \
    static void name(uint8_t *out, byte_view first, byte_view second) \
    {                                                                 \
        uint8_t padded[MAX_PADDED_BYTES];                             \
        const size_t size = pad(padded, block, first, second);        \
        state_type state;                                             \
        (void)NAME##_Init(&state);                                    \
        (void)NAME##_Update(&state, padded, size);                    \
        for (size_t i = 0; i < sizeof state.h / sizeof *state.h; i++) \
            state.h[i] = to_big_endian(state.h[i]);                   \
        memcpy(out, state.h, NAME##_DIGEST_LENGTH);                   \
        explicit_bzero(padded, size);                                 \
        explicit_bzero(&state, sizeof state);                         \
    }

DEFINE_SHA2(sha256, SHA256, SHA256_CTX, SHA256_CBLOCK, htobe32)
DEFINE_SHA2(sha384, SHA384, SHA512_CTX, SHA512_CBLOCK, htobe64)
#endif

static direct_digest digests[] = {
#ifndef OPENSSL_NO_DEPRECATED_3_0
    {{"SHA2-256", "SHA256", "SHA-256"}, SHA256_DIGEST_LENGTH, SHA256_CBLOCK, .hash = sha256},
    {{"SHA2-384", "SHA384", "SHA-384"}, SHA384_DIGEST_LENGTH, SHA512_CBLOCK, .hash = sha384},
#endif
    {{"SM3"}, BRISK_SM3_BYTES, BRISK_SM3_BLOCK_BYTES, .hash = sm3},
};

__attribute__((constructor)) static void compute_constants(void)
{
    static const uint8_t zeros[MAX_DIGEST_BYTES];

    for (direct_digest *next = digests; next < digests + sizeof digests / sizeof *digests; next++) {
        next->hash(next->empty_hash, (byte_view){0}, (byte_view){0});
        hmac(next, next->zero_mac, (byte_view){0}, (byte_view){zeros, next->size});
    }
}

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
