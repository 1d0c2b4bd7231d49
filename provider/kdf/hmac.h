/* HMAC (RFC 2104) over the digests of TLS 1.3's cipher suites, with no fetch and no allocation. */
#ifndef BRISK_PROVIDER_KDF_HMAC_H
#define BRISK_PROVIDER_KDF_HMAC_H

#include "provider/core/provider.h"

enum { MAX_DIGEST_BYTES = 48 };

typedef struct {
    const char *names[3]; /* the one that libssl uses comes first; NULL past the last */
    size_t size, block_size;
    /* Hashes the two strings end to end, and wipes its state. */
    void (*hash)(uint8_t *out, byte_view first, byte_view second);
} direct_digest;

/* NULL for any other digest. */
const direct_digest *direct_digest_named(const char *name);

/* `out` takes the digest's size, and may overlap either input. */
void hmac(const direct_digest *digest, uint8_t *out, byte_view key, byte_view message);

#endif
