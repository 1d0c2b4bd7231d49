/* Known answers that reach every function of a back end, with every eta, gamma and width. */
#include "mldsa/keys.h"

enum { K = 6 };

typedef struct {
    ALIGNED(8) uint8_t verifier[BRISK_MLDSA_VERIFIER_BYTES(K)];
    ALIGNED(8) uint8_t signer[BRISK_MLDSA_SIGNER_BYTES(K)];
    uint8_t signing[BRISK_MLDSA_WORKSPACE_BYTES];
    uint8_t public_key[BRISK_MLDSA_PUBLIC_BYTES(K)], private_key[BRISK_MLDSA_PRIVATE_BYTES(K)];
    uint8_t signature[BRISK_MLDSA_SIGNATURE_BYTES(K)];
} scratch;

_Static_assert(sizeof(scratch) <= BRISK_MLDSA_SELF_TEST_BYTES, "the workspace is large enough");

/* The seed and mu are the bytes 0, 1, 2 and so on. `expected` starts the SHAKE256 of OpenSSL 3.6's
 * deterministic signature. */
static bool set_works(brisk_level level, const brisk_mldsa_set *set, scratch *in,
                      const uint64_t expected[2])
{
    static const uint8_t zeros[BRISK_MLDSA_RANDOM_BYTES];
    brisk_mldsa_verifier *verifier = (brisk_mldsa_verifier *)in->verifier;
    brisk_mldsa_signer *signer = (brisk_mldsa_signer *)in->signer;
    uint8_t mu[BRISK_MLDSA_MU_BYTES], digest[16];

    for (size_t i = 0; i < sizeof mu; i++)
        mu[i] = (uint8_t)i;
    brisk_mldsa_keypair(level, set, in->public_key, in->private_key, verifier, signer, mu);
    if (!brisk_mldsa_sign(level, set, in->signature, verifier, signer, mu, zeros, in->signing) ||
        !brisk_mldsa_verify(level, set, in->signature, verifier, mu))
        return false;
    brisk_keccak(level, BRISK_SHAKE256, digest, sizeof digest, in->signature,
                 BRISK_MLDSA_SIGNATURE_BYTES(set->k));
    return load_be64(digest) == expected[0] && load_be64(digest + 8) == expected[1];
}

bool brisk_mldsa_self_test(brisk_level level, void *workspace)
{
    static const uint64_t expected[2][2] = {{0x9a5cb3528c4260a7, 0x33b2974f52f9b95e},
                                            {0x2921f6257863f2b8, 0xdf1d1ceed5b229a5}};

    return mldsa_backend_at(level) != NULL && brisk_keccak_self_test(level) &&
           set_works(level, &brisk_mldsa44, workspace, expected[0]) &&
           set_works(level, &brisk_mldsa65, workspace, expected[1]);
}
