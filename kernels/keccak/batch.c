#include "keccak/batch.h"

#include "keccak/words.h"

/* In these, `words` is one lane's state. */

INLINE size_t lane_count(const keccak_backend *backend)
{
    return KECCAK_MAX_LANES == 1 ? 1 : backend->lanes;
}

/* Takes up to `room` words from an input, and says how many. */
INLINE size_t absorb_words(const keccak_backend *backend, uint64_t *words, size_t stride,
                           size_t room, const uint8_t **input, size_t *size)
{
    size_t count = min_size(room, *size / 8);

    if (count == 0)
        return 0;
    xor_words(backend, words, stride, *input, count);
    *input += 8 * count;
    *size -= 8 * count;
    return count;
}

/* True if that was the last block. */
static bool absorb_block(const keccak_backend *backend, keccak_job *job, uint64_t *words)
{
    size_t rate = keccak_rate(job->function) / 8, stride = lane_count(backend);
    size_t used = absorb_words(backend, words, stride, rate, &job->head, &job->head_size);

    used += absorb_words(backend, words + used * stride, stride, rate - used, &job->tail,
                         &job->tail_size);
    if (used < rate) {
        xor_word(backend, &words[used * stride],
                 job->nonce | (uint32_t)keccak_suffix(job->function) << 8 * job->nonce_size);
        xor_word(backend, &words[(rate - 1) * stride], UINT64_C(1) << 63);
    }
    return used < rate || (job->is_prefix && job->head_size + job->tail_size == 0);
}

INLINE void copy_state(uint64_t *to, size_t to_stride, const uint64_t *words, size_t stride)
{
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        to[i * to_stride] = words[i * stride];
}

/* True once the job has all that it wants. */
static bool deliver_block(keccak_batch *batch, size_t i, const keccak_block *block)
{
    struct keccak_lane *lane = &batch->lanes[i];
    const keccak_job *job = &lane->job;

    if (job->is_prefix) {
        copy_state(job->out, 1, batch->states + i, lane_count(batch->backend));
        return true;
    }
    if (job->sampler != NULL) {
        lane->filled = job->sampler(job->out, lane->filled, block->bytes);
    } else {
        size_t size = min_size(keccak_rate(job->function), job->wanted - lane->filled);

        memcpy((uint8_t *)job->out + lane->filled, block->bytes, size);
        lane->filled += size;
    }
    return lane->filled == job->wanted;
}

/* With `i` as each lane's number in turn. */
#define EACH_LANE_IN(lanes)                                                                  \
    for (unsigned rest = (lanes), i; rest != 0 && (i = (unsigned)__builtin_ctz(rest), true); \
         rest &= rest - 1)

/* All blocks are written before any is read, since a load that spans two recent stores stalls. */
static NOINLINE void squeeze(keccak_batch *batch)
{
    keccak_block blocks[KECCAK_MAX_LANES];

    batch->backend->read_lanes(blocks, batch->states);
    EACH_LANE_IN (batch->squeezing)
        memset(blocks[i].bytes + keccak_rate(batch->lanes[i].job.function), 0xff, 64);
    EACH_LANE_IN (batch->squeezing)
        batch->busy &= ~((unsigned)deliver_block(batch, i, &blocks[i]) << i);
    batch->squeezing &= batch->busy;
}

static void permute_busy_lanes(keccak_batch *batch)
{
    const keccak_backend *backend = batch->backend;

    if (KECCAK_MAX_LANES > 1 && backend->prefers_single && (batch->busy & (batch->busy - 1)) == 0) {
        uint64_t *words = batch->states + __builtin_ctz(batch->busy), alone[KECCAK_WORDS];

        copy_state(alone, 1, words, backend->lanes);
        backend->permute(alone);
        copy_state(words, backend->lanes, alone, 1);
    } else {
        backend->permute_lanes(batch->states);
    }
}

/* Advances every job by one block. */
static void step(keccak_batch *batch)
{
    if (batch->fresh != 0)
        batch->backend->clear_lanes(batch->states, batch->fresh);
    batch->fresh = 0;
    EACH_LANE_IN (batch->busy & ~batch->squeezing)
        batch->squeezing |=
            (unsigned)absorb_block(batch->backend, &batch->lanes[i].job, batch->states + i) << i;
    permute_busy_lanes(batch);
    if (batch->squeezing != 0)
        squeeze(batch);
}

unsigned brisk_keccak_add(keccak_batch *batch, const keccak_job *job)
{
    ASSERT_BOUND(job->head_size % 8 == 0 && job->tail_size % 8 == 0);
    while (batch->busy == (1U << lane_count(batch->backend)) - 1)
        step(batch);

    int lane = __builtin_ctz(~batch->busy);
    batch->lanes[lane].job = *job;
    batch->lanes[lane].filled = 0;
    batch->busy |= 1U << lane;
    batch->fresh |= 1U << lane;
    return 1U << lane;
}

void brisk_keccak_wait(keccak_batch *batch, unsigned ticket)
{
    while (batch->busy & ticket)
        step(batch);
}
