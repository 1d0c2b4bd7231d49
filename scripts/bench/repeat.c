/* Performs one SM2 operation a number of times, for an emulator to count the instructions. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "scripts/bench/bench.h"

static const char *wanted;
static size_t times;

void add_case(const char *algorithm, const char *what, const char *contender ossl_unused,
              operation *run, void *state)
{
    for (size_t i = 0; i < times && strcmp(what, wanted) == 0; i++)
        require(run(state, i % INPUTS), algorithm);
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4)
        errx(2, "usage: repeat OPERATION TIMES [BRISK.CNF]");
    wanted = argv[1];
    times = strtoul(argv[2], NULL, 10);
    const evp_contender who = with_config(argc == 4 ? "brisk" : "stock", argv[3]);

    (strcmp(wanted, "keygen") == 0 ? add_evp_keygen : add_evp_signatures)(&who, "SM2");
    return 0;
}
