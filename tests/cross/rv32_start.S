/* All that the driver needs to run as a 32-bit Linux program: Debian has no such C library. */
    .macro system_call name, number
    .globl \name
\name:
    li a7, \number
    ecall
    ret
    .endm

    .globl _start
_start:
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    call main
    system_call _exit, 93
    system_call read, 63
    system_call write, 64
