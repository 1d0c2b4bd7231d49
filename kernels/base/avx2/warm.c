#include "base/warm.h"

#include <immintrin.h>

void brisk_warm_avx2(void)
{
    volatile __m256i operand = {0};
    operand = _mm256_mul_epu32(operand, operand);
}
