/* A boot sector that enters 64-bit mode with AVX-512 enabled, and calls the image at 1 MiB. */
#define PAGE_TABLES 0x1000
#define PRESENT_WRITABLE 0x03
#define LARGE_PAGE 0x80

        .code16
        .globl _start
_start: cli
        xor %ax, %ax
        mov %ax, %ds
        mov %ax, %es
        mov $2, %al                     /* open the A20 line */
        out %al, $0x92

        mov $PAGE_TABLES, %di           /* map the first 128 MiB to themselves */
        mov $0x3000, %cx
        xor %al, %al
        cld
        rep stosb
        movl $(PAGE_TABLES + 0x1000 + PRESENT_WRITABLE), PAGE_TABLES
        movl $(PAGE_TABLES + 0x2000 + PRESENT_WRITABLE), PAGE_TABLES + 0x1000
        mov $(PAGE_TABLES + 0x2000), %di
        mov $(LARGE_PAGE + PRESENT_WRITABLE), %eax
        mov $64, %cx
1:      mov %eax, (%di)
        add $0x200000, %eax
        add $8, %di
        loop 1b
        mov $PAGE_TABLES, %eax
        mov %eax, %cr3

        mov $0x40620, %eax              /* PAE, SSE and XSAVE */
        mov %eax, %cr4
        mov $0xc0000080, %ecx           /* EFER: long mode */
        rdmsr
        or $0x100, %eax
        wrmsr
        lgdt descriptor
        mov $0x80000023, %eax           /* paging and protection */
        mov %eax, %cr0
        ljmp $8, $long_mode

        .code64
long_mode:
        xor %ecx, %ecx                  /* XCR0: every register up to the ZMMs */
        xor %edx, %edx
        mov $0xe7, %eax
        xsetbv
        mov $0x90000, %esp
        mov $0x100000, %eax
        call *%rax

        .balign 8
segments:
        .quad 0, 0x00209a0000000000
descriptor:
        .word 15
        .long segments

        .org 510
        .word 0xaa55
        .section .note.GNU-stack, "", @progbits
