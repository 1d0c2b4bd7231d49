#ifndef BRISK_RUNTIME_CLOCK_H
#define BRISK_RUNTIME_CLOCK_H

#include <stdint.h>
#include <time.h>

/* The coarse clocks never need a system call, and tick at least every 10 ms. */
static inline int64_t milliseconds(clockid_t clock)
{
    struct timespec time = {0};

    (void)clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

#endif
