/* The sponge on one state (FIPS 202, 4). */
#include "base/bytes.h"
#include "base/secret.h"
#include "keccak/backend.h"

enum { SPONGE_STACK = 1024 };

static void permute(brisk_keccak_state *state)
{
    keccak_backend_at(state->level)->permute(state->words);
    state->position = 0;
}

static void absorb_byte(brisk_keccak_state *state, size_t position, uint64_t byte)
{
    state->words[position / 8] ^= byte << position % 8 * 8;
}

void brisk_keccak_init(brisk_level level, brisk_keccak_state *state, brisk_keccak_function function)
{
    *state = (brisk_keccak_state){.level = level, .function = function};
}

static NOINLINE void absorb(brisk_keccak_state *state, const uint8_t *data, size_t size)
{
    size_t rate = keccak_rate(state->function);

    while (size > 0) {
        size_t position = state->position,
               words = position % 8 == 0 ? min_size(size, rate - position) / 8 : 0;
        size_t taken = words > 0 ? 8 * words : 1;

        for (size_t i = 0; i < words; i++)
            state->words[position / 8 + i] ^= load_le64(data + 8 * i);
        if (words == 0)
            absorb_byte(state, position, *data);
        data += taken;
        size -= taken;
        state->position += taken;
        if (state->position == rate)
            permute(state);
    }
}

void brisk_keccak_absorb(brisk_keccak_state *state, const uint8_t *data, size_t size)
{
    absorb(state, data, size);
    brisk_wipe_stack(SPONGE_STACK);
}

static NOINLINE void squeeze(brisk_keccak_state *state, uint8_t *out, size_t size)
{
    size_t rate = keccak_rate(state->function);

    if (!state->squeezing) {
        absorb_byte(state, state->position, keccak_suffix(state->function));
        absorb_byte(state, rate - 1, 0x80);
        state->position = rate;
        state->squeezing = true;
    }
    for (size_t done = 0; done < size;) {
        if (state->position == rate)
            permute(state);

        uint64_t word = state->words[state->position / 8];
        size_t taken = state->position % 8 == 0 && size - done >= 8 ? 8 : 1;
        if (taken == 8)
            store_le64(out + done, word);
        else
            out[done] = (uint8_t)(word >> state->position % 8 * 8);
        done += taken;
        state->position += taken;
    }
}

void brisk_keccak_squeeze(brisk_keccak_state *state, uint8_t *out, size_t size)
{
    squeeze(state, out, size);
    wipe_traces(state->level, SPONGE_STACK);
}

void brisk_keccak(brisk_level level, brisk_keccak_function function, uint8_t *out, size_t out_size,
                  const uint8_t *data, size_t size)
{
    brisk_keccak_state state;

    brisk_keccak_init(level, &state, function);
    brisk_keccak_absorb(&state, data, size);
    brisk_keccak_squeeze(&state, out, out_size);
    wipe(&state, sizeof state);
}
