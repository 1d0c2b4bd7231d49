#include "base/levels.h"

/* Whatever the compiler was told that it may use is there. */
#ifdef __riscv_zbb
enum { BUILT_FOR_ZBB = true };
#else
enum { BUILT_FOR_ZBB = false };
#endif
#ifdef __riscv_v
enum { BUILT_FOR_V = true };
#else
enum { BUILT_FOR_V = false };
#endif

static unsigned levels_with(bool zbb, bool v)
{
    return 1 << BRISK_PORTABLE | 1 << BRISK_RISCV | (unsigned)zbb << BRISK_RISCV_ZBB |
           (unsigned)v << BRISK_RISCV_V | (unsigned)(zbb && v) << BRISK_RISCV_ZBB_V;
}

#ifdef __linux__
#include <errno.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

/* From Linux 6.5, whose headers the build may lack. */
enum { HWCAP_V = 1 << ('V' - 'A') };
enum { HWPROBE_CALL = 258, HWPROBE_EXTENSIONS = 4, HWPROBE_V = 1 << 2, HWPROBE_ZBB = 1 << 4 };
enum { GET_VECTOR_CONTROL = 70, VECTOR_CONTROL_NOW = 3, VECTOR_CONTROL_OFF = 1 };

/* The extensions that all of the cores have. False if the kernel does not say. */
static bool probe_extensions(uint64_t *extensions)
{
    struct {
        int64_t key;
        uint64_t value;
    } pair = {HWPROBE_EXTENSIONS, 0};

    if (syscall(HWPROBE_CALL, &pair, 1UL, 0UL, NULL, 0UL) != 0 || pair.key != HWPROBE_EXTENSIONS)
        return false;
    *extensions = pair.value;
    return true;
}

static bool vectors_are_turned_off(void)
{
    int control = prctl(GET_VECTOR_CONTROL, 0UL, 0UL, 0UL, 0UL);

    return control >= 0 && (control & VECTOR_CONTROL_NOW) == VECTOR_CONTROL_OFF;
}

/* Some vendors' kernels report the incompatible draft 0.7 as V. The draft has no `ta, ma`, and an
 * unsupported vector type gives a length of zero. */
static bool vectors_are_ratified(void)
{
    unsigned long length;

    __asm__ volatile(".option push; .option arch, +v\n"
                     "vsetvli %0, zero, e64, m1, ta, ma\n"
                     ".option pop"
                     : "=r"(length));
    return length >= 2;
}

unsigned brisk_cpu_levels(void)
{
    const int callers_errno = errno;
    uint64_t extensions = 0;
    bool probed = probe_extensions(&extensions);
    bool v = (getauxval(AT_HWCAP) & HWCAP_V) && !vectors_are_turned_off() &&
             (probed ? extensions & HWPROBE_V : vectors_are_ratified());

    errno = callers_errno;
    return levels_with(BUILT_FOR_ZBB || extensions & HWPROBE_ZBB, BUILT_FOR_V || v);
}
#else
unsigned brisk_cpu_levels(void)
{
    return levels_with(BUILT_FOR_ZBB, BUILT_FOR_V);
}
#endif
