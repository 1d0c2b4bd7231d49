/* Keccak-f[1600] in assembly. RV32's scalar code for Zbb takes its state bit-interleaved. */
#ifndef BRISK_KECCAK_RISCV_PERMUTATIONS_H
#define BRISK_KECCAK_RISCV_PERMUTATIONS_H

#include "keccak/backend.h"

void brisk_keccak_permute_riscv(uint64_t state[KECCAK_WORDS]);
void brisk_keccak_permute_riscv_zbb(uint64_t state[KECCAK_WORDS]);

/* The rest are for RV32 alone. Two states in vector registers, as the seam's `permute_pair`. */
void brisk_keccak_permute_pair(uint64_t *first, size_t gap, size_t stride);

/* `state` in scalar registers, while the first two of three `lanes` are in vectors. */
void brisk_keccak_permute_hybrid(uint64_t state[KECCAK_WORDS], uint64_t *lanes);
void brisk_keccak_permute_hybrid_zbb(uint64_t state[KECCAK_WORDS], uint64_t *lanes);

#endif
