/* Every function of the vector layer, on three vectors of input. */
#include "base/vec512.h"
#include "tests/drivers/probes.h"

static void probe_layer(const argument *in)
{
    u64x8 a = load512(in[0].data), b = load512(in[1].data), c = load512(in[2].data);
    uint64_t words[8];

    memcpy(words, &a, sizeof words);
    const u64x8 results[] = {
        madd52_low(a, b, c),
        madd52_high(a, b, c),
        permute64(a, b),
        permute64_of_two(a, b, c),
        blend64(in[2].data[0], a, b),
        load_halves(words + 3, words + 1),
        opaque512(a),
    };
    memcpy(answer(sizeof results), results, sizeof results);
}
