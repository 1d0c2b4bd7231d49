/* On a bare machine the trap flag makes each step a debug exception. That gets a stack of its own
 * from a task-state segment, since it would otherwise write over the red zone. */
#include "tests/timing/tracer.h"

enum { TRAP_FLAG = 0x100, RED_ZONE = 128 };
enum { CODE_SELECTOR = 8, TASK_SELECTOR = 16, DEBUG_VECTOR = 1 };
enum { PRESENT_TASK = 0x89, PRESENT_GATE = 0x8e, FIRST_STACK = 1 };

typedef struct __attribute__((packed)) {
    uint16_t limit;
    const void *base;
} table_pointer;

/* The exception's frame starts with the address, and has the stack pointer 24 bytes on. */
void on_debug_exception(void);
__asm__(".text\n"
        "on_debug_exception: push %rax\n" CALL_TAKE_STEP(
            "mov 208 + 24(%rsp), %rax") "add $8, %rsp; iretq");

/* Steps over the red zone, where the compiler may keep values. */
static void set_stepping(bool on)
{
    __asm__ volatile("lea -%c1(%%rsp), %%rsp; pushf; andq %2, (%%rsp); or %0, (%%rsp); popf;"
                     "lea %c1(%%rsp), %%rsp"
                     :
                     : "r"((uint64_t)on * TRAP_FLAG), "i"(RED_ZONE), "i"(~TRAP_FLAG)
                     : "memory", "cc");
}

void step_through(const operation *chosen, const request *asked)
{
    set_stepping(true);
    run_operation(chosen, asked);
    set_stepping(false);
}

void step_over(void (*function)(void *, size_t), void *memory, size_t size)
{
    set_stepping(false);
    function(memory, size);
    set_stepping(true);
}

/* Every address here is below 4 GiB. */
void prepare_steps(argument instrumented_copy)
{
    static _Alignas(16) uint8_t stack[4096];
    static uint32_t task[26];
    static uint64_t segments[4], gates[2 * (DEBUG_VECTOR + 1)];
    const uint64_t task_at = (uintptr_t)task, handler = (uintptr_t)on_debug_exception;

    (void)instrumented_copy;
    task[7 + 2 * FIRST_STACK] = (uint32_t)(uintptr_t)(stack + sizeof stack);
    segments[CODE_SELECTOR / 8] = 0x00209a0000000000; /* as in boot.S */
    segments[TASK_SELECTOR / 8] = (sizeof task - 1) | (task_at & 0xffffff) << 16 |
                                  (uint64_t)PRESENT_TASK << 40 | task_at >> 24 << 56;
    gates[2 * DEBUG_VECTOR] = (handler & 0xffff) | CODE_SELECTOR << 16 |
                              (uint64_t)FIRST_STACK << 32 | (uint64_t)PRESENT_GATE << 40 |
                              handler >> 16 << 48;
    __asm__ volatile("lgdt %0; lidt %1; ltr %w2"
                     :
                     : "m"((table_pointer){sizeof segments - 1, segments}),
                       "m"((table_pointer){sizeof gates - 1, gates}), "r"(TASK_SELECTOR)
                     : "memory");
}
