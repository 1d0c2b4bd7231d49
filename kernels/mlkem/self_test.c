/* Known answers that reach every function of a back end, with every eta and d. */
#include "mlkem/keys.h"

typedef struct {
    ALIGNED(8) uint8_t expanded[BRISK_MLKEM_EXPANDED_BYTES(MAX_K)];
    uint8_t private_key[BRISK_MLKEM_PRIVATE_BYTES(MAX_K)];
    uint8_t ciphertext[BRISK_MLKEM_CIPHERTEXT_BYTES(MAX_K)];
} scratch;

_Static_assert(sizeof(scratch) <= BRISK_MLKEM_SELF_TEST_BYTES, "the workspace is large enough");

/* The seed and the message are the bytes 0, 1, 2 and so on. `rejection` starts the secret that
 * OpenSSL 3.6 gives once a bit of the ciphertext is flipped, which depends on all of it. */
static bool set_works(brisk_level level, const brisk_mlkem_set *set, scratch *in,
                      const uint64_t rejection[2])
{
    brisk_mlkem_expanded *expanded = (brisk_mlkem_expanded *)in->expanded;
    uint8_t seed[BRISK_MLKEM_SEED_BYTES], sent[32], received[32], rejected[32];

    for (size_t i = 0; i < sizeof seed; i++)
        seed[i] = (uint8_t)i;
    brisk_mlkem_keypair(level, set, in->private_key, expanded, seed);
    brisk_mlkem_encapsulate(level, set, in->ciphertext, sent, expanded, seed);
    brisk_mlkem_decapsulate(level, set, received, in->private_key, expanded, in->ciphertext);
    in->ciphertext[0] ^= 1;
    brisk_mlkem_decapsulate(level, set, rejected, in->private_key, expanded, in->ciphertext);
    return memcmp(sent, received, 32) == 0 && load_be64(rejected) == rejection[0] &&
           load_be64(rejected + 8) == rejection[1];
}

bool brisk_mlkem_self_test(brisk_level level, void *workspace)
{
    static const uint64_t rejections[2][2] = {{0x237613cd21e778ae, 0xf215c907c6fd1fd6},
                                              {0x4330194f742a4ba7, 0x5a496a26fa176970}};

    return mlkem_backend_at(level) != NULL && brisk_keccak_self_test(level) &&
           set_works(level, &brisk_mlkem512, workspace, rejections[0]) &&
           set_works(level, &brisk_mlkem1024, workspace, rejections[1]);
}
