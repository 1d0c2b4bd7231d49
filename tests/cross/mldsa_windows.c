#include "mldsa/backend.h"
#include "tests/cross/windows.h"

SEAM_HAS(mldsa_backend, 13);

static void draw(int32_t out[N], int32_t least, int32_t most)
{
    for (size_t i = 0; i < N; i++)
        out[i] = secret_between(least, most);
}

static void arithmetic(const mldsa_backend *backend)
{
    static ALIGNED(64) poly f, g;
    static ALIGNED(64) poly_ntt row[5], column[5], product;

    draw(f.at, 1 - Q, Q - 1);
    WINDOW(SAME_TRACE, "ML-DSA ntt", backend->ntt(column, &f));
    for (size_t i = 0; i < 5; i++) {
        draw(row[i].at, 0, Q - 1);
        column[i] = column[0];
    }
    WINDOW(SAME_TRACE, "ML-DSA dot, 1 term", backend->dot(&product, row, column, 1));
    WINDOW(SAME_TRACE, "ML-DSA dot, 5 terms", backend->dot(&product, row, column, 5));
    WINDOW(SAME_TRACE, "ML-DSA inverse_ntt", backend->inverse_ntt(&g, &product));
    WINDOW(SAME_TRACE, "ML-DSA add", backend->add(&g, &g, &f, 1));
    WINDOW(SAME_TRACE, "ML-DSA add, negated", backend->add(&g, &g, &f, -1));
    WINDOW(SAME_TRACE, "ML-DSA reaches", backend->reaches(&f, Q - (1 << 15)));
    WINDOW(SAME_TRACE, "ML-DSA power2round", backend->power2round(&g, &f, &f));
}

static void rounding(const mldsa_backend *backend, int32_t gamma2, const char *name)
{
    static ALIGNED(64) poly f, high, low;

    draw(f.at, 1 - Q, Q - 1);
    WINDOW(SAME_TRACE, label_of("ML-DSA decompose", name),
           backend->decompose(&high, &low, &f, gamma2));
    draw(low.at, 1 - 2 * gamma2, 2 * gamma2 - 1);
    WINDOW(SAME_TRACE, label_of("ML-DSA make_hint", name),
           backend->make_hint(&f, &low, &high, gamma2));
}

static void packing(const mldsa_backend *backend)
{
    static const struct {
        unsigned bits;
        int32_t top;
        const char *name;
    } forms[] = {{3, 2, "3"},         {4, 4, "4"},           {4, 0, "4, simple"},
                 {6, 0, "6, simple"}, {10, 0, "10, simple"}, {13, 1 << 12, "13"},
                 {18, 1 << 17, "18"}, {20, 1 << 19, "20"}};
    static ALIGNED(64) uint8_t bytes[32 * 20];
    static ALIGNED(64) poly f;

    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        draw_secret(bytes, sizeof bytes);
        WINDOW(SAME_TRACE, label_of("ML-DSA unpack", forms[i].name),
               backend->unpack(&f, bytes, forms[i].bits, forms[i].top));
        WINDOW(SAME_TRACE, label_of("ML-DSA pack", forms[i].name),
               backend->pack(bytes, &f, forms[i].bits, forms[i].top));
    }
}

/* Which candidates are rejected may show, so that is the same in every run. */
static void draw_candidates(keccak_block *block, int32_t accepted)
{
    __builtin_memset(block, 0xff, sizeof *block);
    draw_public(block->bytes, keccak_rate(BRISK_SHAKE256));
    for (size_t i = 0; i < 2 * keccak_rate(BRISK_SHAKE256); i++) {
        uint8_t *byte = &block->bytes[i / 2];
        unsigned shift = i % 2 * 4;

        if ((*byte >> shift & 15) < accepted)
            *byte = (uint8_t)((*byte & 0xf0 >> shift) | secret_between(0, accepted - 1) << shift);
    }
}

static void sampling(const mldsa_backend *backend)
{
    static ALIGNED(64) poly f;
    static keccak_block block;

    draw_candidates(&block, 15);
    WINDOW(SAME_TRACE, "ML-DSA sample_eta2, a block", backend->sample_eta2(&f, 0, block.bytes));
    draw_candidates(&block, 9);
    WINDOW(SAME_TRACE, "ML-DSA sample_eta4, a block", backend->sample_eta4(&f, 0, block.bytes));
    draw_public(block.bytes, KECCAK_MAX_RATE);
    WINDOW(PUBLIC, "ML-DSA sample_uniform, a block", backend->sample_uniform(&f, 0, block.bytes));
}

/* Signing starts from an expanded key; verification expands its own. */
static void operations(brisk_level level, const brisk_mldsa_set *set, const char *name)
{
    static ALIGNED(64) uint8_t verifier[BRISK_MLDSA_VERIFIER_BYTES(MAX_K)],
        signer[BRISK_MLDSA_SIGNER_BYTES(MAX_K)], workspace[BRISK_MLDSA_WORKSPACE_BYTES],
        public_key[BRISK_MLDSA_PUBLIC_BYTES(MAX_K)], key[BRISK_MLDSA_PRIVATE_BYTES(MAX_K)],
        signature[BRISK_MLDSA_SIGNATURE_BYTES(MAX_K)], seed[32], mu[BRISK_MLDSA_MU_BYTES];

    draw_secret(seed, sizeof seed);
    WINDOW(
        WIPES_STACK, label_of(name, "keygen"),
        brisk_mldsa_keypair(level, set, public_key, key, (void *)verifier, (void *)signer, seed));
    WINDOW(WIPES_STACK, label_of(name, "sign"),
           brisk_mldsa_sign(level, set, signature, (void *)verifier, (void *)signer, mu, seed,
                            workspace));
    WINDOW(PUBLIC, label_of(name, "verify"),
           brisk_mldsa_expand_public(level, set, (void *)verifier, public_key),
           brisk_mldsa_verify(level, set, signature, (void *)verifier, mu));
}

WINDOW_GROUP(mldsa)
{
    arithmetic(mldsa_backend_at(level));
    rounding(mldsa_backend_at(level), NARROW_GAMMA2, "narrow");
    rounding(mldsa_backend_at(level), WIDE_GAMMA2, "wide");
    packing(mldsa_backend_at(level));
    sampling(mldsa_backend_at(level));
    operations(level, &brisk_mldsa44, "ML-DSA-44");
    operations(level, &brisk_mldsa65, "ML-DSA-65");
    operations(level, &brisk_mldsa87, "ML-DSA-87");
}
