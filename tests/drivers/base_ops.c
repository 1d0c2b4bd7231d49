#include <brisk/sha512.h>

#include "tests/drivers/probes.h"

static void cpu_levels(const request *asked)
{
    (void)asked;
    *(uint8_t *)answer(1) = (uint8_t)brisk_cpu_levels();
}

/* The message comes in any number of pieces. */
static void sha512(const request *asked)
{
    brisk_sha512_state state;

    brisk_sha512_init(asked->level, &state);
    for (size_t i = 0; i < asked->count; i++)
        brisk_sha512_update(&state, asked->in[i].data, asked->in[i].size);
    brisk_sha512_final(&state, answer(BRISK_SHA512_BYTES));
}

static void sha512_seeds(const request *asked)
{
    brisk_sha512_seeds(asked->level, answer(2 * asked->in[0].size), asked->in[0].data,
                       asked->in[0].size / 32);
}

const operation base_operations[] = {
    {"cpu_levels", cpu_levels},
    {"sha512", sha512},
    {"sha512_seeds", sha512_seeds},
#ifdef __x86_64__
    {"layer_native", probe_layer_native},
    {"layer_model", probe_layer_model},
#endif
    {NULL, NULL},
};
