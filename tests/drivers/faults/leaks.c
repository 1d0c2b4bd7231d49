/* Leaks for the constant-time check to catch; PLANTED_LEAK picks one. They depend on the ladder's
 * result, so a catch also shows that the taint survives the whole back end. */
#include <stdlib.h>

#include "tests/drivers/faults/wrap.h"

static volatile uint8_t table[256];

static void after_ladder(const char *level, fe *x)
{
    const char *kind = getenv("PLANTED_LEAK");

    (void)level;
    if (kind != NULL && strcmp(kind, "address") == 0)
        table[x->limb[1] & 255] = 1;
    if (kind != NULL && strcmp(kind, "branch") == 0 && (x->limb[1] & 1))
        table[0] = 1;
}
