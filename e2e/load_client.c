/* Makes many TLS 1.3 connections, as fast as they complete or at a fixed rate, and can time each.
 * Stops at the first failure. */
#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "e2e/connection.h"

static const char usage[] =
    "usage: load-client [OPTION]... tls|http|dns PORT TRUSTED.crt GROUP CONNECTIONS CONCURRENCY\n"
    "  -a HOST     connect there instead of to 127.0.0.1\n"
    "  -n NAME     the name on the certificate, instead of localhost\n"
    "  -q NAME     the name to query\n"
    "  -e ADDRESS  the answer to expect\n"
    "  -V          print the version of OpenSSL and stop\n"
    "  -r RATE     start so many connections a second\n"
    "  -t          after one more connection to warm up, print the group, the nanoseconds in\n"
    "              all and those of each connection; then wait for the end of standard input";

enum { MAX_CONCURRENCY = 512, MAX_CONNECTIONS = 10000000, MAX_RATE = 1000000 };
static const int64_t SECOND = 1000000000, SILENCE = 20 * INT64_C(1000000000);

typedef struct {
    long connections, concurrency;
    long rate; /* 0 to start a connection whenever there is room */
} load;

static long number(const char *text, const char *what, long maximum)
{
    char *end;
    long value = strtol(text, &end, 10);

    if (*end != '\0' || value < 1 || value > maximum)
        errx(2, "%s must be from 1 to %ld", what, maximum);
    return value;
}

static int64_t now(void)
{
    struct timespec time;

    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

/* False if no socket became ready. */
static bool await(struct pollfd *watches, long count, int64_t nanoseconds)
{
    int64_t left = nanoseconds > 0 ? nanoseconds : 0;
    const struct timespec limit = {.tv_sec = left / SECOND, .tv_nsec = left % SECOND};
    int ready = ppoll(watches, (nfds_t)count, &limit, NULL);

    if (ready < 0)
        err(1, "cannot wait for the server");
    return ready > 0;
}

/* At a fixed rate a connection is timed from when it was due, so that falling behind shows. */
static int64_t due(const load *plan, int64_t origin, long index)
{
    return plan->rate != 0 ? origin + index * SECOND / plan->rate : now();
}

/* Fills `latencies` in order of completion and returns the whole time, all in nanoseconds. */
static int64_t run(target *to, const load *plan, int64_t *latencies)
{
    static connection links[MAX_CONCURRENCY];
    static struct pollfd watches[MAX_CONCURRENCY];
    static int64_t begun[MAX_CONCURRENCY];
    const long slots = plan->concurrency;
    const int64_t origin = now();
    int64_t heard = origin;
    long started = 0, finished = 0;

    for (long i = 0; i < slots; i++)
        watches[i].fd = -1;
    while (finished < plan->connections) {
        int64_t patience = SILENCE;

        for (long i = 0; i < slots && started < plan->connections && patience == SILENCE; i++) {
            if (watches[i].fd >= 0)
                continue;
            begun[i] = due(plan, origin, started);
            if (begun[i] > now()) {
                patience = begun[i] - now();
            } else {
                connection_open(to, &links[i], &watches[i]);
                started++;
            }
        }
        if (await(watches, slots, patience))
            heard = now();
        else if (now() - heard >= SILENCE)
            errx(1, "the server stopped answering");
        for (long i = 0; i < slots; i++) {
            if (watches[i].revents == 0 || !connection_advance(to, &links[i], &watches[i]))
                continue;
            latencies[finished++] = now() - begun[i];
            connection_close(&links[i], &watches[i]);
        }
    }
    return now() - origin;
}

/* Lingers so that the caller can read brisk's counters from this process. */
static void report(const target *to, int64_t elapsed, const int64_t *latencies, long count)
{
    printf("%s %" PRId64, to->group, elapsed);
    for (long i = 0; i < count; i++)
        printf(" %" PRId64, latencies[i]);
    if (puts("") < 0 || fflush(stdout) != 0)
        err(1, "cannot write the timings");
    while (getchar() != EOF)
        ;
}

int main(int argc, char **argv)
{
    const char *host = "127.0.0.1", *name = NULL, *query = NULL, *expected = NULL;
    bool is_timed = false;
    load plan = {0};
    target to = {0};

    for (int option; (option = getopt(argc, argv, "a:n:q:e:r:tV")) != -1;) {
        if (option == 'a')
            host = optarg;
        else if (option == 'n')
            name = optarg;
        else if (option == 'q')
            query = optarg;
        else if (option == 'e')
            expected = optarg;
        else if (option == 'r')
            plan.rate = number(optarg, "the rate", MAX_RATE);
        else if (option == 't')
            is_timed = true;
        else if (option == 'V')
            return puts(OpenSSL_version(OPENSSL_VERSION)) < 0;
        else
            errx(2, "%s", usage);
    }
    if (argc - optind != 6)
        errx(2, "%s", usage);
    argv += optind;
    const char *problem = protocol_init(&to.protocol, argv[0], query, expected);
    if (problem != NULL)
        errx(2, "%s", problem);
    (void)number(argv[1], "the port", UINT16_MAX);
    plan.connections = number(argv[4], "connections", MAX_CONNECTIONS);
    plan.concurrency = number(argv[5], "concurrency", MAX_CONCURRENCY);
    target_set_tls(&to, argv[2], argv[3], name);
    target_set_address(&to, host, argv[1]);
    int64_t *latencies = calloc((size_t)plan.connections, sizeof *latencies);
    if (latencies == NULL)
        err(1, "cannot hold the timings");

    (void)signal(SIGPIPE, SIG_IGN);
    (void)prctl(PR_SET_TIMERSLACK, 1L); /* or every arrival could be 50 microseconds late */
    if (is_timed)
        run(&to, &(load){.connections = 1, .concurrency = 1}, latencies);
    int64_t elapsed = run(&to, &plan, latencies);
    if (is_timed)
        report(&to, elapsed, latencies, plan.connections);
    free(latencies);
    target_free(&to);
    return 0;
}
