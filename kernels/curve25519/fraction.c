/* Half of Euclid's algorithm on (8L, k). Only verification uses it: it branches and divides. */
#include "base/wide.h"
#include "curve25519/scalar.h"

/* remainder = k * cofactor mod 8L, up to a sign that alternates from one row to the next. */
typedef struct {
    scalar remainder, cofactor;
} row;

/* The 63 bits of a, from the highest that is set in `larger` down. In: larger >= 2^128. */
INLINE uint64_t leading_bits(const scalar *a, const scalar *larger)
{
    bool is_long = larger->word[3] != 0;
    int zeros = __builtin_clzll(is_long ? larger->word[3] : larger->word[2]);
    uint64_t high = is_long ? a->word[3] : a->word[2], low = is_long ? a->word[2] : a->word[1];
    return (high << zeros | low >> 1 >> (63 - zeros)) >> 1;
}

/* Cofactors stay below 8L / 2^128, so two words hold them. */
INLINE void subtract_multiple(row *larger, const row *smaller, uint64_t times)
{
    uint64_t carry = 0;

    /* a - b = ~(~a + b) */
    UNROLLED_FOR (int i = 0; i < 4; i++)
        larger->remainder.word[i] =
            ~mul_add_carry(times, smaller->remainder.word[i], ~larger->remainder.word[i], &carry);
    carry = 0;
    UNROLLED_FOR (int i = 0; i < 2; i++)
        larger->cofactor.word[i] =
            mul_add_carry(times, smaller->cofactor.word[i], larger->cofactor.word[i], &carry);
}

fraction brisk_scalar_as_fraction(scalar k)
{
    const scalar one = {{1}};
    row larger = {{{0}}, {{0}}}, smaller = {k, one};
    bool smaller_is_negative = false;
    uint64_t carry = 0;

    UNROLLED_FOR (int i = 0; i < 4; i++)
        larger.remainder.word[i] = mul_add_carry(GROUP_ORDER.word[i], 8, 0, &carry);

    while ((smaller.remainder.word[3] | smaller.remainder.word[2]) != 0) {
        uint64_t divisor = leading_bits(&smaller.remainder, &larger.remainder);
        if (divisor == 0) /* a quotient above 2^62, too rare to deserve code */
            return (fraction){k, one, false};

        /* Never above the true quotient, and about half of it at worst. */
        uint64_t quotient = leading_bits(&larger.remainder, &larger.remainder) / (divisor + 1);
        subtract_multiple(&larger, &smaller, quotient + (quotient == 0));
        if (scalar_is_less(&larger.remainder, &smaller.remainder)) {
            row next = larger;
            larger = smaller;
            smaller = next;
            smaller_is_negative = !smaller_is_negative;
        }
    }
    /* Successive cofactors are coprime, so one of the two is odd. */
    if (smaller.cofactor.word[0] & 1)
        return (fraction){smaller.remainder, smaller.cofactor, smaller_is_negative};
    return (fraction){larger.remainder, larger.cofactor, !smaller_is_negative};
}
