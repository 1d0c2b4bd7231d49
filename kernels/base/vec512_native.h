/* The vector layer as instructions. Included by vec512.h, which has the contracts. */
#include <immintrin.h>

VEC512 u64x8 madd52_low(u64x8 sum, u64x8 a, u64x8 b)
{
    return (u64x8)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

VEC512 u64x8 madd52_high(u64x8 sum, u64x8 a, u64x8 b)
{
    return (u64x8)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

VEC512 u64x8 permute64(u64x8 table, u64x8 index)
{
    return (u64x8)_mm512_permutexvar_epi64((__m512i)index, (__m512i)table);
}

VEC512 u64x8 permute64_of_two(u64x8 low, u64x8 high, u64x8 index)
{
    return (u64x8)_mm512_permutex2var_epi64((__m512i)low, (__m512i)index, (__m512i)high);
}

VEC512 u64x8 blend64(uint8_t lanes, u64x8 set, u64x8 clear)
{
    return (u64x8)_mm512_mask_mov_epi64((__m512i)clear, lanes, (__m512i)set);
}

VEC512 u64x8 load_halves(const uint64_t low[4], const uint64_t high[4])
{
    __m512i first = _mm512_castsi256_si512(_mm256_loadu_si256((const __m256i *)low));
    return (u64x8)_mm512_inserti64x4(first, _mm256_loadu_si256((const __m256i *)high), 1);
}

VEC512 u64x8 opaque512(u64x8 value)
{
    __asm__("" : "+v"(value));
    return value;
}

VEC512 void wipe_vector_registers(void)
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
