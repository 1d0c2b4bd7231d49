/* Byte permutations for the vector layers, from scripts/generate_tables.py. */
#ifndef BRISK_BASE_VEC_TABLES_H
#define BRISK_BASE_VEC_TABLES_H

#include <stdint.h>

#include "base/compiler.h"

/* Moves eight packed fields of one width to and from 64-bit lanes, in which each keeps its offset
 * within its first byte. A packed byte has bits of at most two fields: its first and its last. */
typedef struct {
    uint8_t gather[64], first[64], last[64];
} ALIGNED(64) field_layout;

/* For the even widths from 4 to 52. */
extern const field_layout brisk_field_layouts[25];

INLINE const field_layout *layout_of(unsigned width)
{
    return &brisk_field_layouts[width / 2 - 2];
}

/* The numbers of the bits that are set in each byte, rising. */
extern const uint8_t brisk_set_bit_positions[256][8];

#endif
