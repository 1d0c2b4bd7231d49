/* Inversion mod p by Bernstein and Yang's divsteps, in constant time.
 *
 * A divstep maps (f, g) to (g, (g - f) / 2) if delta > 0 and g is odd, and otherwise to
 * (f, (g + (g mod 2) f) / 2). From delta = 1/2, 590 steps bring any 256-bit g to 0 and leave the
 * gcd, up to sign, in f. The same linear maps applied mod p to (0, 1) leave the inverse. */
#include "base/bytes.h"
#include "curve25519/divstep.h"
#include "curve25519/field.h"

enum { RUN_STEPS = 20, RUNS_PER_ROUND = 3, ROUNDS = 10, LIMB_BITS = RUN_STEPS * RUNS_PER_ROUND };

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)

/* Radix 2^60. The top limb is signed, the others in [0, 2^60). */
typedef struct {
    int64_t limb[5];
} integer;

/* Takes (f, g) to (uf + vg, qf + rg) / 2^steps. The magnitudes in a row sum to 2^steps at most. */
typedef struct {
    int64_t u, v, q, r;
} transition;

/* Splits low - 2^21 a - 2^42 b, where |low| < 2^20 and a, b are in (-2^20, 2^20]. */
INLINE void unpack_row(int64_t packed, int64_t *a, int64_t *b)
{
    uint64_t rounded = (uint64_t)packed + (UINT64_C(1) << 20);
    *a = -((int64_t)(rounded << 22) >> 43);
    *b = -((int64_t)(rounded + (UINT64_C(1) << 41)) >> 42);
}

/* Twenty steps, which the low 20 bits of f and g decide. Each word carries its row of the
 * transition above those bits, so one addition updates all three. */
INLINE transition run_divsteps(int64_t *zeta, uint64_t f, uint64_t g)
{
    divstep_state state = {*zeta, (int64_t)(f & 0xfffff) - (INT64_C(1) << 41),
                           (int64_t)(g & 0xfffff) - (INT64_C(1) << 62)};
    transition t;

    UNROLLED_FOR (int step = 0; step < RUN_STEPS; step++)
        state = divstep(state);
    *zeta = state.zeta;
    unpack_row(state.f, &t.u, &t.v);
    unpack_row(state.g, &t.q, &t.r);
    return t;
}

static transition round_of_divsteps(int64_t *zeta, uint64_t f, uint64_t g)
{
    transition all = {1, 0, 0, 1};
    int64_t local_zeta = *zeta;

    for (int run = 0; run < RUNS_PER_ROUND; run++) {
        transition t = run_divsteps(&local_zeta, f, g);
        uint64_t next_f = ((uint64_t)t.u * f + (uint64_t)t.v * g) >> RUN_STEPS;

        g = ((uint64_t)t.q * f + (uint64_t)t.r * g) >> RUN_STEPS;
        f = next_f;
        all = (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                           t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
    }
    *zeta = local_zeta;
    return all;
}

/* (a x + b y + m p) / 2^60, which must be exact. */
INLINE integer combine(int64_t a, const integer *x, int64_t b, const integer *y, int64_t m)
{
    integer result;
    wide sum = wide_mul_signed(m, -19);

    UNROLLED_FOR (int i = 0; i < 5; i++) {
        sum = wide_add(sum, wide_mul_signed(a, x->limb[i]));
        sum = wide_add(sum, wide_mul_signed(b, y->limb[i]));
        if (i == 4)
            sum = wide_add(sum, wide_mul_signed(m, 1 << (255 - 4 * LIMB_BITS)));
        if (i > 0)
            result.limb[i - 1] = (int64_t)(wide_low(sum) & LIMB_MASK);
        sum = wide_shift_signed(sum, LIMB_BITS);
    }
    result.limb[4] = (int64_t)wide_low(sum);
    return result;
}

/* (a x + b y) / 2^60 mod p. Its magnitude exceeds the larger input's by less than p. */
INLINE integer combine_mod_p(int64_t a, const integer *x, int64_t b, const integer *y)
{
    const uint64_t inverse_of_19 = 0x86bca1af286bca1b; /* mod 2^64 */
    uint64_t low = (uint64_t)a * (uint64_t)x->limb[0] + (uint64_t)b * (uint64_t)y->limb[0];
    return combine(a, x, b, y, (int64_t)(low * inverse_of_19 & LIMB_MASK));
}

static integer integer_of(fe a)
{
    uint8_t bytes[32];
    integer x;

    brisk_fe_to_bytes(bytes, a);
    for (int i = 0; i < 4; i++)
        x.limb[i] =
            (int64_t)(load_le64(bytes + LIMB_BITS * i / 8) >> LIMB_BITS * i % 8 & LIMB_MASK);
    x.limb[4] = (int64_t)(load_le64(bytes + 24) >> 48);
    return x;
}

/* In: |x| < 11p. Out: limbs below 2^52 + 2^10. */
static fe fe_of(const integer *x)
{
    fe a;

    a.limb[0] = (uint64_t)x->limb[0] & LOW_51_BITS;
    for (int i = 1; i < 5; i++)
        a.limb[i] =
            ((uint64_t)x->limb[i - 1] >> (LIMB_BITS - 9 * i) | (uint64_t)x->limb[i] << 9 * i) &
            LOW_51_BITS;
    /* What lies above bit 255 may be negative: adding p keeps the limb positive. */
    a.limb[0] += (uint64_t)(19 * (x->limb[4] >> 15));
    for (int i = 0; i < 5; i++)
        a.limb[i] += limb_of_p(i);
    return a;
}

fe brisk_fe_invert(fe a)
{
    const int64_t ones = (int64_t)LIMB_MASK;
    integer f = {{ones - 18, ones, ones, ones, 0x7fff}}, g = integer_of(a);
    integer d = {{0}}, e = {{1}}; /* d a = f and e a = g, mod p */
    int64_t zeta = -1;

    for (int round = 0; round < ROUNDS; round++) {
        transition t = round_of_divsteps(&zeta, (uint64_t)f.limb[0], (uint64_t)g.limb[0]);
        integer next_f = combine(t.u, &f, t.v, &g, 0);
        g = combine(t.q, &f, t.r, &g, 0);
        f = next_f;

        integer next_d = combine_mod_p(t.u, &d, t.v, &e);
        e = combine_mod_p(t.q, &d, t.r, &e);
        d = next_d;
    }
    /* f is 1 or -1, or p if a is 0. */
    return brisk_fe_mul(fe_of(&d), fe_of(&f));
}
