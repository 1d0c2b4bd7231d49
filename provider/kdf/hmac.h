/* HMAC (RFC 2104) over the digests of TLS 1.3's cipher suites, with no fetch and no allocation. */
#ifndef BRISK_PROVIDER_KDF_HMAC_H
#define BRISK_PROVIDER_KDF_HMAC_H

#include <string.h>

#include "provider/core/provider.h"

enum { MAX_DIGEST_BYTES = 48, MAX_HMAC_MESSAGE_BYTES = 416 };

/* Returns the new end. */
static inline uint8_t *append_bytes(uint8_t *end, byte_view bytes)
{
    return bytes.size > 0 ? mempcpy(end, bytes.data, bytes.size) : end;
}

typedef struct {
    const char *names[3]; /* the one that libssl uses comes first; NULL past the last */
    size_t size, block_size;
    /* Hashes the two strings end to end, and wipes its state. In: at most a block more than
     * MAX_HMAC_MESSAGE_BYTES. */
    void (*hash)(uint8_t *out, byte_view first, byte_view second);
    /* Every handshake needs these two: the hash of nothing, and the HMAC of a digest's worth of
     * zeros under a key of zeros. */
    uint8_t empty_hash[MAX_DIGEST_BYTES], zero_mac[MAX_DIGEST_BYTES];
} direct_digest;

/* NULL for any other digest. */
const direct_digest *direct_digest_named(const char *name);

/* `out` takes the digest's size, and may overlap either input. In: a key and a message of at most
 * MAX_HMAC_MESSAGE_BYTES each. */
void hmac(const direct_digest *digest, uint8_t *out, byte_view key, byte_view message);

#endif
