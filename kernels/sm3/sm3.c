#include <brisk/sm3.h>

#include "base/secret.h"

enum { BLOCK = BRISK_SM3_BLOCK_BYTES, SM3_STACK = 640 };

INLINE uint32_t rotate(uint32_t value, int bits)
{
    return value << (bits & 31) | value >> (-bits & 31);
}

/* Round j on the working variables, which are renamed rather than moved: A to D are in `left`, E
 * to H in `right`. */
INLINE void run_round(uint32_t left[4], uint32_t right[4], int j, uint32_t w, uint32_t w_ahead)
{
    const int a = -j & 3, b = (1 - j) & 3, c = (2 - j) & 3, d = (3 - j) & 3;
    uint32_t x = left[a], y = left[b], z = left[c], e = right[a], f = right[b], g = right[c];
    uint32_t ss1 = rotate(rotate(x, 12) + rotate(j < 16 ? 0x79cc4519 : 0x7a879d8a, j) + e, 7);
    uint32_t tt2 = right[d] + w + (j < 16 ? e ^ f ^ g : g ^ (e & (f ^ g))) + ss1;

    left[d] +=
        (w ^ w_ahead) + (j < 16 ? x ^ y ^ z : (x & y) | (z & (x | y))) + (ss1 ^ rotate(x, 12));
    left[b] = rotate(y, 9);
    right[b] = rotate(f, 19);
    right[d] = tt2 ^ rotate(tt2, 9) ^ rotate(tt2, 17);
}

static NOINLINE void compress(uint32_t chain[8], const uint8_t block[BLOCK])
{
    uint32_t w[68], v[8];

    memcpy(v, chain, sizeof v);
    UNROLLED_FOR (int j = 0; j < 16; j += 2) {
        w[j] = (uint32_t)(load_be64(block + 4 * j) >> 32);
        w[j + 1] = (uint32_t)load_be64(block + 4 * j);
    }
    UNROLLED_FOR (int quarter = 0; quarter < 64; quarter += 16) {
        UNROLLED_FOR (int j = quarter; j < quarter + 16; j++) {
            if (j >= 12) {
                uint32_t mixed = w[j - 12] ^ w[j - 5] ^ rotate(w[j + 1], 15);
                w[j + 4] =
                    mixed ^ rotate(mixed, 15) ^ rotate(mixed, 23) ^ rotate(w[j - 9], 7) ^ w[j - 2];
            }
            run_round(v, v + 4, j, w[j], w[j + 4]);
        }
    }
    UNROLLED_FOR (int i = 0; i < 8; i++)
        chain[i] ^= v[i];
}

static NOINLINE void absorb(brisk_sm3_state *state, const uint8_t *data, size_t size)
{
    for (size_t done = 0, taken; done < size; done += taken) {
        size_t held = state->length % BLOCK;

        taken = min_size(size - done, BLOCK - held);
        memcpy(state->block + held, data + done, taken);
        state->length += taken;
        if (held + taken == BLOCK)
            compress(state->chain, state->block);
    }
}

void brisk_sm3_init(brisk_sm3_state *state)
{
    *state = (brisk_sm3_state){.chain = {0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600, 0xa96f30bc,
                                         0x163138aa, 0xe38dee4d, 0xb0fb0e4e}};
}

void brisk_sm3_update(brisk_sm3_state *state, const uint8_t *data, size_t size)
{
    absorb(state, data, size);
    brisk_wipe_stack(SM3_STACK);
}

void brisk_sm3_final(brisk_sm3_state *state, uint8_t digest[BRISK_SM3_BYTES])
{
    uint8_t padding[BLOCK + 8] = {0x80};
    size_t size = BLOCK - (state->length + 8) % BLOCK;

    store_be64(padding + size, state->length << 3);
    brisk_sm3_update(state, padding, size + 8);
    for (int i = 0; i < 8; i += 2)
        store_be64(digest + 4 * i, (uint64_t)state->chain[i] << 32 | state->chain[i + 1]);
    wipe(state, sizeof *state);
}
