#include <brisk/level.h>

unsigned brisk_cpu_levels(void)
{
    return 1 << BRISK_PORTABLE | 1 << BRISK_RISCV;
}
