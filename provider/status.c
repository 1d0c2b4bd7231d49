#include "provider/status.h"

#include <stdio.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/params.h>

static const OSSL_PARAM standard_params[] = {
    OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
    OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
    OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
    OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
};

enum { STANDARD_PARAMS = sizeof standard_params / sizeof *standard_params };

struct named_counter {
    char name[40]; /* "algorithm.operation" */
    algorithm_id algorithm;
    operation_id operation;
};

/* One allocation, in which the counters follow the parameters. */
struct status_params {
    size_t count;
    struct named_counter *counters;
    OSSL_PARAM gettable[];
};

static unsigned counted_operations(const provider *self, algorithm_id algorithm)
{
    return runtime_reports(self->runtime, algorithm) ? algorithms[algorithm].operations : 0;
}

bool status_open(provider *self)
{
    size_t count = 0;

    for (algorithm_id algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++)
        count += (size_t)__builtin_popcount(counted_operations(self, algorithm));

    size_t listed = STANDARD_PARAMS + count + GAUGE_COUNT + 1;
    struct status_params *params = provider_alloc(
        self, sizeof *params + listed * sizeof(OSSL_PARAM) + count * sizeof(struct named_counter));

    if (params == NULL)
        return false;
    params->counters = (struct named_counter *)(params->gettable + listed);
    memcpy(params->gettable, standard_params, sizeof standard_params);
    for (algorithm_id algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        for (operation_id operation = 0; operation < OPERATION_COUNT; operation++) {
            if (!(counted_operations(self, algorithm) >> operation & 1))
                continue;
            struct named_counter *named = &params->counters[params->count];

            *named = (struct named_counter){.algorithm = algorithm, .operation = operation};
            (void)snprintf(named->name, sizeof named->name, "%s.%s", algorithms[algorithm].name,
                           operation_names[operation]);
            params->gettable[STANDARD_PARAMS + params->count++] =
                (OSSL_PARAM)OSSL_PARAM_uint64(named->name, NULL);
        }
    }
    for (gauge_id gauge = 0; gauge < GAUGE_COUNT; gauge++)
        params->gettable[STANDARD_PARAMS + params->count + gauge] =
            (OSSL_PARAM)OSSL_PARAM_uint64(gauge_names[gauge], NULL);
    self->status_params = params;
    return true;
}

void status_close(provider *self)
{
    OPENSSL_free(self->status_params);
}

const OSSL_PARAM *status_gettable_params(void *provctx)
{
    return ((const provider *)provctx)->status_params->gettable;
}

/* A counter's name gives its total, and with ".level" after it that back end's share. */
static bool get_counter(const provider *self, const struct named_counter *named, OSSL_PARAM *param)
{
    size_t length = strlen(named->name);
    uint64_t total = 0;
    bool known = false;

    if (strncmp(param->key, named->name, length) != 0)
        return true;
    for (brisk_level level = 0; level < BRISK_LEVEL_COUNT; level++) {
        const char *rest = param->key + length;

        if (*rest == '\0' || (*rest == '.' && strcmp(rest + 1, brisk_level_name(level)) == 0)) {
            total += runtime_total(self->runtime, named->algorithm, named->operation, level);
            known = true;
        }
    }
    return !known || OSSL_PARAM_set_uint64(param, total);
}

/* The first time, this runs the self-tests. */
static int make_status(void *self)
{
    return runtime_status(((const provider *)self)->runtime) != NULL ||
           FAIL(self, OUT_OF_MEMORY, "the status");
}

static bool get_param(const provider *self, OSSL_PARAM *param)
{
    if (strcmp(param->key, OSSL_PROV_PARAM_NAME) == 0)
        return OSSL_PARAM_set_utf8_ptr(param, "brisk");
    if (strcmp(param->key, OSSL_PROV_PARAM_VERSION) == 0)
        return OSSL_PARAM_set_utf8_ptr(param, BRISK_VERSION);
    if (strcmp(param->key, OSSL_PROV_PARAM_STATUS) == 0)
        return OSSL_PARAM_set_int(param, 1);
    if (strcmp(param->key, OSSL_PROV_PARAM_BUILDINFO) == 0)
        return provider_run(self, make_status, (void *)self) &&
               OSSL_PARAM_set_utf8_ptr(param, runtime_status(self->runtime));
    for (gauge_id gauge = 0; gauge < GAUGE_COUNT; gauge++)
        if (strcmp(param->key, gauge_names[gauge]) == 0)
            return OSSL_PARAM_set_uint64(param, runtime_gauge(self->runtime, gauge));
    for (size_t i = 0; i < self->status_params->count; i++)
        if (!get_counter(self, &self->status_params->counters[i], param))
            return false;
    return true;
}

int status_get_params(void *provctx, OSSL_PARAM params[])
{
    for (OSSL_PARAM *param = params; param != NULL && param->key != NULL; param++)
        if (!get_param(provctx, param))
            return 0;
    return 1;
}
