/* The vector layer in plain C. Included by vec512.h, which has the contracts. */
#include "base/secret.h"
#include "base/wide.h"

#define LOW_52_BITS ((UINT64_C(1) << 52) - 1)

VEC512 u64x8 madd52_low(u64x8 sum, u64x8 a, u64x8 b)
{
    return sum + (a * b & LOW_52_BITS);
}

VEC512 u64x8 madd52_high(u64x8 sum, u64x8 a, u64x8 b)
{
    for (int i = 0; i < 8; i++)
        sum[i] += wide_bits(wide_mul(a[i] & LOW_52_BITS, b[i] & LOW_52_BITS), 52);
    return sum;
}

VEC512 u64x8 permute64(u64x8 table, u64x8 index)
{
    u64x8 result = {0};
    for (unsigned j = 0; j < 8; j++)
        result |= table[j] & opaque512(0 - ((((index & 7) ^ j) - 1) >> 63));
    return result;
}

VEC512 u64x8 permute64_of_two(u64x8 low, u64x8 high, u64x8 index)
{
    u64x8 from_high = opaque512(0 - (index >> 3 & 1));
    return (permute64(low, index) & ~from_high) | (permute64(high, index) & from_high);
}

VEC512 u64x8 blend64(uint8_t lanes, u64x8 set, u64x8 clear)
{
    for (int i = 0; i < 8; i++)
        clear[i] ^= (clear[i] ^ set[i]) & mask_of_bit(lanes >> i & 1);
    return clear;
}

VEC512 u64x8 load_halves(const uint64_t low[4], const uint64_t high[4])
{
    return (u64x8){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
}

VEC512 u64x8 opaque512(u64x8 value)
{
    __asm__("" : "+m"(value));
    return value;
}

VEC512 void wipe_vector_registers(void)
{
}
