/* SM2 encryption (GB/T 32918.4, 6.1 and 7.1). */
#include "sm2/curve.h"

/* out = in xor KDF(shared). Says whether the key stream had a byte that is not zero. */
static bool apply_key_stream(uint8_t *out, const uint8_t *in, size_t size, const uint8_t shared[64])
{
    brisk_sm3_state prefix;
    uint8_t any = 0;

    brisk_sm3_init(&prefix);
    brisk_sm3_update(&prefix, shared, 64);
    for (size_t done = 0; done < size; done += BRISK_SM3_BYTES) {
        brisk_sm3_state hash = prefix;
        uint8_t counter[8], block[BRISK_SM3_BYTES];

        store_be64(counter, done / BRISK_SM3_BYTES + 1);
        brisk_sm3_update(&hash, counter + 4, 4);
        brisk_sm3_final(&hash, block);
        for (size_t i = 0; i < min_size(sizeof block, size - done); i++) {
            out[done + i] = in[done + i] ^ block[i];
            any |= block[i];
        }
    }
    return ~mask_if_zero(any) & 1;
}

static void authenticate(uint8_t c3[32], const uint8_t *message, size_t size,
                         const uint8_t shared[64])
{
    brisk_sm3_state hash;

    brisk_sm3_init(&hash);
    brisk_sm3_update(&hash, shared, 32);
    brisk_sm3_update(&hash, message, size);
    brisk_sm3_update(&hash, shared + 32, 32);
    brisk_sm3_final(&hash, c3);
}

static NOINLINE bool encrypt(brisk_level level, uint8_t c3[32], uint8_t *c2,
                             const uint8_t public_key[64], const uint8_t *message, size_t size,
                             const uint8_t k[32])
{
    uint8_t shared[64];

    brisk_sm2_multiply(level, shared, k, public_key);
    authenticate(c3, message, size, shared);
    /* Public: a k that fails is thrown away. */
    return declassify_bool(apply_key_stream(c2, message, size, shared));
}

bool brisk_sm2_encrypt(brisk_level level, uint8_t c1[64], uint8_t c3[32], uint8_t *c2,
                       const uint8_t public_key[64], const uint8_t *message, size_t size,
                       const uint8_t k[32])
{
    brisk_sm2_public_key(level, c1, k);
    bool is_hidden = encrypt(level, c3, c2, public_key, message, size, k);

    if (!is_hidden)
        wipe(c2, size);
    wipe_traces(level, SM2_STACK);
    return is_hidden;
}

/* An all-zero key stream is accepted, since OpenSSL 3 makes one in 256 one-byte messages so. */
static NOINLINE bool decrypt(brisk_level level, uint8_t *message, const uint8_t d[32],
                             const uint8_t c1[64], const uint8_t c3[32], const uint8_t *c2,
                             size_t size)
{
    uint8_t shared[64], expected[32];

    brisk_sm2_multiply(level, shared, d, c1);
    apply_key_stream(message, c2, size, shared);
    authenticate(expected, message, size, shared);
    /* Public: the caller reports whether C3 was right. */
    return declassify_bool(mask_if_equal(expected, c3, 32) & 1);
}

bool brisk_sm2_decrypt(brisk_level level, uint8_t *message, const uint8_t d[32],
                       const uint8_t c1[64], const uint8_t c3[32], const uint8_t *c2, size_t size)
{
    bool is_right = decrypt(level, message, d, c1, c3, c2, size);

    if (!is_right)
        wipe(message, size);
    wipe_traces(level, SM2_STACK);
    return is_right;
}
