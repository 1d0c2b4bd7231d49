/* What the small-memory entry points of the lattice schemes share.
 *
 * Each keeps its large temporaries in one struct, on the stack of a NOINLINE callee, and ends with
 * wipe_traces(level, small_stack(sizeof that struct)). The wipe is the operation's peak stack, so
 * nothing else of more than about 200 bytes may be a local, and no batch of hash jobs. */
#ifndef BRISK_LATTICE_SMALL_H
#define BRISK_LATTICE_SMALL_H

#include "base/secret.h"
#include "keccak/batch.h"

/* Covers the front end's other locals and the deepest callee: a back end, or a hash job with the
 * sponge's own wipe. Wider registers and vector back ends make deeper frames. */
#ifdef __ARM_ARCH_7EM__
enum { SMALL_STACK_MARGIN = 2304 };
#else
enum { SMALL_STACK_MARGIN = 6 * 1024 };
#endif

INLINE size_t small_stack(size_t temporaries)
{
    return temporaries + SMALL_STACK_MARGIN;
}

/* Does one job, which is not a prefix, on a single state. Its sizes need not be multiples of 8. The
 * caller wipes the stack. */
void brisk_run_job(brisk_level level, const keccak_job *job);

#endif
