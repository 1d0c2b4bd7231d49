/* The ML-KEM back ends for RV32 and RV64, without and with the vector extension. */
#include "mlkem/scalar/packing.h"
#include "mlkem/scalar/product.h"
#include "mlkem/scalar/sampling.h"
#include "mlkem/scalar/sums.h"

#define IN_ASSEMBLY(name, level) __typeof__(*brisk_mlkem_portable.name) brisk_mlkem_##name##_##level

IN_ASSEMBLY(ntt, riscv);
IN_ASSEMBLY(inverse_ntt, riscv);
IN_ASSEMBLY(sample_uniform, riscv_v);
IN_ASSEMBLY(ntt, riscv_v);
IN_ASSEMBLY(inverse_ntt, riscv_v);
IN_ASSEMBLY(prepare, riscv_v);
IN_ASSEMBLY(dot, riscv_v);
IN_ASSEMBLY(rescale_and_add, riscv_v);
IN_ASSEMBLY(accumulate, riscv_v);

/* Bit strings stay with the scalar code. */
const mlkem_backend brisk_mlkem_riscv_v = {
    .sample_uniform = brisk_mlkem_sample_uniform_riscv_v,
    .ntt = brisk_mlkem_ntt_riscv_v,
    .inverse_ntt = brisk_mlkem_inverse_ntt_riscv_v,
    .prepare = brisk_mlkem_prepare_riscv_v,
    .dot = brisk_mlkem_dot_riscv_v,
    .rescale_and_add = brisk_mlkem_rescale_and_add_riscv_v,
    .accumulate = brisk_mlkem_accumulate_riscv_v,
    .sample_noise = sample_noise,
    .encode = encode,
    .decode = decode,
    .compress = compress,
    .decompress = decompress,
};

#define ntt brisk_mlkem_ntt_riscv
#define inverse_ntt brisk_mlkem_inverse_ntt_riscv

const mlkem_backend brisk_mlkem_riscv = MLKEM_BACKEND;
