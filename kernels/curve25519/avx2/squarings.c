/* Long runs of squarings on four 64-bit words. A run is one dependent chain, which the scalar
 * multiplier finishes sooner than either vector unit. */
#include "base/mulx.h"
#include "curve25519/backend.h"

/* In: any value. Out: congruent to its square, below 2^255 + 2^11. */
INLINE void square_in_place(u256 *a)
{
    uint64_t r[8], low;

    square_wide(r, a);
    __asm__(/* 2^256 = 38: the products' low words, then their high ones. The excess lands in r7. */
            "mov $38, %%edx\n"
            "mulx %[r4], %[low], %[r4]\n"
            "add %[low], %[r0]\n"
            "mulx %[r5], %[low], %[r5]\n"
            "adc %[low], %[r1]\n"
            "mulx %[r6], %[low], %[r6]\n"
            "adc %[low], %[r2]\n"
            "mulx %[r7], %[low], %[r7]\n"
            "adc %[low], %[r3]\n"
            "adc $0, %[r7]\n"
            "add %[r4], %[r1]\n"
            "adc %[r5], %[r2]\n"
            "adc %[r6], %[r3]\n"
            "adc $0, %[r7]\n"
            /* 2^255 = 19. */
            "btr $63, %[r3]\n"
            "adc %[r7], %[r7]\n"
            "imul $19, %[r7], %[r7]\n"
            "add %[r7], %[r0]\n"
            "adc $0, %[r1]\n"
            "adc $0, %[r2]\n"
            "adc $0, %[r3]"
            : [r0] "+&r"(r[0]), [r1] "+&r"(r[1]), [r2] "+&r"(r[2]), [r3] "+&r"(r[3]),
              [r4] "+&r"(r[4]), [r5] "+&r"(r[5]), [r6] "+&r"(r[6]), [r7] "+&r"(r[7]),
              [low] "=&r"(low)
            :
            : "rdx", "cc");
    store_words(a, r);
}

void brisk_square_pair_avx2(fe pair[2], int times)
{
    u256 a[2];

    for (int i = 0; i < 2; i++)
        brisk_fe_to_bytes((uint8_t *)a[i].word, pair[i]);
    for (; times > 0; times--) {
        square_in_place(&a[0]);
        square_in_place(&a[1]);
    }
    for (int i = 0; i < 2; i++) {
        pair[i] = brisk_fe_from_bytes((const uint8_t *)a[i].word);
        pair[i].limb[0] += 19 * (a[i].word[3] >> 63);
    }
}
