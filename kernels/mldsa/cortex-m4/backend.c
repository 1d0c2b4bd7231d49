/* The ML-DSA back end for the Cortex-M4. */
#include "mldsa/cortex-m4/product.h"
#include "mldsa/scalar/packing.h"
#include "mldsa/scalar/sampling.h"

void brisk_mldsa_ntt_cortex_m4(poly_ntt *out, const poly *in);
void brisk_mldsa_inverse_ntt_cortex_m4(poly *out, const poly_ntt *in);
#define ntt brisk_mldsa_ntt_cortex_m4
#define inverse_ntt brisk_mldsa_inverse_ntt_cortex_m4

const mldsa_backend brisk_mldsa_cortex_m4 = MLDSA_BACKEND(pack, unpack);
