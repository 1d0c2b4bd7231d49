/* The portable code, compiled with BMI's and-not and rotation. */
#include <stdint.h>

typedef uint64_t word;

#include "keccak/permutation.h"

void brisk_keccak_permute_avx2(uint64_t state[KECCAK_WORDS])
{
    keccak_f1600(state);
}
