/* States stay bit-interleaved. */
#include "keccak/backend.h"
#include "keccak/interleaved.h"

void brisk_keccak_permute_cortex_m4(uint64_t state[KECCAK_WORDS]);

const keccak_backend brisk_keccak_cortex_m4 = {
    .permute = brisk_keccak_permute_cortex_m4,
    .permute_lanes = brisk_keccak_permute_cortex_m4,
    .lanes = 1,
    .xor_words = xor_interleaved,
    .read_words = read_interleaved,
};
