#include "board.h"

#include <stdio.h>
#include <string.h>

#include <brisk/keccak.h>

/* REPLACE THIS ON A REAL BOARD, with its hardware generator behind a DRBG, and stop if that fails.
 * The emulated board has none, so these bytes are the same at every start: anyone can compute the
 * keys that are made from them. */
void board_random(uint8_t *out, size_t size)
{
    static const char seed[] = "not random";
    static brisk_keccak_state stream;
    static bool is_started;

    if (!is_started) {
        puts("WARNING: the random bytes are fixed. Replace board_random() before any real use.");
        brisk_keccak_init(BRISK_CORTEX_M4, &stream, BRISK_SHAKE256);
        brisk_keccak_absorb(&stream, (const uint8_t *)seed, strlen(seed));
        is_started = true;
    }
    brisk_keccak_squeeze(&stream, out, size);
}

/* The debug unit's registers, at the same addresses in every ARMv7-M core. */
#define DEMCR (*(volatile uint32_t *)0xe000edfc)
#define DWT_CTRL (*(volatile uint32_t *)0xe0001000)
#define DWT_CYCCNT (*(volatile uint32_t *)0xe0001004)
enum { TRCENA = 1 << 24, CYCCNTENA = 1 };

uint32_t board_cycles(void)
{
    return DWT_CYCCNT;
}

bool board_start_cycle_counter(void)
{
    DEMCR |= TRCENA;
    DWT_CTRL |= CYCCNTENA;

    uint32_t before = board_cycles();
    __asm__ volatile("dsb\n\tisb" : : : "memory");
    return board_cycles() != before;
}
