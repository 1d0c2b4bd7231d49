/* Fails each allocation, or each draw from the DRBG, of each step in turn, in a child of its own.
 *
 *   faults SERVER allocations|draws REPEATS [ALGORITHM...]
 *
 * Each of brisk's own allocations is failed. Of the host's, the first REPEATS from each call stack
 * in a step are, since some loops make thousands; or with 0, only the first in the whole run from
 * each line of the host's that brisk leads to.
 * ONLY_SITES in the environment narrows those to the sites that it lists.
 * "loading" counts as an algorithm. Prints the keys that it makes, and for each failure:
 *
 *   trial ALGORITHM STEP own|below|outside SITE VERDICT... */
#include "tests/soak/workload.h"

#include <err.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/soak/heap.h"

enum { MAX_POINTS = 1 << 16, MAX_FRAMES = 64, STACKS = 1000003, NO_FAULT = -1 };

/* What children write and the parent reads. */
static struct {
    size_t point_count;
    long points[MAX_POINTS];
    bool seen_lines[STACKS];
    size_t blocks_left;
    const char *place, *verdict;
    char site[sizeof newest_block->site], leak[sizeof newest_block->site];
    bool leaks_brisks;
} *record;

static library instance;
static subject *current; /* NULL while the step is to load */
static result made;
static long repeats, chances, failing;
static bool fails_draws, is_armed;

/* Returns a hash of the call stack. */
static size_t look_at_stack(bool *has_brisk)
{
    void *frames[MAX_FRAMES];
    size_t hash = 0;

    *has_brisk = false;
    for (int i = backtrace(frames, MAX_FRAMES); i-- > 0;) {
        hash = (hash ^ (uintptr_t)frames[i]) * 0x100000001b3 + (hash >> 29);
        *has_brisk |= is_in_brisk(frames[i]);
    }
    return hash;
}

static bool is_wanted(const origin *from)
{
    const char *sites = getenv("ONLY_SITES");
    char site[sizeof record->site];

    name_site(site, from);
    return sites == NULL || strstr(sites, site) != NULL;
}

static bool is_new(const origin *from)
{
    static long seen_stacks[STACKS];
    bool has_brisk,
        *seen = &record->seen_lines[((uintptr_t)from->file + 257U * from->line) % STACKS];

    if (repeats > 0)
        return seen_stacks[look_at_stack(&has_brisk) % STACKS]++ < repeats;
    if (*seen)
        return false;
    look_at_stack(seen);
    return *seen;
}

static void note_point(long chance, const origin *from, bool is_own)
{
    if (is_own || (is_wanted(from) && is_new(from))) {
        REQUIRE(record->point_count < MAX_POINTS);
        record->points[record->point_count++] = chance;
    }
}

static bool may_succeed(const origin *from, bool is_own)
{
    long chance = chances++;
    bool has_brisk;

    if (failing == NO_FAULT)
        note_point(chance, from, is_own);
    if (chance != failing)
        return true;
    look_at_stack(&has_brisk);
    record->place = is_own && has_brisk ? "own" : has_brisk ? "below" : "outside";
    name_site(record->site, from);
    return false;
}

static bool judge_allocation(const origin *from)
{
    return !is_armed || fails_draws || may_succeed(from, is_from_brisk(from));
}

/* A failed draw leaves bytes that would make a valid key, but the same one each time. */
static int judge_draw(uint8_t *bytes, size_t size)
{
    if (!is_armed || !fails_draws || may_succeed(&(origin){.file = "DRBG"}, true))
        return 1;
    memset(bytes, 0x11, size);
    return failing % 2 == 0 ? 0 : -1; /* RAND_bytes(3) allows either */
}

/* The ENGINE has reasons of its own. The provider has the host's, and names itself beside them. */
static const char *judge_errors(void)
{
    const char *verdict = "silent", *details;
    const char *cause = serving == LEGACY_ENGINE
                            ? fails_draws ? "random generator" : "out of memory"
                        : fails_draws ? "generate error"
                                      : "malloc failure";

    for (unsigned long error; (error = ERR_get_error_line_data(NULL, NULL, &details, NULL)) != 0;) {
        const char *reason = ERR_reason_error_string(error);

        if (reason != NULL && strstr(reason, cause) != NULL &&
            (serving == LEGACY_ENGINE || strncmp(details, "brisk: ", 7) == 0))
            return "explained";
        verdict = "refused";
    }
    return verdict;
}

static const char *attempt_step(step which)
{
    /* Several keys, so that a refill fails at more than one size. */
    for (int i = 0; i < (fails_draws && which == GENERATE ? 8 : 1); i++) {
        result_clear(&made);
        is_armed = true;
        bool ok = run_step(current, which, &made);
        is_armed = false;

        if (!ok)
            return judge_errors();
        if (which == GENERATE)
            print_key(made.key);
    }
    return is_right(current, which, &made) ? "worked" : "wrong";
}

