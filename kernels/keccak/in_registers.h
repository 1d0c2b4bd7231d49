/* The permutation of every lane, for AVX-512, whose registers hold the whole of the states. */
#include "keccak/permutation.h"
#include "keccak/vector.h"

static void permute_in_registers(uint64_t *states)
{
    word held[KECCAK_WORDS];

    UNROLLED_FOR (size_t i = 0; i < KECCAK_WORDS; i++)
        held[i] = (word)load32(states + i * LANES);
    keccak_f1600(held);
    UNROLLED_FOR (size_t i = 0; i < KECCAK_WORDS; i++)
        store32(states + i * LANES, (i32v)held[i]);
}
