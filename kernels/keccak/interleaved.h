/* Bit-interleaved words, which a 32-bit processor rotates half by half: the low half has the even
 * bits, and the high half the odd ones. */
#ifndef BRISK_KECCAK_INTERLEAVED_H
#define BRISK_KECCAK_INTERLEAVED_H

#include "base/bytes.h"

typedef struct {
    uint32_t low, high;
} halves;

#ifdef __ARM_FEATURE_DSP
INLINE halves exchange_16(halves word)
{
    halves out;

    __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(out.low) : "r"(word.low), "r"(word.high));
    __asm__("pkhtb %0, %2, %1, asr #16" : "=r"(out.high) : "r"(word.low), "r"(word.high));
    return out;
}
#else
INLINE halves exchange_16(halves word)
{
    uint32_t difference = (word.high ^ word.low >> 16) & 0xffff;
    return (halves){word.low ^ difference << 16, word.high ^ difference};
}
#endif

/* Exchanges the bit of a position that picks the half with the one that is worth `shift`. */
INLINE halves exchange(halves word, unsigned shift)
{
    if (shift == 16)
        return exchange_16(word);

    uint32_t difference = (word.high ^ word.low >> shift) & UINT32_MAX / ((1U << shift) + 1);
    return (halves){word.low ^ difference << shift, word.high ^ difference};
}

INLINE uint64_t interleave(uint64_t plain)
{
    halves word = {(uint32_t)plain, (uint32_t)(plain >> 32)};

    UNROLLED_FOR (int step = 4; step >= 0; step--)
        word = exchange(word, 1U << step);
    return word.low | (uint64_t)word.high << 32;
}

INLINE uint64_t deinterleave(uint64_t interleaved)
{
    halves word = {(uint32_t)interleaved, (uint32_t)(interleaved >> 32)};

    UNROLLED_FOR (int step = 0; step <= 4; step++)
        word = exchange(word, 1U << step);
    return word.low | (uint64_t)word.high << 32;
}

/* The seam's xor_words and read_words. */

static inline void xor_interleaved(uint64_t *words, const uint8_t *bytes, size_t count)
{
    for (const uint64_t *end = words + count; words != end; words++, bytes += 8)
        *words ^= interleave(load_le64(bytes));
}

static inline void read_interleaved(uint8_t *bytes, const uint64_t *words, size_t count)
{
    for (const uint64_t *end = words + count; words != end; words++, bytes += 8)
        store_le64(bytes, deinterleave(*words));
}

#endif
