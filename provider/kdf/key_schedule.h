/* The two steps of TLS 1.3's key schedule (RFC 8446, 7.1). */
#ifndef BRISK_PROVIDER_KDF_KEY_SCHEDULE_H
#define BRISK_PROVIDER_KDF_KEY_SCHEDULE_H

#include "provider/kdf/hmac.h"

/* Enough for any hybrid's shared secret, and short enough that a prefix and a label always fit
 * under their one length byte. */
enum { MAX_SCHEDULE_INPUT = 120, MAX_EXPANDED_BLOCKS = 255 };

/* Each string has at most MAX_SCHEDULE_INPUT bytes. */
typedef struct {
    const direct_digest *digest;
    byte_view key, salt, prefix, label, data;
} schedule_inputs;

/* HKDF-Expand-Label of the key, with `data` as its context. In: at most MAX_EXPANDED_BLOCKS
 * digests of output. */
void schedule_expand(uint8_t *out, size_t size, const schedule_inputs *in);

/* The next secret, of the digest's size: HKDF-Extract of the key, salted with Derive-Secret of the
 * secret before it, which is `salt`. Zeros stand in for either if it is empty. */
void schedule_extract(uint8_t *out, const schedule_inputs *in);

#endif
