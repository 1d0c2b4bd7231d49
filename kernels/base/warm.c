#include "base/warm.h"

#include <brisk/level.h>

#include "base/compiler.h"

static void brisk_warm_portable(void)
{
}

void brisk_warm_vectors(brisk_level level)
{
    static void (*const warmers[BRISK_LEVEL_COUNT])(void) = BACKENDS_BY_LEVEL(brisk_warm);
    warmers[level]();
}
