/* What the example needs of a board. */
#ifndef BRISK_EXAMPLE_BOARD_H
#define BRISK_EXAMPLE_BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every key, signature and shared secret is only as good as these bytes. */
void board_random(uint8_t *out, size_t size);

/* False if there is no cycle counter, as under qemu. */
bool board_start_cycle_counter(void);

/* Wraps at 2^32. */
uint32_t board_cycles(void);

#endif
