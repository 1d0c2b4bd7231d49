/* Leaks that the tests must catch. */
#include "base/compiler.h"
#include "tests/cross/windows.h"

static volatile uint8_t secret, table[256];

static NOINLINE void leave_on_stack(void)
{
    volatile uint8_t copy[512];

    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = secret;
}

static NOINLINE void branch(void)
{
    for (unsigned i = secret; i > 0; i--)
        __asm__ volatile("");
}

WINDOW_GROUP(planted)
{
    (void)level;
    secret = (uint8_t)secret_between(0, 255);
    WINDOW(SAME_TRACE | WIPES_STACK, "none", table[0] = secret);
    WINDOW(SAME_TRACE | WIPES_STACK, "branch", branch());
    WINDOW(SAME_TRACE | WIPES_STACK, "address", table[secret] = 1);
    WINDOW(SAME_TRACE | WIPES_STACK, "stack", leave_on_stack());
}
