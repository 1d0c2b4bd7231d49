#include "lattice/small.h"

void brisk_run_job(brisk_level level, const keccak_job *job)
{
    const uint8_t nonce[2] = {(uint8_t)job->nonce, (uint8_t)(job->nonce >> 8)};
    const size_t rate = keccak_rate(job->function);
    brisk_keccak_state hash;
    uint8_t block[KECCAK_PADDED_BLOCK];

    brisk_keccak_init(level, &hash, job->function);
    brisk_keccak_absorb(&hash, job->head, job->head_size);
    if (job->tail_size > 0)
        brisk_keccak_absorb(&hash, job->tail, job->tail_size);
    if (job->nonce_size > 0)
        brisk_keccak_absorb(&hash, nonce, job->nonce_size);
    if (job->sampler == NULL) {
        brisk_keccak_squeeze(&hash, job->out, job->wanted);
        return;
    }
    memset(block + rate, 0xff, sizeof block - rate);
    for (size_t filled = 0; filled < job->wanted;) {
        brisk_keccak_squeeze(&hash, block, rate);
        filled = job->sampler(job->out, filled, block);
    }
}
