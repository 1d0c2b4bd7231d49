#include "base/secret.h"

/* Four groups of eight. A call preserves no vector register, so there is nothing to declare. */
NOINLINE void brisk_wipe_registers_riscv_v(void)
{
    __asm__ volatile(".option push; .option arch, +v\n"
                     "vsetvli t0, zero, e8, m8, ta, ma\n"
                     "vmv.v.i v0, 0; vmv.v.i v8, 0; vmv.v.i v16, 0; vmv.v.i v24, 0\n"
                     ".option pop"
                     :
                     :
                     : "t0");
}
