/* What an X25519 or Ed25519 key keeps as its secret. */
#ifndef BRISK_PROVIDER_CURVE25519_KEYS_H
#define BRISK_PROVIDER_CURVE25519_KEYS_H

#include <brisk/curve25519.h>

#include "provider/key.h"

/* An X25519 secret is just the private key. */
typedef struct {
    uint8_t private_key[BRISK_CURVE25519_KEY_BYTES];
    brisk_ed25519_signer signer; /* holds the true public key, whatever was imported beside it */
} ed25519_secret;

#endif
