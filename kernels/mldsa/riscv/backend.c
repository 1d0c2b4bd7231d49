/* The ML-DSA back end for RV32IM and RV64IM. */
#include "mldsa/scalar/packing.h"
#include "mldsa/scalar/product.h"
#include "mldsa/scalar/sampling.h"

void brisk_mldsa_ntt_riscv(poly_ntt *out, const poly *in);
void brisk_mldsa_inverse_ntt_riscv(poly *out, const poly_ntt *in);
#define ntt brisk_mldsa_ntt_riscv
#define inverse_ntt brisk_mldsa_inverse_ntt_riscv

const mldsa_backend brisk_mldsa_riscv = MLDSA_BACKEND(pack, unpack);
