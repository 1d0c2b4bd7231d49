#include <brisk/level.h>

#include <stdint.h>

#if defined(__linux__) && __STDC_HOSTED__
#include <sys/auxv.h>

/* Bits of AT_HWCAP, which older C libraries do not name. */
enum { CPUID_BIT = 11, SHA3_BIT = 17 };

static bool has_sha3(void)
{
    return getauxval(AT_HWCAP) >> SHA3_BIT & 1;
}

/* Or its twin, the Cortex-A76. Their code runs on any core, so a wrong answer costs only speed. */
static bool is_neoverse_n1(void)
{
    enum { MAKER_ARM = 0x41, CORTEX_A76 = 0xd0b, NEOVERSE_N1 = 0xd0c };
    uint64_t id = 0;

    if (getauxval(AT_HWCAP) >> CPUID_BIT & 1)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
    uint64_t maker = id >> 24 & 0xff, part = id >> 4 & 0xfff;
    return maker == MAKER_ARM && (part == NEOVERSE_N1 || part == CORTEX_A76);
}

unsigned brisk_cpu_levels(void)
{
    return 1U << BRISK_PORTABLE | 1U << BRISK_AARCH64 |
           (unsigned)is_neoverse_n1() << BRISK_AARCH64_N1 |
           (unsigned)has_sha3() << BRISK_AARCH64_SHA3;
}

#else

/* There is nobody to ask. */
unsigned brisk_cpu_levels(void)
{
    return 1U << BRISK_PORTABLE | 1U << BRISK_AARCH64;
}

#endif
