/* MemorySanitizer cannot follow the assembly that SM2's avx512 back end borrows from avx2, so there
 * it borrows portable C. Valgrind checks that assembly. */
#include "sm2/backend.h"

void point_mul(jacobian *out, const u256 *k,
               const affine *p) __asm__("__wrap_brisk_sm2_point_mul_avx2");
void mul(u256 *out, const u256 *a, const u256 *b) __asm__("__wrap_brisk_sm2_mul_avx2");

void point_mul(jacobian *out, const u256 *k, const affine *p)
{
    brisk_sm2_portable.point_mul(out, k, p);
}

void mul(u256 *out, const u256 *a, const u256 *b)
{
    brisk_sm2_portable.mul(out, a, b);
}
