/* The levels for x86-64. See base/levels.h. */

#define EACH_TUNED_LEVEL(X, ...)             \
    X(BRISK_AVX2, avx2, __VA_ARGS__)         \
    X(BRISK_AVX512VL, avx512vl, __VA_ARGS__) \
    X(BRISK_AVX512, avx512, __VA_ARGS__)

/* Borrowed. */
#define brisk_warm_avx512vl brisk_warm_avx2

#define brisk_sha512_avx512vl brisk_sha512_avx2

#define brisk_curve25519_avx512vl brisk_curve25519_avx2

#define brisk_sm2_avx512vl brisk_sm2_avx2

#define brisk_mlkem_avx512vl brisk_mlkem_avx2

#define brisk_mldsa_avx512vl brisk_mldsa_avx2

#define brisk_aigis_avx512vl brisk_aigis_avx2
#define brisk_aigis_avx512 brisk_aigis_avx2

#define brisk_saber_avx512vl brisk_saber_avx2
#define brisk_saber_avx512 brisk_saber_avx2
