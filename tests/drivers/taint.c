/* Under Valgrind a secret counts as uninitialised, so any branch or address that depends on one is
 * reported. */
#include <valgrind/memcheck.h>

#include "base/secret.h"
#include "tests/drivers/requests.h"

void mark_secret(const void *memory, size_t size)
{
    (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, size);
}

void mark_public(const void *memory, size_t size)
{
    (void)VALGRIND_MAKE_MEM_DEFINED(memory, size);
}

void brisk_declassify(const void *memory, size_t size)
{
    mark_public(memory, size);
}
