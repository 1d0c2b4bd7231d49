/* Under an operating system a trap takes microseconds, so the steps come from a copy of this
 * program's code with a call before each instruction. instrumenting.py makes it, and finds these
 * names in the symbol table. */
#include <err.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/timing/tracer.h"

typedef void runner(const operation *chosen, const request *asked);

/* Starts with a jump to its run_operation(). */
_Alignas(4096) uint8_t instrumented_code[48 << 20];
uint64_t instrumented_scratch[2];

/* Its caller has stepped over the red zone and pushed the address. */
__asm__(".text\n"
        "before_instruction:\n" CALL_TAKE_STEP(
            "lea 216 + 128(%rsp), %rax") "ret $8 + 128\n"
                                         ".size before_instruction, . - before_instruction");

void prepare_steps(argument instrumented_copy)
{
    if (instrumented_copy.size > sizeof instrumented_code)
        errx(1, "the instrumented copy is too large");
    memcpy(instrumented_code, instrumented_copy.data, instrumented_copy.size);
    if (mprotect(instrumented_code, sizeof instrumented_code, PROT_READ | PROT_EXEC) != 0)
        err(1, "cannot make the instrumented copy executable");
}

void step_through(const operation *chosen, const request *asked)
{
    ((runner *)instrumented_code)(chosen, asked);
}

/* The copy's calls to this one come to the original. */
void step_over(void (*function)(void *, size_t), void *memory, size_t size)
{
    function(memory, size);
}
