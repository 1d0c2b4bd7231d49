#include "engine/instance.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/errors.h"
#include "engine/keys.h"

typedef struct given {
    struct given *older;
    const char *key;
    char value[];
} given;

/* Taken only to configure and start, never by an operation. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open;
static given *newest;
static runtime *_Atomic started;

static const char *read_config(void *host, const char *key)
{
    (void)host;
    for (const given *setting = newest; setting != NULL; setting = setting->older)
        if (strcmp(setting->key, key) == 0)
            return setting->value;
    return NULL;
}

static bool read_random(void *host, uint8_t *out, size_t size)
{
    (void)host;
    return size <= INT_MAX && RAND_priv_bytes(out, (int)size) > 0;
}

bool instance_open(void)
{
    if (atomic_exchange(&is_open, true))
        return false;
    errors_open();
    return true;
}

void instance_close(void)
{
    runtime_free(atomic_exchange(&started, NULL));
    while (newest != NULL) {
        given *setting = newest;

        newest = setting->older;
        free(setting);
    }
    errors_close();
    is_open = false;
}

static bool remember(const char *key, const char *value)
{
    size_t size = strlen(value) + 1;
    given *setting = malloc(sizeof *setting + size);

    if (setting == NULL)
        return FAIL(OUT_OF_MEMORY, "the setting %s", key);
    *setting = (given){newest, key};
    memcpy(setting->value, value, size);
    newest = setting;
    return true;
}

bool instance_configure(size_t index, const char *value)
{
    const char *key = setting_key(index);
    bool ok = true;

    pthread_mutex_lock(&lock);
    const char *earlier = read_config(NULL, key);
    if (started == NULL)
        ok = remember(key, value);
    else if (earlier == NULL || strcmp(earlier, value) != 0) /* a config may be read twice */
        (void)fprintf(stderr,
                      "brisk: ignored %s, since the engine has started; put it before "
                      "default_algorithms and init\n",
                      key);
    pthread_mutex_unlock(&lock);
    return ok;
}

static runtime *start(void)
{
    runtime *made = runtime_new(read_config, read_random, NULL);

    if (made == NULL)
        return NULL;
    /* The host's hybrid group fails under any ENGINE that has X25519. To leave the hybrid out of
     * `algorithms` says that it is not needed. */
    if (keys_host_has_hybrid() && runtime_offers(made, ALGORITHM_X25519_MLKEM768))
        runtime_withdraw(made, ALGORITHM_X25519);
    for (algorithm_id id = 0; id < ALGORITHM_COUNT; id++)
        if (algorithms[id].scheme != SCHEME_CURVE25519)
            runtime_withdraw(made, id);
    return made;
}

runtime *instance_runtime(void)
{
    if (started == NULL) {
        pthread_mutex_lock(&lock);
        if (started == NULL)
            started = start();
        pthread_mutex_unlock(&lock);
    }
    return started;
}

bool instance_offers(algorithm_id algorithm)
{
    return started != NULL && runtime_offers(started, algorithm);
}

bool instance_level(algorithm_id algorithm, brisk_level *level)
{
    return runtime_level(started, algorithm, level) ||
           (runtime_failed_self_test(started, algorithm)
                ? FAIL(SELF_TEST_FAILED, "%s", algorithms[algorithm].name)
                : FAIL(OUT_OF_MEMORY, "the self-test of %s", algorithms[algorithm].name));
}

bool instance_begin(algorithm_id algorithm, operation_id operation, brisk_level *level)
{
    if (!instance_level(algorithm, level))
        return false;
    runtime_count(started, algorithm, operation, *level);
    return true;
}
