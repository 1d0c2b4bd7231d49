/* Gives each thread a slot of its own, so that threads do not write to the same cache lines.
 * Thread-local storage would be simpler, but in a loaded module its first use allocates and can
 * abort. */
#ifndef BRISK_RUNTIME_SLOTS_H
#define BRISK_RUNTIME_SLOTS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { THREAD_SLOTS = 32 };

/* Starts zeroed. */
typedef struct {
    atomic_uintptr_t owners[THREAD_SLOTS];
} thread_slots;

/* A thread claims a slot near its hash, for good, and shares one if those are all taken. */
static inline size_t own_slot(thread_slots *slots)
{
    const size_t probes = 4;
    uintptr_t self = (uintptr_t)pthread_self();
    size_t first = (size_t)(self * UINT64_C(0x9e3779b97f4a7c15) >> 48) % THREAD_SLOTS;

    for (size_t probe = 0; probe < probes; probe++) {
        size_t slot = (first + probe) % THREAD_SLOTS;
        uintptr_t owner = atomic_load_explicit(&slots->owners[slot], memory_order_relaxed);

        if (owner == self ||
            (owner == 0 && atomic_compare_exchange_strong(&slots->owners[slot], &owner, self)))
            return slot;
    }
    return first;
}

/* Skipping unclaimed slots leaves their pages untouched. */
static inline bool is_claimed(const thread_slots *slots, size_t slot)
{
    return atomic_load_explicit(&slots->owners[slot], memory_order_relaxed) != 0;
}

#endif
