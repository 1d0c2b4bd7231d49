#include "base/secret.h"

NOINLINE void brisk_wipe_stack(size_t size)
{
    uint8_t below[size];
    wipe(below, size);
}
