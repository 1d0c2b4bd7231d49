/* A tuned back end includes those of these parts that it does not replace. */
#include "lattice/bit_string.h"
#include "mldsa/portable/product.h"
#include "mldsa/portable/sampling.h"
#include "mldsa/portable/transform.h"

void brisk_mldsa_pack_portable(uint8_t *bytes, const poly *in, unsigned bits, int32_t top)
{
    bit_writer to = {.next = bytes};

    for (int i = 0; i < N; i++)
        write_bits(&to, (uint32_t)(top == 0 ? in->at[i] : top - in->at[i]), bits);
}

void brisk_mldsa_unpack_portable(poly *out, const uint8_t *bytes, unsigned bits, int32_t top)
{
    bit_reader from = {.next = bytes};

    for (int i = 0; i < N; i++) {
        int32_t field = (int32_t)read_bits(&from, bits);
        out->at[i] = top == 0 ? field : top - field;
    }
}

const mldsa_backend brisk_mldsa_portable =
    MLDSA_BACKEND(brisk_mldsa_pack_portable, brisk_mldsa_unpack_portable);
