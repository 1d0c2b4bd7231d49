/* The ML-KEM back end for RV32IM and RV64IM. */
#include "mlkem/scalar/packing.h"
#include "mlkem/scalar/product.h"
#include "mlkem/scalar/sampling.h"
#include "mlkem/scalar/sums.h"

void brisk_mlkem_ntt_riscv(poly_ntt *out, const poly *in);
void brisk_mlkem_inverse_ntt_riscv(poly *out, const poly_ntt *in);
#define ntt brisk_mlkem_ntt_riscv
#define inverse_ntt brisk_mlkem_inverse_ntt_riscv

const mlkem_backend brisk_mlkem_riscv = MLKEM_BACKEND;
