/* Alone in its object file, so that a checker can replace it at link time. */
#include "base/secret.h"

void brisk_declassify(const void *memory, size_t size)
{
    (void)memory;
    (void)size;
}
