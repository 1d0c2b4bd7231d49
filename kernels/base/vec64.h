/* One lane, so that portable code can share source that is written for any number of lanes. */
#ifndef BRISK_BASE_VEC64_H
#define BRISK_BASE_VEC64_H

#include <stdint.h>

#include "base/compiler.h"

typedef uint64_t u64x1 __attribute__((vector_size(8)));

/* Portable C cannot name registers. */
INLINE void wipe_vector_registers(void)
{
}

#endif
