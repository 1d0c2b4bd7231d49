#include "base/secret.h"

#ifdef __ARM_FP
/* The compiler moves and spills integers through the FPU. Callees restore the other registers. */
void brisk_wipe_registers_cortex_m4(void)
{
    static const uint32_t zeros[16];

    __asm__ volatile("vldm %0, {d0-d7}"
                     :
                     : "r"(zeros), "m"(zeros)
                     : "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7");
}
#else
void brisk_wipe_registers_cortex_m4(void)
{
}
#endif
