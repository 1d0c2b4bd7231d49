/* The small-memory entry points of ML-KEM and ML-DSA. One set of each shows that a back end's
 * frames are wiped. The rest take long, and run only at the level that has limits on their stack.
 */
#include <brisk/mldsa.h>
#include <brisk/mlkem.h>

#include "tests/cross/windows.h"

static void kem_operations(brisk_level level, const brisk_mlkem_set *set, const char *name)
{
    static uint8_t key[BRISK_MLKEM_PRIVATE_BYTES(4)], ciphertext[BRISK_MLKEM_CIPHERTEXT_BYTES(4)],
        seed[BRISK_MLKEM_SEED_BYTES], shared[BRISK_MLKEM_SHARED_BYTES];

    draw_secret(seed, sizeof seed);
    WINDOW(WIPES_STACK, label_of(name, "keygen"), brisk_mlkem_small_keypair(level, set, key, seed));

    /* Sampling the matrix shows the public key, so the rest use the same one in every run. */
    draw_public(seed, 32);
    brisk_mlkem_small_keypair(level, set, key, seed);
    draw_secret(seed, sizeof seed);
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "encaps"),
           brisk_mlkem_small_encapsulate(level, set, ciphertext, shared,
                                         key + BRISK_MLKEM_PUBLIC_OFFSET(set->k), seed));
    ciphertext[0] ^= seed[32] & 1;
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "decaps"),
           brisk_mlkem_small_decapsulate(level, set, shared, key, ciphertext));

    /* The check does not tie s to the public key. These coefficients are below 2^11. */
    draw_secret(key, BRISK_MLKEM_PUBLIC_OFFSET(set->k));
    for (size_t i = 0; i < BRISK_MLKEM_PUBLIC_OFFSET(set->k); i++)
        key[i] &= 0x77;
    WINDOW(SAME_TRACE | WIPES_STACK, label_of(name, "key check"),
           brisk_mlkem_small_check_private(level, set, key));
}

static void signature_operations(brisk_level level, const brisk_mldsa_set *set, const char *name)
{
    static uint8_t public_key[BRISK_MLDSA_PUBLIC_BYTES(8)], key[BRISK_MLDSA_PRIVATE_BYTES(8)],
        signature[BRISK_MLDSA_SIGNATURE_BYTES(8)], seed[BRISK_MLDSA_SEED_BYTES],
        tr[BRISK_MLDSA_TR_BYTES], mu[BRISK_MLDSA_MU_BYTES];

    draw_secret(seed, sizeof seed);
    WINDOW(WIPES_STACK, label_of(name, "keygen"),
           brisk_mldsa_small_keypair(level, set, public_key, key, seed));
    WINDOW(WIPES_STACK, label_of(name, "sign"),
           brisk_mldsa_small_sign(level, set, signature, key, mu, seed,
                                  BRISK_MLDSA_SMALL_KEPT(set->k)));
    if (level == BRISK_CORTEX_M4)
        WINDOW(WIPES_STACK, label_of(name, "sign, none kept"),
               brisk_mldsa_small_sign(level, set, signature, key, mu, seed, 0));
    WINDOW(PUBLIC, label_of(name, "verify"), brisk_mldsa_small_hash_key(level, set, tr, public_key),
           brisk_mldsa_small_verify(level, set, signature, public_key, mu));
}

WINDOW_GROUP(small_mlkem)
{
    kem_operations(level, &brisk_mlkem768, "small ML-KEM-768");
    if (level != BRISK_CORTEX_M4)
        return;
    kem_operations(level, &brisk_mlkem512, "small ML-KEM-512");
    kem_operations(level, &brisk_mlkem1024, "small ML-KEM-1024");
}

WINDOW_GROUP(small_mldsa)
{
    signature_operations(level, &brisk_mldsa44, "small ML-DSA-44");
    if (level != BRISK_CORTEX_M4)
        return;
    signature_operations(level, &brisk_mldsa65, "small ML-DSA-65");
    signature_operations(level, &brisk_mldsa87, "small ML-DSA-87");
}
