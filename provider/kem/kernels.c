#include "provider/kem/kernels.h"

static bool mlkem_check_public(brisk_level level, const void *set, const uint8_t *public_key)
{
    return brisk_mlkem_check_public(level, set, public_key);
}

#define SAME_VERDICT(SCHEME, NAME) ((int)BRISK_##SCHEME##_KEY_##NAME == (int)KEM_KEY_##NAME)

/* The functions differ between schemes only in the types of their pointers. */
#define DEFINE_KERNELS(scheme, SCHEME, range, check)                                               \
    _Static_assert(SAME_VERDICT(SCHEME, OK) && SAME_VERDICT(SCHEME, OUT_OF_RANGE) &&               \
                       SAME_VERDICT(SCHEME, WRONG_HASH) &&                                         \
                       (int)BRISK_##SCHEME##_SEED_BYTES <= (int)MAX_KEM_SEED_BYTES,                \
                   #scheme " fits the interface");                                                 \
    static void scheme##_keypair(brisk_level level, const void *set, uint8_t *private_key,         \
                                 void *expanded, const uint8_t *seed)                              \
    {                                                                                              \
        brisk_##scheme##_keypair(level, set, private_key, expanded, seed);                         \
    }                                                                                              \
    static void scheme##_expand(brisk_level level, const void *set, void *expanded,                \
                                const uint8_t *public_key)                                         \
    {                                                                                              \
        (void)brisk_##scheme##_expand(level, set, expanded, public_key);                           \
    }                                                                                              \
    static kem_verdict scheme##_check(brisk_level level, const void *set,                          \
                                      const uint8_t *private_key, const void *expanded)            \
    {                                                                                              \
        return (kem_verdict)brisk_##scheme##_check_private(level, set, private_key, expanded);     \
    }                                                                                              \
    static void scheme##_encapsulate(brisk_level level, const void *set, uint8_t *ciphertext,      \
                                     uint8_t *shared, const void *expanded, const uint8_t *random) \
    {                                                                                              \
        brisk_##scheme##_encapsulate(level, set, ciphertext, shared, expanded, random);            \
    }                                                                                              \
    static void scheme##_decapsulate(brisk_level level, const void *set, uint8_t *shared,          \
                                     const uint8_t *private_key, const void *expanded,             \
                                     const uint8_t *ciphertext)                                    \
    {                                                                                              \
        brisk_##scheme##_decapsulate(level, set, shared, private_key, expanded, ciphertext);       \
    }                                                                                              \
    const kem_kernels SCHEME##_KERNELS = {                                                         \
        .seed_size = BRISK_##SCHEME##_SEED_BYTES,                                                  \
        .secret_range = (range),                                                                   \
        .keypair = scheme##_keypair,                                                               \
        .check_public = (check),                                                                   \
        .expand = scheme##_expand,                                                                 \
        .check_private = scheme##_check,                                                           \
        .encapsulate = scheme##_encapsulate,                                                       \
        .decapsulate = scheme##_decapsulate,                                                       \
    }

DEFINE_KERNELS(mlkem, MLKEM, "below q", mlkem_check_public);
DEFINE_KERNELS(aigis, AIGIS, "below q", NULL);
DEFINE_KERNELS(saber, SABER, "within the secret's range", NULL);
