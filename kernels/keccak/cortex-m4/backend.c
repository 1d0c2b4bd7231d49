/* States stay bit-interleaved: the low half of a word has its even bits, and the high half its odd
 * ones. */
#include "keccak/backend.h"
#include "base/bytes.h"

void brisk_keccak_permute_cortex_m4(uint64_t state[KECCAK_WORDS]);

typedef struct {
    uint32_t low, high;
} halves;

/* Exchanges the bit of a position that picks the half with the one that is worth `shift`. */
INLINE halves exchange(halves word, unsigned shift)
{
    if (shift == 16) {
        halves out;

        __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(out.low) : "r"(word.low), "r"(word.high));
        __asm__("pkhtb %0, %2, %1, asr #16" : "=r"(out.high) : "r"(word.low), "r"(word.high));
        return out;
    }
    uint32_t difference = (word.high ^ word.low >> shift) & UINT32_MAX / ((1U << shift) + 1);
    return (halves){word.low ^ difference << shift, word.high ^ difference};
}

static void xor_words(uint64_t *words, const uint8_t *bytes, size_t count)
{
    for (const uint64_t *end = words + count; words != end; words++, bytes += 8) {
        halves word;

        memcpy(&word.low, bytes, 4);
        memcpy(&word.high, bytes + 4, 4);
        UNROLLED_FOR (int step = 4; step >= 0; step--)
            word = exchange(word, 1U << step);
        *words ^= word.low | (uint64_t)word.high << 32;
    }
}

static void read_words(uint8_t *bytes, const uint64_t *words, size_t count)
{
    for (const uint64_t *end = words + count; words != end; words++, bytes += 8) {
        halves word = {(uint32_t)*words, (uint32_t)(*words >> 32)};

        UNROLLED_FOR (int step = 0; step <= 4; step++)
            word = exchange(word, 1U << step);
        memcpy(bytes, &word.low, 4);
        memcpy(bytes + 4, &word.high, 4);
    }
}

static void clear_lanes(uint64_t *states, unsigned chosen)
{
    if (chosen != 0)
        memset(states, 0, KECCAK_WORDS * sizeof *states);
}

static void read_lanes(keccak_block *blocks, const uint64_t *states)
{
    read_words(blocks->bytes, states, KECCAK_MAX_RATE / 8);
}

const keccak_backend brisk_keccak_cortex_m4 = {
    .permute = brisk_keccak_permute_cortex_m4,
    .permute_lanes = brisk_keccak_permute_cortex_m4,
    .lanes = 1,
    .clear_lanes = clear_lanes,
    .read_lanes = read_lanes,
    .xor_words = xor_words,
    .read_words = read_words,
};
