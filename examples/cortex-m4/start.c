/* From reset to main(). Input, output and the exit status go to the debugger or the emulator, by
 * newlib's semihosting. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { FAULTED = 70 };

/* From board.ld. */
extern uint8_t data_start[], data_end[], data_image[], bss_start[], bss_end[], stack_top[];

void initialise_monitor_handles(void);
int main(void);
void reset(void);

#ifdef __ARM_FP
/* Grants access to coprocessors 10 and 11, in CPACR. */
static void start_fpu(void)
{
    *(volatile uint32_t *)0xe000ed88 |= 0xf << 20;
    __asm__ volatile("dsb; isb" : : : "memory");
}
#else
static void start_fpu(void)
{
}
#endif

void reset(void)
{
    start_fpu();
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    initialise_monitor_handles();
    _exit(main());
}

static void fault(void)
{
    _exit(FAULTED);
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*reset)(void), (*non_maskable)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
