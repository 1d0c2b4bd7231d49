/* Drives the keypair store with a maker that numbers its pairs. Each argument is a step:
 *
 *   take     prints the outcome, the pair's number, and the size of any batch that was made
 *   fail     a take during which the maker fails
 *   busy     a take during whose refill come takes on the same shelf, in another thread and in a
 * child held     prints how many private keys the store's memory holds a number sleeps that many
 * milliseconds */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/keystore.h"

static const uint8_t PRIVATE_MARK[8] = {'p', 'r', 'i', 'v', 'a', 't', 'e', '!'};
static keystore store;
static unsigned next_number;

typedef struct {
    const char *step;
    size_t batch;
} order;

static void *take(void *step);

static void interfere(void)
{
    pthread_t other;

    take("take");
    if (pthread_create(&other, NULL, take, "take") != 0 || pthread_join(other, NULL) != 0)
        errx(1, "cannot run a thread");
    pid_t child = fork();
    if (child == 0) {
        take("take");
        _exit(0);
    }
    waitpid(child, NULL, 0);
}

static bool make(void *context, uint8_t *private_keys, uint8_t *public_keys, size_t count)
{
    order *made = context;

    made->batch = count;
    for (size_t i = 0; i < count; i++, next_number++) {
        memcpy(private_keys + STORED_KEY_BYTES * i, &next_number, sizeof next_number);
        memcpy(private_keys + STORED_KEY_BYTES * i + 8, PRIVATE_MARK, 8);
        memcpy(public_keys + STORED_KEY_BYTES * i, &next_number, sizeof next_number);
    }
    if (strcmp(made->step, "busy") == 0)
        interfere();
    return strcmp(made->step, "fail") != 0;
}

static void *take(void *step)
{
    static const char *const outcomes[] = {"hit", "refilled", "bypassed", "failed"};
    uint8_t private_key[STORED_KEY_BYTES] = {0}, public_key[STORED_KEY_BYTES] = {0};
    order made = {step, 0};
    keystore_outcome outcome =
        keystore_take(&store, SIZE_MAX, make, &made, private_key, public_key);
    unsigned number;

    memcpy(&number, private_key, sizeof number);
    if (memcmp(private_key, public_key, sizeof number) != 0)
        errx(1, "the halves are of different pairs");
    dprintf(STDOUT_FILENO, "%s %u %zu\n", outcomes[outcome], number, made.batch);
    return NULL;
}

static void print_held(void)
{
    const char *memory = (const char *)store.shelves;
    size_t held = 0;

    for (size_t i = 0; i < THREAD_SLOTS * (2 * store.capacity * STORED_KEY_BYTES + 128) - 8; i++)
        held += memcmp(memory + i, PRIVATE_MARK, 8) == 0;
    dprintf(STDOUT_FILENO, "held %zu 0\n", held);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: store-driver CAPACITY STEP...");
    keystore_open(&store, strtoul(argv[1], NULL, 10));
    for (int i = 2; i < argc; i++) {
        unsigned long milliseconds = strtoul(argv[i], NULL, 10);

        if (milliseconds > 0)
            usleep((useconds_t)milliseconds * 1000);
        else if (strcmp(argv[i], "held") == 0)
            print_held();
        else
            take(argv[i]);
    }
    keystore_close(&store);
    return 0;
}
