/* Long runs of squarings on four 64-bit words, with MULX. A run is one dependent chain,
 * which the scalar multiplier finishes sooner than either vector unit.
 *
 * ADCX and ADOX would save no instruction here, and Bochs 2.7 computes them wrongly. */
#include "curve25519/backend.h"

typedef struct {
    uint64_t word[4];
} packed;

/* In: any value. Out: congruent to its square, below 2^255 + 2^11. */
INLINE void square_in_place(packed *a)
{
    uint64_t r0, r1, r2, r3, r4, r5, r6, r7, low, high;

    __asm__(/* The six products of different words, into r1 to r6. */
            "mov (%[a]), %%rdx\n"
            "mulx 8(%[a]), %[r1], %[r2]\n"
            "mulx 16(%[a]), %[low], %[r3]\n"
            "add %[low], %[r2]\n"
            "mulx 24(%[a]), %[low], %[r4]\n"
            "adc %[low], %[r3]\n"
            "mov 24(%[a]), %%rdx\n"
            "mulx 8(%[a]), %[low], %[r5]\n"
            "adc %[low], %[r4]\n"
            "mulx 16(%[a]), %[low], %[r6]\n"
            "adc %[low], %[r5]\n"
            "adc $0, %[r6]\n"
            "mov 8(%[a]), %%rdx\n"
            "mulx 16(%[a]), %[low], %[high]\n"
            "add %[low], %[r3]\n"
            "adc %[high], %[r4]\n"
            "adc $0, %[r5]\n"
            "adc $0, %[r6]\n"
            /* Doubled, plus the four squares. */
            "xor %k[r7], %k[r7]\n"
            "add %[r1], %[r1]\n"
            "adc %[r2], %[r2]\n"
            "adc %[r3], %[r3]\n"
            "adc %[r4], %[r4]\n"
            "adc %[r5], %[r5]\n"
            "adc %[r6], %[r6]\n"
            "adc %[r7], %[r7]\n"
            "mov (%[a]), %%rdx\n"
            "mulx %%rdx, %[r0], %[high]\n"
            "add %[high], %[r1]\n"
            "mov 8(%[a]), %%rdx\n"
            "mulx %%rdx, %[low], %[high]\n"
            "adc %[low], %[r2]\n"
            "adc %[high], %[r3]\n"
            "mov 16(%[a]), %%rdx\n"
            "mulx %%rdx, %[low], %[high]\n"
            "adc %[low], %[r4]\n"
            "adc %[high], %[r5]\n"
            "mov 24(%[a]), %%rdx\n"
            "mulx %%rdx, %[low], %[high]\n"
            "adc %[low], %[r6]\n"
            "adc %[high], %[r7]\n"
            /* 2^256 = 38: the products' low words, then their high ones. The excess lands in r7. */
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
            : [r0] "=&r"(r0), [r1] "=&r"(r1), [r2] "=&r"(r2), [r3] "=&r"(r3), [r4] "=&r"(r4),
              [r5] "=&r"(r5), [r6] "=&r"(r6), [r7] "=&r"(r7), [low] "=&r"(low), [high] "=&r"(high)
            : [a] "r"(a)
            : "rdx", "cc", "memory");
    /* Word by word: a vector store could not be forwarded to the next run's loads as quickly. */
    volatile uint64_t *out = a->word;
    out[0] = r0;
    out[1] = r1;
    out[2] = r2;
    out[3] = r3;
}

void brisk_square_pair_avx2(fe pair[2], int times)
{
    packed a[2];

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
