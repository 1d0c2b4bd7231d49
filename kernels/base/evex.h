/* What AVX-512 adds at every vector width: sixteen more registers, and three-input logic.
 * vec512.h gives the contracts. */
#ifndef BRISK_BASE_EVEX_H
#define BRISK_BASE_EVEX_H

#include <immintrin.h>

#include "base/compiler.h"

INLINE void wipe_vector_registers(void)
{
    /* VZEROALL leaves the upper sixteen alone. */
    __asm__ volatile(".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "vpxord %%xmm\\n, %%xmm\\n, %%xmm\\n\n"
                     ".endr"
                     :
                     :
                     : "memory", "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22",
                       "xmm23", "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30",
                       "xmm31");
    _mm256_zeroall();
}

#define TERNARY_LOGIC(table, a, b, c)                                                           \
    __extension__({                                                                             \
        __typeof__((a) ^ (b)) result = (a);                                                     \
        __asm__ volatile("vpternlogq $" #table ", %2, %1, %0" : "+v"(result) : "v"(b), "v"(c)); \
        result;                                                                                 \
    })
#define XOR3(a, b, c) TERNARY_LOGIC(0x96, a, b, c)
#define XOR_AND_NOT(a, b, c) TERNARY_LOGIC(0xd2, a, b, c)
#define IN_ORDER(value)                      \
    __extension__({                          \
        __typeof__(value) result = (value);  \
        __asm__ volatile("" : "+v"(result)); \
        result;                              \
    })

#endif
