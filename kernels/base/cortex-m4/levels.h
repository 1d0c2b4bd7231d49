/* The levels for the Cortex-M4. See base/levels.h. */

#define EACH_TUNED_LEVEL(X, ...) X(BRISK_CORTEX_M4, cortex_m4, __VA_ARGS__)

/* Borrowed. */
#define brisk_warm_cortex_m4 brisk_warm_portable

#define brisk_sha512_cortex_m4 brisk_sha512_portable

#define brisk_curve25519_cortex_m4 brisk_curve25519_portable

#define brisk_sm2_cortex_m4 brisk_sm2_portable

#define brisk_saber_cortex_m4 brisk_saber_portable
