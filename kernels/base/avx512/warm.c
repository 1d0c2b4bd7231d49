#include "base/warm.h"

#include "base/vec512.h"

void brisk_warm_avx512(void)
{
    volatile u64x8 operand = {0};
    operand = madd52_low(operand, operand, operand);
}
