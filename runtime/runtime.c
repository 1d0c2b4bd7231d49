#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

#include <brisk/curve25519.h>

#include "runtime/stack.h"
#include "runtime/warmup.h"

/* A scheme's choice is one of these, or CHOSEN plus a level. */
enum { UNTESTED, NONE_WORKS, CHOSEN };

/* One for each kind of keypair, numbered as its algorithm. Only X25519's keys are made for every
 * handshake, so only its store has a shelf for each slot. */
enum { STORES = ALGORITHM_ED25519 + 1 };
static const size_t shelf_counts[STORES] = {
    [ALGORITHM_X25519] = THREAD_SLOTS, [ALGORITHM_ED25519] = 4};

struct runtime {
    runtime_host host;
    /* Threads that race to fill these reach the same answer, so no lock can be left held at a
     * fork. */
    atomic_uint choices[SCHEME_COUNT];
    atomic_uint allowed_levels;
    char *_Atomic status;
    keystore stores[STORES];
    warmup warmup;
    counters counters;
    settings settings;
};

/* Asked at first use, since that is slow in a virtual machine. */
static unsigned allowed_levels(runtime *instance)
{
    if (instance->allowed_levels == 0)
        instance->allowed_levels = brisk_cpu_levels() & ~instance->settings.barred_levels;
    return instance->allowed_levels;
}

/* This builds lines of text on the stack. */
static int read_settings(void *argument)
{
    runtime *instance = argument;

    settings_read(&instance->settings, instance->host.read_config, instance->host.context);
    return 1;
}

runtime *runtime_new(runtime_host host)
{
    runtime *instance = calloc(1, sizeof *instance);

    if (instance == NULL)
        return NULL;
    instance->host = host;
    if (!stack_run(read_settings, instance) ||
        !counters_open(&instance->counters, &instance->settings)) {
        free(instance);
        return NULL;
    }
#ifdef __riscv
    /* Here asking takes system calls, which a sandbox that the program enters later may forbid. */
    allowed_levels(instance);
#endif
    warmup_open(&instance->warmup, &instance->settings, &instance->counters);
    for (size_t i = 0; i < STORES && host.read_generator != NULL; i++)
        keystore_open(&instance->stores[i], shelf_counts[i], instance->settings.keystore);
    return instance;
}

void runtime_free(runtime *instance)
{
    if (instance == NULL)
        return;
    warmup_close(&instance->warmup);
    for (size_t i = 0; i < STORES; i++)
        keystore_close(&instance->stores[i]);
    counters_close(&instance->counters);
    free(instance->status);
    free(instance);
}

bool runtime_offers(const runtime *instance, algorithm_id algorithm)
{
    return instance->settings.algorithms >> algorithm & 1;
}

bool runtime_reports(const runtime *instance, algorithm_id algorithm)
{
    return algorithm < FIRST_OPTIONAL_ALGORITHM || runtime_offers(instance, algorithm);
}

bool runtime_adds_hybrid_group(const runtime *instance)
{
    return instance->settings.hybrid_group && runtime_offers(instance, ALGORITHM_X25519_MLKEM768);
}

void runtime_withdraw(runtime *instance, algorithm_id algorithm)
{
    instance->settings.algorithms &= ~ALGORITHM_BIT(algorithm);
}

/* The highest level below `limit` that both the CPU and the ceiling allow, or -1. */
static int allowed_below(runtime *instance, int limit)
{
    const unsigned allowed = allowed_levels(instance);
    int level = limit - 1;

    while (level >= 0 && !(allowed >> level & 1))
        level--;
    return level;
}

/* UNTESTED again if memory ran out. */
static unsigned choose(runtime *instance, const scheme_info *scheme)
{
    void *workspace = malloc(scheme->workspace_size);
    int candidate = allowed_below(instance, BRISK_LEVEL_COUNT);

    if (workspace == NULL)
        return UNTESTED;
    while (candidate >= 0 && !scheme->self_test((brisk_level)candidate, workspace))
        candidate = allowed_below(instance, candidate);
    free(workspace);
    return candidate < 0 ? NONE_WORKS : CHOSEN + (unsigned)candidate;
}

static bool scheme_level(runtime *instance, scheme_id scheme, brisk_level *level)
{
    unsigned choice = atomic_load_explicit(&instance->choices[scheme], memory_order_relaxed);

    if (choice == UNTESTED) {
        choice = choose(instance, &schemes[scheme]);
        instance->choices[scheme] = choice;
    }
    if (choice < CHOSEN)
        return false;
    *level = choice - CHOSEN;
    return true;
}

bool runtime_level(runtime *instance, algorithm_id algorithm, brisk_level *level)
{
    return scheme_level(instance, algorithms[algorithm].scheme, level);
}

bool runtime_failed_self_test(const runtime *instance, algorithm_id algorithm)
{
    return instance->choices[algorithms[algorithm].scheme] == NONE_WORKS;
}

void runtime_count(runtime *instance, algorithm_id algorithm, operation_id operation,
                   brisk_level level)
{
    counters_add(&instance->counters, algorithm, operation, level);
    warmup_notice(&instance->warmup, level);
}

void runtime_count_plain(runtime *instance, algorithm_id algorithm, operation_id operation)
{
    counters_add(&instance->counters, algorithm, operation, BRISK_PORTABLE);
}

