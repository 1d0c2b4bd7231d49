/* What the small-memory entry points of the lattice schemes share.
 *
 * Each keeps its large temporaries on the stack of a NOINLINE callee, hashes on one state and never
 * in a batch, and ends with wipe_traces(level, small_stack(their size)). */
#ifndef BRISK_LATTICE_SMALL_H
#define BRISK_LATTICE_SMALL_H

#include "lattice/kem.h"

/* Covers a front end's other locals and the frames of a back end. The sponge wipes its own. The
 * deepest back ends hold 1 KB of temporaries, and on 64-bit processors they spill vectors too. */
enum { SMALL_STACK_MARGIN = sizeof(size_t) < 8 ? 1792 : 4096 };

INLINE size_t small_stack(size_t temporaries)
{
    return temporaries + SMALL_STACK_MARGIN;
}

#endif
