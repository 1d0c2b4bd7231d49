/* The thread that keeps the vector units powered while the load lies in a band. Below the band
 * there is time to spare, and above it the handshakes themselves keep the units warm.
 *
 * The thread exists only while it has work. One that slept instead would keep a process alive
 * after its last own thread had left, and deny it calls such as unshare() that need one thread. */
#ifndef BRISK_RUNTIME_WARMUP_H
#define BRISK_RUNTIME_WARMUP_H

#include "runtime/counters.h"

typedef struct {
    struct watch *watch; /* NULL while it is off */
    const settings *settings;
    counters *counters;
} warmup;

/* Starts no thread. Stays off if the settings say so, or if a forked child could not be told from
 * its parent. Both arguments must outlive it. */
void warmup_open(warmup *self, const settings *chosen, counters *counts);

/* Returns once the thread has gone, which takes at most a period. */
void warmup_close(warmup *self);

/* Call after counting an operation. It reads a coarse clock and, four times a second, the load. It
 * makes no system call unless the load has been in the band for a second, and never waits. */
void warmup_notice(warmup *self, brisk_level level);

#endif
