/* Whole operations, which between them make every constant-time call of the Curve25519 and SHA-512
 * seams. */
#include <brisk/curve25519.h>

#include "tests/cross/windows.h"

enum { BATCH = 16, SECRET = SAME_TRACE | WIPES_STACK };

WINDOW_GROUP(curve25519)
{
    static uint8_t keys[32 * BATCH], public_keys[32 * BATCH], peer[32], message[64], signature[64];
    static brisk_ed25519_signer signer;

    draw_secret(keys, sizeof keys);
    draw_secret(message, sizeof message);
    draw_public(peer, sizeof peer);
    WINDOW(SECRET, "X25519 keygen", brisk_x25519_public_keys(level, public_keys, keys, 1));
    WINDOW(SECRET, "X25519 keygen, 16 keys",
           brisk_x25519_public_keys(level, public_keys, keys, BATCH));
    WINDOW(SECRET, "X25519 derive", brisk_x25519(level, public_keys, keys, peer));
    WINDOW(SECRET, "Ed25519 keygen, 16 keys",
           brisk_ed25519_public_keys(level, public_keys, keys, BATCH));
    WINDOW(SECRET, "Ed25519 keygen", brisk_ed25519_signer_init(level, &signer, keys, NULL));
    WINDOW(SECRET, "Ed25519 sign",
           brisk_ed25519_sign(level, signature, &signer, NULL, message, sizeof message));
    WINDOW(PUBLIC, "Ed25519 verify",
           brisk_ed25519_verify(level, signature, public_keys, NULL, message, sizeof message));
}
