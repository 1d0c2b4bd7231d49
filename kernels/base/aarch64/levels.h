/* The levels for little-endian ARMv8. See base/levels.h. */

#define EACH_TUNED_LEVEL(X, ...)                 \
    X(BRISK_AARCH64, aarch64, __VA_ARGS__)       \
    X(BRISK_AARCH64_N1, aarch64_n1, __VA_ARGS__) \
    X(BRISK_AARCH64_SHA3, aarch64_sha3, __VA_ARGS__)

/* Borrowed. */
#define brisk_wipe_registers_aarch64_n1 brisk_wipe_registers_aarch64
#define brisk_wipe_registers_aarch64_sha3 brisk_wipe_registers_aarch64

#define brisk_warm_aarch64 brisk_warm_portable
#define brisk_warm_aarch64_n1 brisk_warm_portable
#define brisk_warm_aarch64_sha3 brisk_warm_portable

#define brisk_sha512_aarch64 brisk_sha512_portable
#define brisk_sha512_aarch64_n1 brisk_sha512_portable
#define brisk_sha512_aarch64_sha3 brisk_sha512_portable

#define brisk_curve25519_aarch64_sha3 brisk_curve25519_aarch64

#define brisk_sm2_aarch64_n1 brisk_sm2_aarch64
#define brisk_sm2_aarch64_sha3 brisk_sm2_aarch64

#define brisk_mlkem_aarch64_n1 brisk_mlkem_aarch64
#define brisk_mlkem_aarch64_sha3 brisk_mlkem_aarch64

#define brisk_mldsa_aarch64_n1 brisk_mldsa_aarch64
#define brisk_mldsa_aarch64_sha3 brisk_mldsa_aarch64

#define brisk_aigis_aarch64 brisk_aigis_portable
#define brisk_aigis_aarch64_n1 brisk_aigis_portable
#define brisk_aigis_aarch64_sha3 brisk_aigis_portable

#define brisk_saber_aarch64 brisk_saber_portable
#define brisk_saber_aarch64_n1 brisk_saber_portable
#define brisk_saber_aarch64_sha3 brisk_saber_portable
