/* The kernels of the lattice KEMs, behind one interface. `set` is the scheme's own. */
#ifndef BRISK_PROVIDER_KEM_KERNELS_H
#define BRISK_PROVIDER_KEM_KERNELS_H

#include <brisk/aigis.h>
#include <brisk/mlkem.h>
#include <brisk/saber.h>

enum { MAX_KEM_SEED_BYTES = 96 };

typedef enum {
    KEM_KEY_OK,
    KEM_KEY_OUT_OF_RANGE,
    KEM_KEY_WRONG_HASH,
    KEM_KEY_NOT_A_PAIR
} kem_verdict;

typedef struct {
    size_t seed_size;
    const char *secret_range; /* completes "a coefficient of the private key is not ..." */
    void (*keypair)(brisk_level level, const void *set, uint8_t *private_key, void *expanded,
                    const uint8_t *seed);
    /* False if a coefficient is not below q. NULL if every string is a key. */
    bool (*check_public)(brisk_level level, const void *set, const uint8_t *public_key);
    void (*expand)(brisk_level level, const void *set, void *expanded, const uint8_t *public_key);
    kem_verdict (*check_private)(brisk_level level, const void *set, const uint8_t *private_key,
                                 const void *expanded);
    void (*encapsulate)(brisk_level level, const void *set, uint8_t *ciphertext, uint8_t *shared,
                        const void *expanded, const uint8_t *random);
    void (*decapsulate)(brisk_level level, const void *set, uint8_t *shared,
                        const uint8_t *private_key, const void *expanded,
                        const uint8_t *ciphertext);
} kem_kernels;

/* In capitals, so that one macro argument can name a scheme's kernels and its sizes. */
extern const kem_kernels MLKEM_KERNELS, AIGIS_KERNELS, SABER_KERNELS;

#endif
