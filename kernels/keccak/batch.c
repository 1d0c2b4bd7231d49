#include "keccak/batch.h"

#include "base/bytes.h"

/* In these, `words` is one lane's state, with `stride` between its words. */

/* Takes up to `room` words from an input, and says how many. */
INLINE size_t absorb_words(uint64_t *words, size_t stride, size_t room, const uint8_t **input,
                           size_t *size)
{
    size_t count = min_size(room, *size / 8);
    const uint8_t *bytes = *input;

    if (count == 0)
        return 0;
    for (size_t i = 0; i < count; i++)
        words[i * stride] ^= load_le64(bytes + 8 * i);
    *input += 8 * count;
    *size -= 8 * count;
    return count;
}

static void absorb_block(struct keccak_lane *lane, uint64_t *words, size_t stride)
{
    keccak_job *job = &lane->job;
    size_t rate = keccak_rate(job->function) / 8;
    size_t used = absorb_words(words, stride, rate, &job->head, &job->head_size);

    used += absorb_words(words + used * stride, stride, rate - used, &job->tail, &job->tail_size);
    if (used < rate) {
        words[used * stride] ^= job->nonce | keccak_suffix(job->function) << 8 * job->nonce_size;
        words[(rate - 1) * stride] ^= UINT64_C(1) << 63;
        lane->squeezing = true;
    }
}

INLINE void copy_out(uint8_t *out, const uint64_t *words, size_t stride, size_t size)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < size / 8; i++)
        store_le64(out + 8 * i, words[i * stride]);
}

/* True once the job has all that it wants. */
static bool squeeze_block(struct keccak_lane *lane, const uint64_t *words, size_t stride)
{
    const keccak_job *job = &lane->job;
    size_t rate = keccak_rate(job->function);

    if (job->sampler != NULL) {
        uint8_t block[KECCAK_PADDED_BLOCK];
        const size_t least_rate = 72;

        memset(block + least_rate, 0xff, sizeof block - least_rate);
        copy_out(block, words, stride, rate);
        lane->filled = job->sampler(job->out, lane->filled, block);
    } else {
        size_t size = min_size(rate, job->wanted - lane->filled);

        copy_out((uint8_t *)job->out + lane->filled, words, stride, size);
        lane->filled += size;
    }
    return lane->filled == job->wanted;
}

static void permute_busy_lanes(keccak_batch *batch)
{
    const keccak_backend *backend = batch->backend;

    if (backend->prefers_single && (batch->busy & (batch->busy - 1)) == 0) {
        uint64_t *words = batch->states + __builtin_ctz(batch->busy), alone[KECCAK_WORDS];

        for (size_t i = 0; i < KECCAK_WORDS; i++)
            alone[i] = words[i * backend->lanes];
        backend->permute(alone);
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            words[i * backend->lanes] = alone[i];
    } else {
        backend->permute_lanes(batch->states);
    }
}

/* Advances every job by one block. */
static void step(keccak_batch *batch)
{
    size_t stride = batch->backend->lanes;

    for (size_t i = 0; i < stride; i++)
        if ((batch->busy >> i & 1) && !batch->lanes[i].squeezing)
            absorb_block(&batch->lanes[i], batch->states + i, stride);
    permute_busy_lanes(batch);
    for (size_t i = 0; i < stride; i++)
        if ((batch->busy >> i & 1) && batch->lanes[i].squeezing &&
            squeeze_block(&batch->lanes[i], batch->states + i, stride))
            batch->busy &= ~(1U << i);
}

unsigned brisk_keccak_add(keccak_batch *batch, const keccak_job *job)
{
    size_t lanes = batch->backend->lanes, free = 0;

    ASSERT_BOUND(job->head_size % 8 == 0 && job->tail_size % 8 == 0);
    while (batch->busy == (1U << lanes) - 1)
        step(batch);
    while (batch->busy >> free & 1)
        free++;

    UNROLLED_FOR (size_t i = 0; i < KECCAK_WORDS; i++)
        batch->states[i * lanes + free] = 0;
    batch->lanes[free] = (struct keccak_lane){.job = *job};
    batch->busy |= 1U << free;
    return 1U << free;
}

void brisk_keccak_wait(keccak_batch *batch, unsigned ticket)
{
    while (batch->busy & ticket)
        step(batch);
}
