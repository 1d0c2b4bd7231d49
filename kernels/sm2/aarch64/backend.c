/* ARMv8: multiplications are spaced between the additions that use earlier ones, since an in-order
 * core issues one only every few cycles. */
#include "sm2/backend.h"

#include <arm_neon.h>

#define FIELD_PRODUCT INLINE

/* Adds x b to r[0..3], and puts the carry in r[4]: the products' low words, then their high ones.
 */
INLINE void add_row(uint64_t r[5], uint64_t x, const u256 *b)
{
    uint64_t t[4];

    __asm__(
        "mul %[t0], %[x], %[b0]\n"
        "mul %[t1], %[x], %[b1]\n"
        "mul %[t2], %[x], %[b2]\n"
        "mul %[t3], %[x], %[b3]\n"
        "adds %[r0], %[r0], %[t0]\n"
        "umulh %[t0], %[x], %[b0]\n"
        "adcs %[r1], %[r1], %[t1]\n"
        "umulh %[t1], %[x], %[b1]\n"
        "adcs %[r2], %[r2], %[t2]\n"
        "umulh %[t2], %[x], %[b2]\n"
        "adcs %[r3], %[r3], %[t3]\n"
        "umulh %[t3], %[x], %[b3]\n"
        "adc %[r4], xzr, xzr\n"
        "adds %[r1], %[r1], %[t0]\n"
        "adcs %[r2], %[r2], %[t1]\n"
        "adcs %[r3], %[r3], %[t2]\n"
        "adc %[r4], %[r4], %[t3]\n"
        : [r0] "+&r"(r[0]), [r1] "+&r"(r[1]), [r2] "+&r"(r[2]), [r3] "+&r"(r[3]), [r4] "=&r"(r[4]),
          [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3])
        : [x] "r"(x), [b0] "r"(b->word[0]), [b1] "r"(b->word[1]), [b2] "r"(b->word[2]),
          [b3] "r"(b->word[3])
        : "cc");
}

INLINE void multiply_wide(uint64_t r[8], const u256 *a, const u256 *b)
{
    uint64_t t[3];

    __asm__("umulh %[r1], %[x], %[b0]\n"
            "mul %[t0], %[x], %[b1]\n"
            "umulh %[r2], %[x], %[b1]\n"
            "mul %[t1], %[x], %[b2]\n"
            "adds %[r1], %[r1], %[t0]\n"
            "umulh %[r3], %[x], %[b2]\n"
            "mul %[t2], %[x], %[b3]\n"
            "adcs %[r2], %[r2], %[t1]\n"
            "umulh %[r4], %[x], %[b3]\n"
            "adcs %[r3], %[r3], %[t2]\n"
            "mul %[r0], %[x], %[b0]\n"
            "adc %[r4], %[r4], xzr\n"
            : [r0] "=&r"(r[0]), [r1] "=&r"(r[1]), [r2] "=&r"(r[2]), [r3] "=&r"(r[3]),
              [r4] "=&r"(r[4]), [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2])
            : [x] "r"(a->word[0]), [b0] "r"(b->word[0]), [b1] "r"(b->word[1]), [b2] "r"(b->word[2]),
              [b3] "r"(b->word[3])
            : "cc");
    UNROLLED_FOR (int i = 1; i < 4; i++)
        add_row(r + i, a->word[i], b);
}

INLINE void square_wide(uint64_t r[8], const u256 *a)
{
    uint64_t t[4];

    __asm__(/* The six products of different words, into r1 to r6. */
            "umulh %[r2], %[a0], %[a1]\n"
            "mul %[t0], %[a0], %[a2]\n"
            "umulh %[r3], %[a0], %[a2]\n"
            "mul %[t1], %[a0], %[a3]\n"
            "adds %[r2], %[r2], %[t0]\n"
            "umulh %[r4], %[a0], %[a3]\n"
            "mul %[t2], %[a1], %[a3]\n"
            "adcs %[r3], %[r3], %[t1]\n"
            "umulh %[r5], %[a1], %[a3]\n"
            "mul %[t3], %[a2], %[a3]\n"
            "adcs %[r4], %[r4], %[t2]\n"
            "umulh %[r6], %[a2], %[a3]\n"
            "mul %[t0], %[a1], %[a2]\n"
            "adcs %[r5], %[r5], %[t3]\n"
            "umulh %[t1], %[a1], %[a2]\n"
            "adc %[r6], %[r6], xzr\n"
            "mul %[r1], %[a0], %[a1]\n"
            "adds %[r3], %[r3], %[t0]\n"
            "mul %[r0], %[a0], %[a0]\n"
            "adcs %[r4], %[r4], %[t1]\n"
            "umulh %[t0], %[a0], %[a0]\n"
            "adcs %[r5], %[r5], xzr\n"
            "adc %[r6], %[r6], xzr\n"
            /* Doubled, plus the four squares. */
            "mul %[t1], %[a1], %[a1]\n"
            "adds %[r1], %[r1], %[r1]\n"
            "adcs %[r2], %[r2], %[r2]\n"
            "umulh %[t2], %[a1], %[a1]\n"
            "adcs %[r3], %[r3], %[r3]\n"
            "adcs %[r4], %[r4], %[r4]\n"
            "mul %[t3], %[a2], %[a2]\n"
            "adcs %[r5], %[r5], %[r5]\n"
            "adcs %[r6], %[r6], %[r6]\n"
            "adc %[r7], xzr, xzr\n"
            "adds %[r1], %[r1], %[t0]\n"
            "umulh %[t0], %[a2], %[a2]\n"
            "adcs %[r2], %[r2], %[t1]\n"
            "mul %[t1], %[a3], %[a3]\n"
            "adcs %[r3], %[r3], %[t2]\n"
            "umulh %[t2], %[a3], %[a3]\n"
            "adcs %[r4], %[r4], %[t3]\n"
            "adcs %[r5], %[r5], %[t0]\n"
            "adcs %[r6], %[r6], %[t1]\n"
            "adc %[r7], %[r7], %[t2]\n"
            : [r0] "=&r"(r[0]), [r1] "=&r"(r[1]), [r2] "=&r"(r[2]), [r3] "=&r"(r[3]),
              [r4] "=&r"(r[4]), [r5] "=&r"(r[5]), [r6] "=&r"(r[6]), [r7] "=&r"(r[7]),
              [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3])
            : [a0] "r"(a->word[0]), [a1] "r"(a->word[1]), [a2] "r"(a->word[2]), [a3] "r"(a->word[3])
            : "cc");
}

