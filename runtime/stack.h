/* A stack for the kernels, which need up to 16 KiB, when the caller's may have less to spare. */
#ifndef BRISK_RUNTIME_STACK_H
#define BRISK_RUNTIME_STACK_H

#include <stdbool.h>

/* False near the end of the thread's stack, and on a stack of unknown size such as a coroutine's.
 * In any thread but the main one, the first call asks the C library for the stack's bounds. */
bool stack_is_roomy(void);

/* Runs `work` on a stack from the heap. Signals wait meanwhile, since their handlers expect the
 * thread's own. False, with nothing done, if memory ran out. */
bool stack_borrow(int (*work)(void *argument), void *argument, int *result);

/* Runs `work` on whichever stack has room, and returns what it does; 0 if there is none. */
static inline int stack_run(int (*work)(void *argument), void *argument)
{
    int result = 0;

    return stack_is_roomy() ? work(argument) : stack_borrow(work, argument, &result) ? result : 0;
}

#endif
