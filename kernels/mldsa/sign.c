/* ML-DSA.Sign_internal (FIPS 204, Algorithm 7), with the hints made from the low bits of w.
 *
 * Which test rejects an attempt, and at which polynomial, becomes public: the chance of each does
 * not depend on the key. So does each attempt's challenge, a hash of a commitment that stays
 * hidden. Section 5.5 of the Dilithium specification argues both. */
#include "mldsa/keys.h"

enum { MAX_ATTEMPTS = 814, MAX_MASK_BYTES = 32 * 20 };

typedef struct {
    poly y[MAX_L];
    poly_ntt y_hat[MAX_L], challenge, product;
    poly w0[MAX_K], w1[MAX_K], term;
    uint8_t masks[MAX_L][MAX_MASK_BYTES]; /* the next attempt's y, packed */
    uint8_t w1_bytes[MAX_W1_BYTES];
    uint8_t mask_seed[64], challenge_seed[MAX_CHALLENGE_BYTES];
} scratch;

_Static_assert(sizeof(scratch) + 64 <= BRISK_MLDSA_WORKSPACE_BYTES,
               "the workspace is large enough");

typedef struct {
    brisk_level level;
    const mldsa_backend *backend;
    const brisk_mldsa_set *set;
    const brisk_mldsa_verifier *verifier;
    const brisk_mldsa_signer *signer;
    scratch *work;
} signing;

/* ExpandMask for one attempt, in the lanes that `alongside` leaves idle if it is not NULL. */
static NOINLINE void make_masks(const signing *s, unsigned attempt, const keccak_job *alongside)
{
    keccak_job job = {.function = BRISK_SHAKE256,
                      .head = s->work->mask_seed,
                      .head_size = 64,
                      .nonce_size = 2,
                      .wanted = 32 * s->set->z_bits};
    keccak_batch batch;

    keccak_batch_init(&batch, s->level);
    if (alongside != NULL)
        brisk_keccak_add(&batch, alongside);
    for (size_t i = 0; i < s->set->l; i++) {
        job.nonce = (uint16_t)(attempt * s->set->l + i);
        job.out = s->work->masks[i];
        brisk_keccak_add(&batch, &job);
    }
    brisk_keccak_wait(&batch, KECCAK_ALL_JOBS);
}

/* y, then w = Ay in its two parts. */
static void commit(const signing *s)
{
    const brisk_mldsa_set *set = s->set;
    scratch *work = s->work;

    for (size_t i = 0; i < set->l; i++) {
        s->backend->unpack(&work->y[i], work->masks[i], set->z_bits, gamma1_of(set));
        s->backend->ntt(&work->y_hat[i], &work->y[i]);
    }
    for (size_t i = 0; i < set->k; i++) {
        s->backend->dot(&work->product, &s->verifier->rows[i * (set->l + 1)], work->y_hat, set->l);
        s->backend->inverse_ntt(&work->term, &work->product);
        s->backend->decompose(&work->w1[i], &work->w0[i], &work->term, set->gamma2);
        s->backend->pack(work->w1_bytes + i * 32 * w1_bits(set), &work->w1[i], w1_bits(set), 0);
    }
}

/* Adds sign times c times a part of the signer to `sum`, and leaves the product in `term`. */
static void add_product(const signing *s, poly *sum, int32_t sign, size_t part)
{
    s->backend->dot(&s->work->product, &s->signer->parts[part], &s->work->challenge, 1);
    s->backend->inverse_ntt(&s->work->term, &s->work->product);
    s->backend->add(sum, sum, &s->work->term, sign);
}

static bool rejects(const signing *s, const poly *value, int32_t bound)
{
    /* Public: the chance of a rejection does not depend on s1 or s2. */
    return declassify_bool(s->backend->reaches(value, bound));
}

