/* One state at a time. RV64's vector levels borrow these: a C908 does Keccak faster in scalars. */
#include "keccak/interleaved.h"
#include "keccak/riscv/permutations.h"

const keccak_backend brisk_keccak_riscv = {
    .permute = brisk_keccak_permute_riscv,
    .permute_lanes = brisk_keccak_permute_riscv,
    .lanes = 1,
};

const keccak_backend brisk_keccak_riscv_zbb = {
    .permute = brisk_keccak_permute_riscv_zbb,
    .permute_lanes = brisk_keccak_permute_riscv_zbb,
    .lanes = 1,
#if __riscv_xlen == 32
    .xor_words = xor_interleaved,
    .read_words = read_interleaved,
#endif
};
