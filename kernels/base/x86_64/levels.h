/* The levels for x86-64. See base/levels.h. */

#define EACH_TUNED_LEVEL(X, ...)     \
    X(BRISK_AVX2, avx2, __VA_ARGS__) \
    X(BRISK_AVX512, avx512, __VA_ARGS__)

/* Borrowed. */
#define brisk_aigis_avx512 brisk_aigis_avx2

#define brisk_saber_avx512 brisk_saber_avx2