/* The first key and the status run self-tests, which allocate. */
static const char *attempt_loading(void)
{
    is_armed = true;
    bool is_loaded = library_load(&instance);
    bool is_dropped = is_loaded && library_lacks_brisk(&instance);
    EVP_PKEY_CTX *context = is_loaded && !is_dropped ? context_for_name(&instance, "X25519") : NULL;
    bool ok = context != NULL && EVP_PKEY_keygen_init(context) > 0 &&
              EVP_PKEY_keygen(context, &made.key) > 0 && library_print_status(&instance);

    is_armed = false;
    EVP_PKEY_CTX_free(context);
    if (ok)
        print_key(made.key);
    return ok ? "worked" : is_dropped ? "dropped" : judge_errors();
}

/* Names the newest block that is left, or one of brisk's if there is any. */
static void note_leak(const block *oldest)
{
    for (const block *left = newest_block; left != oldest; left = left->older) {
        if (left->state == LIVE && !record->leaks_brisks &&
            (left->is_brisks || (record->leak[0] == '\0' && strncmp(left->site, "libc", 4) != 0))) {
            memcpy(record->leak, left->site, sizeof record->leak);
            record->leaks_brisks = left->is_brisks;
        }
    }
}

static _Noreturn void be_child(step which)
{
    alarm(60);
    const char *verdict = current != NULL ? attempt_step(which) : attempt_loading();

    result_clear(&made);
    ERR_clear_error();
    record->verdict = "stuck"; /* if it cannot go on as if nothing had happened */
    for (int i = 0; current != NULL && i < (which == GENERATE ? 3 : which != WRITE_ENCRYPTED); i++)
        require_step(current, which);
    subject_free(current);
    library_unload(&instance);
    OPENSSL_cleanup();
    record->verdict = verdict;
    record->blocks_left = live_blocks;
    note_leak(NULL);
    _exit(0);
}

static void run_child(step which, long point)
{
    failing = point;
    record->place = "nowhere";
    record->verdict = "wrong"; /* if it gives up while checking the result */
    record->blocks_left = 0;
    record->leaks_brisks = false;
    record->leak[0] = '\0';
    strcpy(record->site, "-");
    pid_t child = fork();
    if (child == 0)
        be_child(which);
    int status = status_of(child);
    if (WIFSIGNALED(status))
        record->verdict = WTERMSIG(status) == SIGALRM ? "hung" : "crashed";
}

static void try_each_point(const char *label, step which, const char *step_name)
{
    record->point_count = 0;
    run_child(which, NO_FAULT);
    REQUIRE(strcmp(record->verdict, "worked") == 0 && !record->leaks_brisks);

    size_t usual = record->blocks_left;
    for (size_t i = 0; i < record->point_count; i++) {
        run_child(which, record->points[i]);
        bool has_leaked = record->blocks_left > usual && record->leak[0] != '\0';

        dprintf(STDOUT_FILENO, "trial %s %s %s %s %s %s%s\n", label, step_name, record->place,
                record->site, record->verdict,
                !has_leaked            ? ""
                : record->leaks_brisks ? "leaked-own "
                                       : "leaked ",
                has_leaked ? record->leak : "");
    }
}

static bool is_chosen(const char *name, char **names)
{
    bool is_named = *names == NULL;

    for (; *names != NULL; names++)
        is_named |= strcmp(*names, name) == 0;
    return is_named;
}

/* In a process of its own, so that no trial pays for the others' memory. */
static void try_algorithm(const algorithm *kind)
{
    pid_t child = fork();

    if (child == 0) {
        REQUIRE(library_load(&instance));
        current = subject_new(&instance, kind);
        for (step which = 0; current != NULL && which < STEP_COUNT; which++)
            if (has_step(current, which))
                try_each_point(current->label, which, step_names[which]);
        _exit(0);
    }
    REQUIRE(status_of(child) == 0);
}

int main(int argc, char **argv)
{
    bool unused;

    if (argc < 4)
        errx(2, "usage: faults SERVER allocations|draws REPEATS [ALGORITHM...]");
    heap_start();
    choose_server(argv[1]);
    fails_draws = strcmp(argv[2], "draws") == 0;
    repeats = strtol(argv[3], NULL, 10);
    record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(record != MAP_FAILED && setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    look_at_stack(&unused); /* the first call loads the unwinder */
    may_allocate = judge_allocation;
    spoils_freed_blocks = true;

    /* What libcrypto sets up once is not under test. */
    REQUIRE(library_load(&instance));
    library_unload(&instance);
    if (fails_draws)
        watch_draws(judge_draw);
    if (is_chosen("loading", argv + 4))
        try_each_point("loading", GENERATE, "load");
    for (const algorithm *kind = algorithms; kind->name != NULL; kind++)
        if (is_chosen(kind->name, argv + 4))
            try_algorithm(kind);
    return 0;
}
