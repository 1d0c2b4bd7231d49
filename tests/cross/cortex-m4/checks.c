/* What only this processor can get wrong. The first byte of input picks a check. */
#include <string.h>
#include <unistd.h>

#include <brisk/aigis.h>
#include <brisk/mldsa.h>
#include <brisk/mlkem.h>

/* Every size is a multiple of 4, so each string is as far off a word boundary as the first. */
typedef struct {
    uint8_t seed[64], sent[4][32], received[4][32];
    uint8_t kem_key[4][BRISK_MLKEM_PRIVATE_BYTES(4)], ciphertext[4][1568];
    uint8_t public_key[2][BRISK_MLDSA_PUBLIC_BYTES(6)], key[2][BRISK_MLDSA_PRIVATE_BYTES(6)];
    uint8_t signature[2][BRISK_MLDSA_SIGNATURE_BYTES(6) + 3], valid[4];
} strings;

static void use_kems(brisk_level level, strings *s, void *expanded)
{
    const brisk_mlkem_set *mlkem[] = {&brisk_mlkem512, &brisk_mlkem1024};
    const brisk_aigis_set *aigis[] = {&brisk_aigis2, &brisk_aigis4};

    for (int i = 0, j = 2; i < 2; i++, j++) {
        brisk_mlkem_keypair(level, mlkem[i], s->kem_key[i], expanded, s->seed);
        brisk_mlkem_encapsulate(level, mlkem[i], s->ciphertext[i], s->sent[i], expanded, s->seed);
        brisk_mlkem_decapsulate(level, mlkem[i], s->received[i], s->kem_key[i], expanded,
                                s->ciphertext[i]);
        brisk_aigis_keypair(level, aigis[i], s->kem_key[j], expanded, s->seed);
        brisk_aigis_encapsulate(level, aigis[i], s->ciphertext[j], s->sent[j], expanded, s->seed);
        brisk_aigis_decapsulate(level, aigis[i], s->received[j], s->kem_key[j], expanded,
                                s->ciphertext[j]);
    }
}

static void use_signatures(brisk_level level, strings *s)
{
    static _Alignas(8) uint8_t verifier[BRISK_MLDSA_VERIFIER_BYTES(6)],
        signer[BRISK_MLDSA_SIGNER_BYTES(6)], workspace[BRISK_MLDSA_WORKSPACE_BYTES];
    const brisk_mldsa_set *sets[] = {&brisk_mldsa44, &brisk_mldsa65};

    for (int i = 0; i < 2; i++) {
        brisk_mldsa_keypair(level, sets[i], s->public_key[i], s->key[i], (void *)verifier,
                            (void *)signer, s->seed);
        brisk_mldsa_expand_private(level, sets[i], s->public_key[i], (void *)verifier,
                                   (void *)signer, s->key[i]);
        brisk_mldsa_sign(level, sets[i], s->signature[i], (void *)verifier, (void *)signer, s->seed,
                         s->seed, workspace);
        brisk_mldsa_expand_public(level, sets[i], (void *)verifier, s->public_key[i]);
        s->valid[i] =
            brisk_mldsa_verify(level, sets[i], s->signature[i], (void *)verifier, s->seed);
    }
}

/* Strings start at an odd address, and a KEM's expanded key in the middle of a word. */
static bool misaligned_agrees_with_portable(void)
{
    static _Alignas(8) uint8_t aligned[sizeof(strings)], shifted[1 + sizeof(strings)],
        expanded[2 + BRISK_MLKEM_EXPANDED_BYTES(4)];

    use_kems(BRISK_PORTABLE, (strings *)aligned, expanded);
    use_signatures(BRISK_PORTABLE, (strings *)aligned);
    use_kems(BRISK_CORTEX_M4, (strings *)(shifted + 1), expanded + 2);
    use_signatures(BRISK_CORTEX_M4, (strings *)(shifted + 1));
    return ((strings *)aligned)->valid[1] && memcmp(aligned, shifted + 1, sizeof aligned) == 0;
}

/* The control: the emulator must fault here, as the processor does. */
static bool load_misaligned_words(void)
{
    static uint32_t words[3];

    __asm__ volatile("ldrd r2, r3, [%0]" : : "r"((uint8_t *)words + 2) : "r2", "r3");
    return true;
}

#ifdef __ARM_FP
#define SCRATCH_FLOATS "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7"

static bool hashing_clears_the_fpu(void)
{
    static const uint32_t zeros[16];
    static uint32_t floats[16];
    uint8_t digest[32];

    memset(floats, 0xff, sizeof floats);
    __asm__ volatile("vldm %0, {d0-d7}" : : "r"(floats) : "memory", SCRATCH_FLOATS);
    brisk_keccak(BRISK_CORTEX_M4, BRISK_SHA3_256, digest, sizeof digest, NULL, 0);
    __asm__ volatile("vstm %0, {d0-d7}" : : "r"(floats) : "memory");
    return memcmp(floats, zeros, sizeof zeros) == 0;
}
#endif

static bool (*const checks[UINT8_MAX + 1])(void) = {
    ['a'] = misaligned_agrees_with_portable,
    ['l'] = load_misaligned_words,
#ifdef __ARM_FP
    ['f'] = hashing_clears_the_fpu,
#endif
};

int main(void)
{
    uint8_t chosen = 0;

    return !(read(STDIN_FILENO, &chosen, 1) == 1 && checks[chosen] != NULL && checks[chosen]());
}
