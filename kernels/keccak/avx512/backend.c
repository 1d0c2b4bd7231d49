#include "base/vec512.h"

typedef u64x8 word;

#include "keccak/permutation.h"
#include "keccak/vector.h"

/* The whole state stays in registers. */
static void permute_lanes(uint64_t *states)
{
    word state[KECCAK_WORDS];

    UNROLLED_FOR (int i = 0; i < KECCAK_WORDS; i++)
        state[i] = load512(states + 8 * i);
    keccak_f1600(state);
    UNROLLED_FOR (int i = 0; i < KECCAK_WORDS; i++)
        memcpy(states + 8 * i, &state[i], sizeof(word));
}

const keccak_backend brisk_keccak_avx512 = {
    .permute = brisk_keccak_permute_avx512,
    .permute_lanes = permute_lanes,
    .lanes = LANES,
    .clear_lanes = clear_lanes,
    .read_lanes = read_lanes,
};
