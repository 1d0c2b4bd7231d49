/* The hash that Ed25519 signing and verification share. */
#ifndef BRISK_CURVE25519_ED25519_HASH_H
#define BRISK_CURVE25519_ED25519_HASH_H

#include <brisk/curve25519.h>
#include <brisk/sha512.h>

#include "curve25519/scalar.h"

/* SHA-512(dom2 || first || second || message) mod L. */
static inline scalar hash_to_scalar(brisk_level level, const brisk_ed25519_domain *domain,
                                    const uint8_t first[32], const uint8_t *second,
                                    size_t second_size, const uint8_t *message, size_t size)
{
    brisk_sha512_state hash;
    uint8_t digest[BRISK_SHA512_BYTES];

    brisk_sha512_init(level, &hash);
    if (domain != NULL) {
        const uint8_t flags[2] = {domain->prehashed, domain->context_size};

        brisk_sha512_update(&hash, (const uint8_t *)"SigEd25519 no Ed25519 collisions", 32);
        brisk_sha512_update(&hash, flags, sizeof flags);
        brisk_sha512_update(&hash, domain->context, domain->context_size);
    }
    brisk_sha512_update(&hash, first, 32);
    brisk_sha512_update(&hash, second, second_size);
    brisk_sha512_update(&hash, message, size);
    brisk_sha512_final(&hash, digest);
    return brisk_scalar_from_digest(digest);
}

#endif
