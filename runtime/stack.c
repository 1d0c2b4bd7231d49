#include "runtime/stack.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { ROOMY_BYTES = 24 * 1024, BORROWED_BYTES = 64 * 1024, MAX_MAIN_BYTES = 1 << 30 };

/* These describe the process, so all instances share them. */
static uintptr_t main_bottom, main_top;
static pthread_key_t own_bottom;
static bool has_key;

__attribute__((constructor)) static void find_main_stack(void)
{
    struct rlimit limit = {0};

    (void)getrlimit(RLIMIT_STACK, &limit);
    main_top = getauxval(AT_EXECFN); /* the kernel puts that string at the very top */
    main_bottom = main_top - (limit.rlim_cur < MAX_MAIN_BYTES ? limit.rlim_cur : MAX_MAIN_BYTES);
    has_key = pthread_key_create(&own_bottom, NULL) == 0;
}

__attribute__((destructor)) static void delete_key(void)
{
    if (has_key)
        (void)pthread_key_delete(own_bottom);
    has_key = false;
}

/* The lowest address of this thread's stack, or `unknown`. */
static void *ask_for_bottom(void *unknown)
{
    pthread_attr_t attributes;
    void *bottom = unknown;
    size_t size;

    /* For the main thread the C library would open a file in /proc. */
    if (gettid() != getpid() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &bottom, &size);
        (void)pthread_attr_destroy(&attributes);
    }
    return bottom;
}

static bool is_in_main_stack(uintptr_t address)
{
    return address > main_bottom && address < main_top;
}

bool stack_is_roomy(void)
{
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    /* Another thread's descriptor lies just above its stack, which may be part of the main one. */
    const uintptr_t top = (uintptr_t)pthread_self();

    if (is_in_main_stack(here) && !is_in_main_stack(top))
        return here - main_bottom >= ROOMY_BYTES;
    if (!has_key)
        return false;

    void *bottom = pthread_getspecific(own_bottom);

    if (bottom == NULL) {
        bottom = ask_for_bottom((void *)top); /* NOLINT(performance-no-int-to-ptr) */
        (void)pthread_setspecific(own_bottom, bottom);
    }
    return here < top && here >= (uintptr_t)bottom + ROOMY_BYTES;
}

typedef struct {
    uint8_t stack[BORROWED_BYTES];
    ucontext_t caller, worker;
    int (*work)(void *argument);
    void *argument;
    int *result;
} loan;

/* makecontext() passes only ints. */
static void enter(unsigned high, unsigned low)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const loan *self = (const loan *)(uintptr_t)((uint64_t)high << 32 | low);

    *self->result = self->work(self->argument);
}

bool stack_borrow(int (*work)(void *argument), void *argument, int *result)
{
    loan *self = malloc(sizeof *self);
    bool ok = self != NULL && getcontext(&self->worker) == 0;

    if (ok) {
        const uint64_t address = (uintptr_t)self;

        self->work = work;
        self->argument = argument;
        self->result = result;
        self->worker.uc_stack = (stack_t){.ss_sp = self->stack, .ss_size = sizeof self->stack};
        self->worker.uc_link = &self->caller;
        sigfillset(&self->worker.uc_sigmask);
        makecontext(&self->worker, (void (*)(void))enter, 2, (unsigned)(address >> 32),
                    (unsigned)address);
        ok = swapcontext(&self->caller, &self->worker) == 0;
        explicit_bzero(self, sizeof *self);
    }
    free(self);
    return ok;
}
