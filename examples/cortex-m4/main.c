/* Signs and verifies with ML-DSA-65, then agrees on a secret with ML-KEM-768, through the
 * small-memory entry points. `make firmware` builds it and runs it under qemu.
 *
 * A real board must supply its own randomness: see board_random() in board.c. */
#include <stdio.h>
#include <string.h>

#include <brisk/mldsa.h>
#include <brisk/mlkem.h>

#include "board.h"

static const brisk_level level = BRISK_CORTEX_M4;

/* Each scheme's k, which gives its sizes. */
enum { DSA_K = 6, KEM_K = 3 };

static bool counts_cycles;
static uint32_t step_start;

static void start_step(void)
{
    step_start = board_cycles();
}

/* Prints the outcome, and any cycles since start_step(). Passes `is_ok` on. */
static bool end_step(const char *name, bool is_ok)
{
    unsigned long cycles = board_cycles() - step_start;

    printf("%s: %s", name, is_ok ? "ok" : "FAILED");
    if (counts_cycles)
        printf(", %lu cycles", cycles);
    printf("\n");
    return is_ok;
}

/* The start of a SHA3-256 hash, to compare with another implementation's. */
static void print_fingerprint(const char *name, const uint8_t *data, size_t size)
{
    uint8_t hash[32];

    brisk_keccak(level, BRISK_SHA3_256, hash, sizeof hash, data, size);
    printf("  %s, %u bytes: ", name, (unsigned)size);
    for (size_t i = 0; i < 16; i++)
        printf("%02x", hash[i]);
    printf("\n");
}

/* A long message can be absorbed in pieces. */
static void compute_mu(uint8_t *mu, const uint8_t *tr, const char *message)
{
    brisk_keccak_state hash;

    brisk_mldsa_small_start_message(level, &hash, tr, NULL, 0);
    brisk_keccak_absorb(&hash, (const uint8_t *)message, strlen(message));
    brisk_keccak_squeeze(&hash, mu, BRISK_MLDSA_MU_BYTES);
}

static bool sign(uint8_t *signature, const uint8_t *private_key, const uint8_t *random,
                 const char *message)
{
    uint8_t mu[BRISK_MLDSA_MU_BYTES];

    compute_mu(mu, private_key + BRISK_MLDSA_TR_OFFSET, message);
    /* A last argument of 0 is slower, and saves 20 KB of stack. */
    return brisk_mldsa_small_sign(level, &brisk_mldsa65, signature, private_key, mu, random,
                                  BRISK_MLDSA_SMALL_KEPT(DSA_K));
}

static bool verify(const uint8_t *signature, const uint8_t *public_key, const char *message)
{
    uint8_t tr[BRISK_MLDSA_TR_BYTES], mu[BRISK_MLDSA_MU_BYTES];

    brisk_mldsa_small_hash_key(level, &brisk_mldsa65, tr, public_key);
    compute_mu(mu, tr, message);
    return brisk_mldsa_small_verify(level, &brisk_mldsa65, signature, public_key, mu);
}

static bool sign_and_verify(void)
{
    static uint8_t public_key[BRISK_MLDSA_PUBLIC_BYTES(DSA_K)],
        private_key[BRISK_MLDSA_PRIVATE_BYTES(DSA_K)],
        signature[BRISK_MLDSA_SIGNATURE_BYTES(DSA_K)];
    uint8_t seed[BRISK_MLDSA_SEED_BYTES], random[BRISK_MLDSA_RANDOM_BYTES];
    bool is_ok = true;

    board_random(seed, sizeof seed);
    start_step();
    brisk_mldsa_small_keypair(level, &brisk_mldsa65, public_key, private_key, seed);
    end_step("ML-DSA-65 keygen", true);
    print_fingerprint("public key", public_key, sizeof public_key);

    board_random(random, sizeof random);
    start_step();
    is_ok &= end_step("ML-DSA-65 sign", sign(signature, private_key, random, "21.5 degrees"));
    print_fingerprint("signature", signature, sizeof signature);

    start_step();
    is_ok &= end_step("ML-DSA-65 verify", verify(signature, public_key, "21.5 degrees"));
    start_step();
    is_ok &= end_step("ML-DSA-65 refuse a forgery", !verify(signature, public_key, "91.5 degrees"));

    /* brisk wipes its own stack, but not what the caller holds. */
    explicit_bzero(seed, sizeof seed);
    explicit_bzero(random, sizeof random);
    explicit_bzero(private_key, sizeof private_key);
    return is_ok;
}

static bool share_a_secret(void)
{
    static uint8_t private_key[BRISK_MLKEM_PRIVATE_BYTES(KEM_K)],
        ciphertext[BRISK_MLKEM_CIPHERTEXT_BYTES(KEM_K)];
    const uint8_t *public_key = private_key + BRISK_MLKEM_PUBLIC_OFFSET(KEM_K);
    struct {
        uint8_t seed[BRISK_MLKEM_SEED_BYTES], random[BRISK_MLKEM_RANDOM_BYTES];
        uint8_t sent[BRISK_MLKEM_SHARED_BYTES], received[BRISK_MLKEM_SHARED_BYTES];
    } secrets;
    bool is_ok = true;

    board_random(secrets.seed, sizeof secrets.seed);
    start_step();
    brisk_mlkem_small_keypair(level, &brisk_mlkem768, private_key, secrets.seed);
    end_step("ML-KEM-768 keygen", true);
    print_fingerprint("public key", public_key, BRISK_MLKEM_PUBLIC_BYTES(KEM_K));

    board_random(secrets.random, sizeof secrets.random);
    start_step();
    is_ok &= end_step("ML-KEM-768 encapsulate",
                      brisk_mlkem_small_encapsulate(level, &brisk_mlkem768, ciphertext,
                                                    secrets.sent, public_key, secrets.random));
    print_fingerprint("ciphertext", ciphertext, sizeof ciphertext);

    start_step();
    brisk_mlkem_small_decapsulate(level, &brisk_mlkem768, secrets.received, private_key,
                                  ciphertext);
    is_ok &= end_step("ML-KEM-768 decapsulate",
                      memcmp(secrets.sent, secrets.received, sizeof secrets.sent) == 0);
    print_fingerprint("shared secret", secrets.received, sizeof secrets.received);

    explicit_bzero(&secrets, sizeof secrets);
    explicit_bzero(private_key, sizeof private_key);
    return is_ok;
}

int main(void)
{
    counts_cycles = board_start_cycle_counter();
    if (!counts_cycles)
        puts("There is no cycle counter here. A real Cortex-M4 prints each step's cycles.");

    bool is_ok = sign_and_verify();
    is_ok &= share_a_secret();
    puts(is_ok ? "All steps passed." : "A step FAILED.");
    return fflush(stdout) != 0 || !is_ok;
}
