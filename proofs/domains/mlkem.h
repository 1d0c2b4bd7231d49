/* FIPS 203's definitions, against the back end whose source comes before this. */
#include "expect.h"

#ifdef EACH_VECTOR
#define EVERY_LANE(a) ((i16v){0} + (int16_t)(a))
#define FIRST_LANE(a) ((a)[0])
#define MULTIPLY multiply_by
#else
#define EVERY_LANE(a) ((int16_t)(a))
#define FIRST_LANE(a) (a)
#define MULTIPLY multiply
#endif

/* Each input visits every lane of the widest vector. */
enum { ROTATIONS = 32, MAX_D = 11 };

static int field_of(const uint8_t *bytes, int i, int d)
{
    return (int)(load_le64(bytes + i * d / 8) >> i * d % 8) & ((1 << d) - 1);
}

static void check_reductions(void)
{
    for (int a = INT16_MIN; a <= INT16_MAX; a++) {
        int least = residue(a, Q);

        expect(FIRST_LANE(canonical(EVERY_LANE(a))) == least, "canonical", a, Q);
        expect(FIRST_LANE(centered(EVERY_LANE(a))) == least - (least > Q / 2) * Q, "centered", a,
               Q);
        for (int b = 1 - Q; b < Q; b++) {
            int error = FIRST_LANE(MULTIPLY(EVERY_LANE(a), (int16_t)b)) * 65536 - a * b;
            expect(error % Q == 0 && abs(error) <= Q * 32768, "multiply", a, b);
        }
    }
}

static void check_compress(int d)
{
    uint8_t bytes[32 * MAX_D + 8] = {0};
    poly in;

    for (int rotation = 0; rotation < ROTATIONS; rotation++) {
        for (int first = rotation; first < 65536; first += N) {
            for (int i = 0; i < N; i++)
                in.at[i] = (int16_t)(first + i);
            compress(bytes, &in, (unsigned)d);
            for (int i = 0; i < N; i++) {
                int rounded = ((residue(in.at[i], Q) << (d + 1)) + Q) / (2 * Q);
                expect(field_of(bytes, i, d) == rounded % (1 << d), "compress", in.at[i], d);
            }
        }
    }
}

static void check_decompress(int d)
{
    for (int first = 0; first < 1 << d; first++) {
        uint8_t bytes[32 * MAX_D + 8] = {0};
        poly out;

        for (int bit = 0; bit < N * d; bit++)
            bytes[bit / 8] |= (uint8_t)(((first + bit / d) >> bit % d & 1) << bit % 8);
        decompress(&out, bytes, (unsigned)d);
        for (int i = 0; i < N; i++) {
            int y = (first + i) % (1 << d);
            expect(out.at[i] == (2 * Q * y + (1 << d)) / (2 << d), "decompress", y, d);
        }
    }
}

int main(void)
{
    check_reductions();
    for (int d = 1; d <= MAX_D; d++) {
        check_compress(d);
        check_decompress(d);
    }
    return report();
}
