/* Whole operations, which between them make every constant-time call of the SM2 seam. */
#include <brisk/sm2.h>

#include "tests/cross/windows.h"

enum { SECRET = SAME_TRACE | WIPES_STACK };

WINDOW_GROUP(sm2)
{
    static uint8_t d[32], random[32], e[32], point[64], product[64], signature[64];
    static brisk_sm2_signer signer;

    draw_secret(d, sizeof d);
    d[0] &= 0x7f;
    d[31] |= 1;
    draw_secret(random, sizeof random);
    draw_public(e, sizeof e);
    WINDOW(SECRET, "SM2 keygen", brisk_sm2_public_key(level, point, d),
           brisk_sm2_signer_init(&signer, d));
    WINDOW(SECRET, "SM2 derive", brisk_sm2_multiply(level, product, d, point));
    WINDOW(SECRET, "SM2 sign", brisk_sm2_sign(level, signature, &signer, e, random));
    WINDOW(PUBLIC, "SM2 verify", brisk_sm2_verify(level, signature, point, e));
}
