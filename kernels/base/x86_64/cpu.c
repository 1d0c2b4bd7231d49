#include <brisk/level.h>

#include <cpuid.h>

/* Register state that the operating system must save, as bits of XCR0. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

/* Built over the model, the avx512 back ends need only what they borrow from avx2. */
#ifdef BRISK_MODEL
enum { MODELLED = true };
#else
enum { MODELLED = false };
#endif

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

unsigned brisk_cpu_levels(void)
{
    unsigned eax, ebx, ecx, edx, saved;

    __cpuid(0, eax, ebx, ecx, edx);
    if (eax < 7)
        return 1 << BRISK_PORTABLE;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!has_all(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT))
        return 1 << BRISK_PORTABLE;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));
    __cpuid_count(7, 0, eax, ebx, ecx, edx);

    bool avx2 = has_all(saved, SAVES_YMM) && has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2 | bit_ADX);
    bool avx512vl = has_all(saved, SAVES_ZMM) &&
                    has_all(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL | bit_AVX512DQ);
    bool avx512 =
        avx512vl && has_all(ebx, bit_AVX512IFMA) && has_all(ecx, bit_AVX512VBMI | bit_AVX512VBMI2);
    if (!avx2)
        return 1 << BRISK_PORTABLE;
    return 1 << BRISK_PORTABLE | 1 << BRISK_AVX2 | (unsigned)avx512vl << BRISK_AVX512VL |
           (unsigned)(avx512 || MODELLED) << BRISK_AVX512;
}

bool brisk_cpu_sleeps_vectors(void)
{
    unsigned eax, ebx, ecx, edx;

    __cpuid(0, eax, ebx, ecx, edx);
    return ebx == signature_INTEL_ebx && ecx == signature_INTEL_ecx && edx == signature_INTEL_edx;
}