uint64_t runtime_total(const runtime *instance, algorithm_id algorithm, operation_id operation,
                       brisk_level level)
{
    return counters_total(&instance->counters, algorithm, operation, level);
}

uint64_t runtime_gauge(const runtime *instance, gauge_id gauge)
{
    return instance->counters.gauges[gauge];
}

typedef struct {
    const runtime_host *host;
    algorithm_id algorithm;
    brisk_level level;
} keypair_kind;

static bool draw(void *context, uint8_t *out, size_t size)
{
    const runtime_host *host = ((const keypair_kind *)context)->host;

    return host->random(host->context, out, size);
}

static void complete(void *context, uint8_t *private_keys, uint8_t *public_keys, size_t count)
{
    const keypair_kind *kind = context;

    if (kind->algorithm == ALGORITHM_ED25519) {
        brisk_ed25519_public_keys(kind->level, public_keys, private_keys, count);
        return;
    }
    /* OpenSSL hands out X25519 keys ready clamped. */
    for (uint8_t *key = private_keys; key < private_keys + 32 * count; key += 32) {
        key[0] &= 0xf8;
        key[31] = (key[31] & 0x7f) | 0x40;
    }
    brisk_x25519_public_keys(kind->level, public_keys, private_keys, count);
}

/* One handshake waits for a refill. By default it loses less than brisk saves it, so that the
 * slowest handshakes are no slower than stock OpenSSL's. */
static size_t max_batch(const runtime *instance, brisk_level level)
{
    if (instance->settings.has_keystore || level == BRISK_AVX512)
        return SIZE_MAX;
    return level == BRISK_AVX2 || level == BRISK_AVX512VL ? 16 : 4;
}

bool runtime_keypair(runtime *instance, algorithm_id algorithm, brisk_level level,
                     uint8_t private_key[32], uint8_t public_key[32])
{
    keystore *store = &instance->stores[algorithm];
    keypair_kind kind = {&instance->host, algorithm, level};
    generator_state generator;
    bool may_store =
        store->capacity > 0 && instance->host.read_generator(instance->host.context, &generator);
    const keypair_order order = {draw, complete, &kind, max_batch(instance, level),
                                 may_store ? &generator : NULL};
    keystore_outcome outcome = keystore_take(store, &order, private_key, public_key);

    if (outcome == KEYSTORE_FAILED)
        return false;
    runtime_count(instance, algorithm, OPERATION_KEYGEN, level);
    if (outcome != KEYSTORE_BYPASSED)
        runtime_count(instance, algorithm,
                      outcome == KEYSTORE_HIT ? OPERATION_STORE_HIT : OPERATION_STORE_REFILL,
                      level);
    return true;
}

static bool reports_scheme(const runtime *instance, scheme_id scheme)
{
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        if (algorithms[id].scheme == scheme && runtime_reports(instance, id))
            return true;
    return false;
}

/* False if there was no memory for a self-test. */
static bool describe_backends(runtime *instance, text *line)
{
    brisk_level best = (brisk_level)allowed_below(instance, BRISK_LEVEL_COUNT), level;

    text_append(line, "backend %s", brisk_level_name(best));
#ifdef BRISK_MODEL
    text_append(line, " (model build)");
#endif
    for (scheme_id scheme = 0; scheme < SCHEME_COUNT; scheme++) {
        if (!reports_scheme(instance, scheme))
            continue;
        bool works = scheme_level(instance, scheme, &level);

        if (!works && instance->choices[scheme] != NONE_WORKS)
            return false;
        if (!works || level != best)
            text_append(line, ", but %s failed its self-test and uses %s", schemes[scheme].name,
                        works ? brisk_level_name(level) : "none");
    }
    return true;
}

static void describe_warmup(const runtime *instance, text *line)
{
    const settings *chosen = &instance->settings;

    text_append(line, "; warmup %s", warmup_mode_names[chosen->warmup]);
    if (instance->warmup.watch != NULL)
        text_append(line, " (every %u us at %u to %u handshakes a second)", chosen->warmup_period,
                    chosen->warmup_low, chosen->warmup_high);
    else if (chosen->warmup != WARMUP_OFF)
        text_append(line, " (but off: no wipe-on-fork memory)");
}

static char *new_status(runtime *instance)
{
    text line = {0};

    if (!describe_backends(instance, &line))
        return NULL;
    text_append(&line, "; keystore %zu", instance->stores[0].capacity);
    if (instance->stores[0].capacity != instance->settings.keystore)
        text_append(&line, " (%s)",
                    instance->host.read_generator != NULL ? "no wipe-on-fork memory"
                                                          : "this OpenSSL hides its reseeds");
    text_append(&line, "; algorithms");
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        if (runtime_offers(instance, id))
            text_append(&line, " %s", algorithms[id].name);
    if (runtime_adds_hybrid_group(instance))
        text_append(&line, "; hybrid_group on");
    describe_warmup(instance, &line);
    text_append(&line, "%s", instance->settings.complaints.chars);
    return strdup(line.chars);
}

const char *runtime_status(runtime *instance)
{
    if (instance->status == NULL) {
        char *status = new_status(instance), *none = NULL;

        if (!atomic_compare_exchange_strong(&instance->status, &none, status))
            free(status);
    }
    return instance->status;
}
