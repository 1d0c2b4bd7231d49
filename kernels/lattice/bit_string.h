/* Values of up to 24 bits to and from a little-endian bit string, one at a time. The string must
 * be a whole number of 32-bit words long, as any of 256 values is. */
#ifndef BRISK_LATTICE_BIT_STRING_H
#define BRISK_LATTICE_BIT_STRING_H

#include <stdint.h>

#include "base/compiler.h"

typedef struct {
    const uint8_t *next;
    uint64_t held;
    unsigned count;
} bit_reader;

typedef struct {
    uint8_t *next;
    uint64_t held;
    unsigned count;
} bit_writer;

INLINE uint32_t read_bits(bit_reader *from, unsigned bits)
{
    if (from->count < bits) {
        const uint8_t *b = from->next;

        from->held |= (uint64_t)(b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24)
                      << from->count;
        from->count += 32;
        from->next += 4;
    }
    uint32_t value = (uint32_t)from->held & ((1U << bits) - 1);
    from->held >>= bits;
    from->count -= bits;
    return value;
}

/* In: value < 2^bits. */
INLINE void write_bits(bit_writer *to, uint32_t value, unsigned bits)
{
    to->held |= (uint64_t)value << to->count;
    to->count += bits;
    if (to->count >= 32) {
        UNROLLED_FOR (int i = 0; i < 4; i++)
            to->next[i] = (uint8_t)(to->held >> 8 * i);
        to->next += 4;
        to->held >>= 32;
        to->count -= 32;
    }
}

#endif
