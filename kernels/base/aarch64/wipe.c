#include "base/secret.h"
#include "base/vec128.h"

/* Keccak keeps a state in the general registers too. */
void brisk_wipe_registers_aarch64(void)
{
    wipe_vector_registers();
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
                     "mov x\\n, #0\n"
                     ".endr"
                     :
                     :
                     : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                       "x12", "x13", "x14", "x15", "x16", "x17");
}
