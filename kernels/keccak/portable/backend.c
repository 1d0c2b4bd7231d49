#include "base/bytes.h"

typedef uint64_t word;

#include "keccak/permutation.h"

void brisk_keccak_permute_portable(uint64_t state[KECCAK_WORDS])
{
    keccak_f1600(state);
}

static void clear_lanes(uint64_t *states, unsigned chosen)
{
    if (chosen != 0)
        memset(states, 0, KECCAK_WORDS * sizeof *states);
}

static void read_lanes(keccak_block *blocks, const uint64_t *states)
{
    for (size_t i = 0; i < KECCAK_MAX_RATE / 8; i++)
        store_le64(blocks->bytes + 8 * i, states[i]);
}

const keccak_backend brisk_keccak_portable = {
    .permute = brisk_keccak_permute_portable,
    .permute_lanes = brisk_keccak_permute_portable,
    .lanes = 1,
    .clear_lanes = clear_lanes,
    .read_lanes = read_lanes,
};
