/* RV32 with vectors: three states at once, two in the vector unit and one beside it.
 *
 * All lanes are plain, so that any two can go to the vector unit and any one to the scalar code.
 * With Zbb the scalar state is interleaved for each permutation, which still costs less than
 * rotating plain words. */
#include "keccak/interleaved.h"
#include "keccak/riscv/permutations.h"
#include "keccak/words.h"

#if __riscv_xlen == 32
enum { LANES = 3, SCALAR_LANE = 2 };

static void interleave_state(uint64_t *to, const uint64_t *words, size_t stride)
{
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        to[i] = interleave(words[i * stride]);
}

static void deinterleave_state(uint64_t *words, size_t stride, const uint64_t *from)
{
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        words[i * stride] = deinterleave(from[i]);
}

static void permute_zbb(uint64_t state[KECCAK_WORDS])
{
    interleave_state(state, state, 1);
    brisk_keccak_permute_riscv_zbb(state);
    deinterleave_state(state, 1, state);
}

static void permute_lanes(uint64_t *states)
{
    uint64_t scalar[KECCAK_WORDS];

    copy_state(scalar, 1, states + SCALAR_LANE, LANES);
    brisk_keccak_permute_hybrid(scalar, states);
    copy_state(states + SCALAR_LANE, LANES, scalar, 1);
}

static void permute_lanes_zbb(uint64_t *states)
{
    uint64_t scalar[KECCAK_WORDS];

    interleave_state(scalar, states + SCALAR_LANE, LANES);
    brisk_keccak_permute_hybrid_zbb(scalar, states);
    deinterleave_state(states + SCALAR_LANE, LANES, scalar);
}

const keccak_backend brisk_keccak_riscv_v = {
    .permute = brisk_keccak_permute_riscv,
    .permute_lanes = permute_lanes,
    .lanes = LANES,
    .prefers_single = true,
    .permute_pair = brisk_keccak_permute_pair,
};

const keccak_backend brisk_keccak_riscv_zbb_v = {
    .permute = permute_zbb,
    .permute_lanes = permute_lanes_zbb,
    .lanes = LANES,
    .prefers_single = true,
    .permute_pair = brisk_keccak_permute_pair,
};
#endif
