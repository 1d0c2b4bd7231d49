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

/* Copies `size` bytes of lane i's output, from `block` if the back end has put them there. */
INLINE void read_lane(const keccak_batch *batch, size_t i, const keccak_block *block, uint8_t *out,
                      size_t size)
{
    const keccak_backend *backend = batch->backend;

    if (backend->read_lanes == NULL)
        read_words(backend, out, batch->states + i, lane_count(backend), size / 8);
    else if (out != block->bytes)
        memcpy(out, block->bytes, size);
}

/* True once the job has all that it wants. */
static bool deliver_block(keccak_batch *batch, size_t i, keccak_block *block)
{
    struct keccak_lane *lane = &batch->lanes[i];
    const keccak_job *job = &lane->job;

    if (job->is_prefix) {
        copy_state(job->out, 1, batch->states + i, lane_count(batch->backend));
        return true;
    }
    if (job->sampler != NULL) {
        read_lane(batch, i, block, block->bytes, keccak_rate(job->function));
        lane->filled = job->sampler(job->out, lane->filled, block->bytes);
    } else {
        size_t size = min_size(keccak_rate(job->function), job->wanted - lane->filled);

        read_lane(batch, i, block, (uint8_t *)job->out + lane->filled, size);
        lane->filled += size;
    }
    return lane->filled == job->wanted;
}

/* Of a set that is not empty. Some processors would call a routine to count the zeros. */
INLINE unsigned lowest_lane(unsigned lanes)
{
    if (KECCAK_MAX_LANES > 3)
        return (unsigned)__builtin_ctz(lanes);
    return KECCAK_MAX_LANES == 1 ? 0 : (lanes & -lanes) / 2;
}

/* With `i` as each lane's number in turn. */
#define EACH_LANE_IN(lanes) \
    for (unsigned rest = (lanes), i; rest != 0 && (i = lowest_lane(rest), true); rest &= rest - 1)

/* All blocks are written before any is read, since a load that spans two recent stores stalls. */
static NOINLINE void squeeze(keccak_batch *batch)
{
    keccak_block blocks[KECCAK_MAX_LANES];

    if (batch->backend->read_lanes != NULL)
        batch->backend->read_lanes(blocks, batch->states);
    EACH_LANE_IN (batch->squeezing)
        memset(blocks[i].bytes + keccak_rate(batch->lanes[i].job.function), 0xff, 64);
    EACH_LANE_IN (batch->squeezing)
        batch->busy &= ~((unsigned)deliver_block(batch, i, &blocks[i]) << i);
    batch->squeezing &= batch->busy;
}

static NOINLINE void permute_alone(const keccak_backend *backend, uint64_t *words)
{
    uint64_t alone[KECCAK_WORDS];

    copy_state(alone, 1, words, backend->lanes);
    backend->permute(alone);
    copy_state(words, backend->lanes, alone, 1);
}

static void permute_busy_lanes(keccak_batch *batch)
{
    const keccak_backend *backend = batch->backend;
    const size_t lanes = lane_count(backend), first = lowest_lane(batch->busy);
    const unsigned others = lanes > 1 ? batch->busy & (batch->busy - 1) : 0;

    if (lanes > 1 && others == 0 && backend->prefers_single)
        permute_alone(backend, batch->states + first);
    else if (others != 0 && (others & (others - 1)) == 0 && backend->permute_pair != NULL)
        backend->permute_pair(batch->states + first, 8 * (lowest_lane(others) - first), 8 * lanes);
    else
        backend->permute_lanes(batch->states);
}

static void clear_fresh_lanes(keccak_batch *batch)
{
    const keccak_backend *backend = batch->backend;

    if (backend->clear_lanes != NULL)
        backend->clear_lanes(batch->states, batch->fresh);
    else
        EACH_LANE_IN (batch->fresh & ((1U << lane_count(backend)) - 1))
            clear_state(batch->states + i, lane_count(backend));
    batch->fresh = 0;
}

/* Advances every job by one block. */
static void step(keccak_batch *batch)
{
    if (batch->fresh != 0)
        clear_fresh_lanes(batch);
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

    unsigned lane = lowest_lane(~batch->busy);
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
