/* The sponge on one state (FIPS 202, 4). */
#include "base/secret.h"
#include "keccak/batch.h"
#include "keccak/words.h"

/* How many of `size` bytes to move at once: whole words, or else what fits in the current one. */
INLINE size_t next_piece(size_t position, size_t rate, size_t size)
{
    if (position % 8 == 0 && size >= 8)
        return min_size(size, rate - position) / 8 * 8;
    return min_size(size, 8 - position % 8);
}

/* The bytes lie within one word. */
static void absorb_bytes(brisk_keccak_state *state, size_t position, const uint8_t *data,
                         size_t size)
{
    uint64_t word = 0;

    while (size > 0)
        word = word << 8 | data[--size];
    xor_word(keccak_backend_at(state->level), &state->words[position / 8],
             word << position % 8 * 8);
}

void brisk_keccak_init(brisk_level level, brisk_keccak_state *state, brisk_keccak_function function)
{
    *state = (brisk_keccak_state){.level = level, .function = function};
}

static NOINLINE void absorb(brisk_keccak_state *state, const uint8_t *data, size_t size)
{
    const keccak_backend *backend = keccak_backend_at(state->level);
    size_t rate = keccak_rate(state->function);

    while (size > 0) {
        size_t position = state->position, taken = next_piece(position, rate, size);

        if (taken >= 8)
            xor_words(backend, &state->words[position / 8], 1, data, taken / 8);
        else
            absorb_bytes(state, position, data, taken);
        data += taken;
        size -= taken;
        state->position += taken;
        if (state->position == rate) {
            backend->permute(state->words);
            state->position = 0;
        }
    }
}

void brisk_keccak_absorb(brisk_keccak_state *state, const uint8_t *data, size_t size)
{
    absorb(state, data, size);
    brisk_wipe_stack(KECCAK_SPONGE_STACK);
}

static NOINLINE void squeeze(brisk_keccak_state *state, uint8_t *out, size_t size)
{
    const keccak_backend *backend = keccak_backend_at(state->level);
    size_t rate = keccak_rate(state->function);

    if (!state->squeezing) {
        absorb_bytes(state, state->position, &(uint8_t){keccak_suffix(state->function)}, 1);
        absorb_bytes(state, rate - 1, &(uint8_t){0x80}, 1);
        state->position = rate;
        state->squeezing = true;
    }
    while (size > 0) {
        if (state->position == rate) {
            backend->permute(state->words);
            state->position = 0;
        }

        size_t position = state->position, taken = next_piece(position, rate, size);
        if (taken >= 8) {
            read_words(backend, out, &state->words[position / 8], 1, taken / 8);
        } else {
            ALIGNED(8) uint8_t word[8];

            read_words(backend, word, &state->words[position / 8], 1, 1);
            for (size_t i = 0; i < taken; i++)
                out[i] = word[position % 8 + i];
        }
        out += taken;
        size -= taken;
        state->position += taken;
    }
}

void brisk_keccak_squeeze(brisk_keccak_state *state, uint8_t *out, size_t size)
{
    squeeze(state, out, size);
    wipe_traces(state->level, KECCAK_SPONGE_STACK);
}

void brisk_keccak(brisk_level level, brisk_keccak_function function, uint8_t *out, size_t out_size,
                  const uint8_t *data, size_t size)
{
    brisk_keccak_state state;

    brisk_keccak_init(level, &state, function);
    absorb(&state, data, size);
    squeeze(&state, out, out_size);
    wipe_traces(level, KECCAK_SPONGE_STACK);
    wipe(&state, sizeof state);
}

static NOINLINE void sample(brisk_keccak_state *state, const keccak_job *job)
{
    const size_t rate = keccak_rate(job->function);
    keccak_block block;

    memset(block.bytes + rate, 0xff, sizeof block - rate);
    for (size_t filled = 0; filled < job->wanted;) {
        squeeze(state, block.bytes, rate);
        filled = job->sampler(job->out, filled, block.bytes);
    }
}

void brisk_keccak_run(brisk_level level, const keccak_job *job)
{
    const uint8_t nonce[2] = {(uint8_t)job->nonce, (uint8_t)(job->nonce >> 8)};
    brisk_keccak_state state;

    brisk_keccak_init(level, &state, job->function);
    absorb(&state, job->head, job->head_size);
    absorb(&state, job->tail, job->tail_size);
    absorb(&state, nonce, job->nonce_size);
    if (job->sampler != NULL)
        sample(&state, job);
    else
        squeeze(&state, job->out, job->wanted);
    wipe_traces(level, KECCAK_SPONGE_STACK + (job->sampler != NULL) * sizeof(keccak_block));
    wipe(&state, sizeof state);
}