/* Turns y into z and w1 into the hints. The likeliest rejection comes first. */
static bool respond(const signing *s)
{
    const brisk_mldsa_set *set = s->set;
    scratch *work = s->work;
    unsigned hints = 0;

    for (size_t i = 0; i < set->k; i++) {
        add_product(s, &work->w0[i], -1, set->l + i);
        if (rejects(s, &work->w0[i], set->gamma2 - beta_of(set)))
            return false;
    }
    for (size_t i = 0; i < set->l; i++) {
        add_product(s, &work->y[i], 1, i);
        if (rejects(s, &work->y[i], gamma1_of(set) - beta_of(set)))
            return false;
    }
    for (size_t i = 0; i < set->k; i++) {
        add_product(s, &work->w0[i], 1, set->l + set->k + i);
        if (rejects(s, &work->term, set->gamma2))
            return false;
        hints += s->backend->make_hint(&work->w1[i], &work->w0[i], &work->w1[i], set->gamma2);
    }
    /* Public: this test and the last depend on t0, which the scheme need not keep secret. */
    return declassify_bool(hints <= set->omega);
}

/* sigEncode. */
static void encode(const signing *s, uint8_t *signature)
{
    const brisk_mldsa_set *set = s->set;
    uint8_t *positions = signature + z_offset(set, set->l), count = 0;
    const poly *hints = s->work->w1;

    memcpy(signature, s->work->challenge_seed, set->challenge_bytes);
    for (size_t i = 0; i < set->l; i++)
        s->backend->pack(signature + z_offset(set, i), &s->work->y[i], set->z_bits, gamma1_of(set));

    /* Public: the hints are part of the signature. */
    brisk_declassify(hints, set->k * sizeof *hints);
    memset(positions, 0, set->omega);
    for (size_t i = 0; i < set->k; i++) {
        /* Hints are few, so most runs of eight have none. */
        for (const int32_t *run = hints[i].at; run < hints[i].at + N; run += 8) {
            if ((run[0] | run[1] | run[2] | run[3] | run[4] | run[5] | run[6] | run[7]) == 0)
                continue;
            for (size_t j = 0; j < 8; j++)
                if (run[j] != 0)
                    positions[count++] = (uint8_t)(run + j - hints[i].at);
        }
        positions[set->omega + i] = count;
    }
}

static NOINLINE bool sign(const signing *s, uint8_t *signature, const uint8_t mu[64],
                          const uint8_t random[32])
{
    const brisk_mldsa_set *set = s->set;
    scratch *work = s->work;
    const keccak_job hash_commitment = {.function = BRISK_SHAKE256,
                                        .head = mu,
                                        .head_size = 64,
                                        .tail = work->w1_bytes,
                                        .tail_size = set->k * 32 * w1_bits(set),
                                        .out = work->challenge_seed,
                                        .wanted = set->challenge_bytes};
    uint8_t input[128];

    memcpy(input, s->signer->key, 32);
    memcpy(input + 32, random, 32);
    memcpy(input + 64, mu, 64);
    brisk_keccak(s->level, BRISK_SHAKE256, work->mask_seed, 64, input, sizeof input);
    make_masks(s, 0, NULL);

    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        commit(s);
        make_masks(s, attempt + 1, &hash_commitment);
        /* Public: part of the signature, or a hash of a commitment that stays hidden. */
        brisk_declassify(work->challenge_seed, set->challenge_bytes);
        brisk_mldsa_challenge(s->level, set, &work->challenge, work->challenge_seed);
        if (respond(s)) {
            encode(s, signature);
            return true;
        }
    }
    memset(signature, 0, BRISK_MLDSA_SIGNATURE_BYTES(set->k));
    return false;
}

bool brisk_mldsa_sign(brisk_level level, const brisk_mldsa_set *set, uint8_t *signature,
                      const brisk_mldsa_verifier *verifier, const brisk_mldsa_signer *signer,
                      const uint8_t mu[BRISK_MLDSA_MU_BYTES],
                      const uint8_t random[BRISK_MLDSA_RANDOM_BYTES], void *workspace)
{
    /* There is room to reach a cache line's boundary. */
    scratch *work = (scratch *)((uint8_t *)workspace + (0 - (uintptr_t)workspace) % 64);
    const signing s = {level, mldsa_backend_at(level), set, verifier, signer, work};
    bool is_signed = sign(&s, signature, mu, random);

    wipe(work, sizeof *work);
    wipe_traces(level, MLDSA_STACK);
    return is_signed;
}