#define WORDS_OF(a)                                                            \
    [a0] "+&r"((a).word[0]), [a1] "+&r"((a).word[1]), [a2] "+&r"((a).word[2]), \
        [a3] "+&r"((a).word[3])

INLINE u256 reduce_word(u256 a)
{
    __asm__("adds %[a1], %[a1], %[a0]\n"
            "adcs %[a2], %[a2], xzr\n"
            "adcs %[a3], %[a3], xzr\n"
            "adc %[a0], %[a0], xzr\n"
            "subs %[a1], %[a1], %[low]\n"
            "sbcs %[a2], %[a2], %[high]\n"
            "sbcs %[a3], %[a3], %[low]\n"
            "sbc %[a0], %[a0], %[high]\n"
            : WORDS_OF(a)
            : [low] "r"(a.word[0] << 32), [high] "r"(a.word[0] >> 32)
            : "cc");
    return (u256){{a.word[1], a.word[2], a.word[3], a.word[0]}};
}

INLINE u256 add_words(u256 a, u256 b)
{
    uint64_t t[4], top;

    /* Subtracting a word of all ones, with borrow, is adding the carry. */
    __asm__("adds %[a0], %[a0], %[b0]\n"
            "adcs %[a1], %[a1], %[b1]\n"
            "adcs %[a2], %[a2], %[b2]\n"
            "adcs %[a3], %[a3], %[b3]\n"
            "adc %[top], xzr, xzr\n"
            "adds %[t0], %[a0], #1\n"
            "sbcs %[t1], %[a1], %[p1]\n"
            "adcs %[t2], %[a2], xzr\n"
            "sbcs %[t3], %[a3], %[p3]\n"
            "sbcs xzr, %[top], xzr\n"
            "csel %[a0], %[t0], %[a0], cs\n"
            "csel %[a1], %[t1], %[a1], cs\n"
            "csel %[a2], %[t2], %[a2], cs\n"
            "csel %[a3], %[t3], %[a3], cs\n"
            : WORDS_OF(a), [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2]), [t3] "=&r"(t[3]),
              [top] "=&r"(top)
            : [b0] "r"(b.word[0]), [b1] "r"(b.word[1]), [b2] "r"(b.word[2]), [b3] "r"(b.word[3]),
              [p1] "r"(PRIME.word[1]), [p3] "r"(PRIME.word[3])
            : "cc");
    return a;
}

INLINE u256 sub_words(u256 a, u256 b)
{
    uint64_t t[3];

    __asm__("subs %[a0], %[a0], %[b0]\n"
            "sbcs %[a1], %[a1], %[b1]\n"
            "sbcs %[a2], %[a2], %[b2]\n"
            "sbcs %[a3], %[a3], %[b3]\n"
            "csetm %[t0], cc\n"
            "and %[t1], %[t0], #0xffffffff00000000\n"
            "and %[t2], %[t0], #0xfffffffeffffffff\n"
            "adds %[a0], %[a0], %[t0]\n"
            "adcs %[a1], %[a1], %[t1]\n"
            "adcs %[a2], %[a2], %[t0]\n"
            "adc %[a3], %[a3], %[t2]\n"
            : WORDS_OF(a), [t0] "=&r"(t[0]), [t1] "=&r"(t[1]), [t2] "=&r"(t[2])
            : [b0] "r"(b.word[0]), [b1] "r"(b.word[1]), [b2] "r"(b.word[2]), [b3] "r"(b.word[3])
            : "cc");
    return a;
}

INLINE void store_words(u256 *out, const uint64_t words[4])
{
    UNROLLED_FOR (int i = 0; i < 4; i++)
        out->word[i] = words[i];
}

INLINE void scan(void *out, const void *table, size_t count, size_t size, uint64_t magnitude)
{
    uint64x2_t chosen[sizeof(jacobian) / 16] = {0}, countdown = vdupq_n_u64(magnitude);

    for (const uint64_t *entry = table; count > 0; count--, entry += size / 8) {
        countdown -= 1;
        uint64x2_t mask = vceqzq_u64(countdown);

        UNROLLED_FOR (size_t j = 0; j < size / 16; j++)
            chosen[j] = vbslq_u64(mask, vld1q_u64(entry + 2 * j), chosen[j]);
    }
    memcpy(out, chosen, size);
}

#include "sm2/multiply.h"

const sm2_backend brisk_sm2_aarch64 = {base_mul, point_mul, public_base_mul, public_mul, field_mul};
