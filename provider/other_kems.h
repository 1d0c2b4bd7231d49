/* The KEMs that are no standard. A row here gives one its key type, a hybrid with X25519, their
 * key management and encapsulation, and a TLS group. docs/other-kems.md describes them. */
#ifndef BRISK_PROVIDER_OTHER_KEMS_H
#define BRISK_PROVIDER_OTHER_KEMS_H

/* After `X`, which is passed through: the kernel's set, the runtime's algorithm, the key's name,
 * the group's name and its private-use code point, the scheme, the argument of its size macros,
 * and the bits of security to report. */
/* clang-format off */
#define EACH_OTHER_KEM(ROW, X) \
    ROW(X, aigis1,     AIGIS1,     "Aigis-enc-1", "X25519AigisEnc1",  0xfea1, AIGIS, 1, 80) \
    ROW(X, aigis2,     AIGIS2,     "Aigis-enc-2", "X25519AigisEnc2",  0xfea2, AIGIS, 2, 128) \
    ROW(X, aigis3,     AIGIS3,     "Aigis-enc-3", "X25519AigisEnc3",  0xfea3, AIGIS, 3, 128) \
    ROW(X, aigis4,     AIGIS4,     "Aigis-enc-4", "X25519AigisEnc4",  0xfea4, AIGIS, 4, 192) \
    ROW(X, lightsaber, LIGHTSABER, "LightSaber",  "X25519LightSaber", 0xfeb1, SABER, 2, 128) \
    ROW(X, saber,      SABER,      "Saber",       "X25519Saber",      0xfeb2, SABER, 3, 192) \
    ROW(X, firesaber,  FIRESABER,  "FireSaber",   "X25519FireSaber",  0xfeb3, SABER, 4, 256)
/* clang-format on */

#define BOTH_KEY_TYPES(X, set, ...) X(set) X(x25519_##set)

#endif
