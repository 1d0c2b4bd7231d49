#include "provider/core/rivals.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/provider.h>

typedef struct {
    const offer *const *tables;
    bool has_met_default;
    algorithm_set offered;
} search;

/* Under whatever name it was loaded. Asking it for its offers would lead back here. */
static bool is_brisk(const OSSL_PROVIDER *candidate)
{
    char *name = NULL;
    OSSL_PARAM question[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, &name, 0), OSSL_PARAM_END};

    return OSSL_PROVIDER_get_params(candidate, question) && name != NULL &&
           strcmp(name, "brisk") == 0;
}

static bool offers_row(const OSSL_PROVIDER *rival, const offer *row)
{
    const byte_view name = {(const uint8_t *)row->names, strcspn(row->names, ":")};
    int no_cache;
    const OSSL_ALGORITHM *all =
        OSSL_PROVIDER_query_operation(rival, row->kind->operation, &no_cache);
    bool found = false;

    if (all == NULL)
        return false;
    for (const OSSL_ALGORITHM *next = all; next->algorithm_names != NULL; next++)
        found |= names_include(next->algorithm_names, name);
    OSSL_PROVIDER_unquery_operation(rival, row->kind->operation, all);
    return found;
}

static int look_at(OSSL_PROVIDER *candidate, void *argument)
{
    search *so_far = argument;

    so_far->has_met_default |= strcmp(OSSL_PROVIDER_get0_name(candidate), "default") == 0;
    if (so_far->has_met_default || is_brisk(candidate))
        return 1;
    for (const offer *const *table = so_far->tables; *table != NULL; table++)
        for (const offer *row = *table; row->kind != NULL; row++)
            if ((row->kind->operation == OSSL_OP_KEYMGMT || row->kind->operation == OSSL_OP_KDF) &&
                !row->is_companion && offers_row(candidate, row))
                so_far->offered |= ALGORITHM_BIT(row->algorithm);
    return 1;
}

algorithm_set offered_by_rivals(const provider *owner, const offer *const tables[])
{
    search all = {.tables = tables};

    ERR_set_mark();
    OSSL_PROVIDER_do_all(owner->host.library, look_at, &all);
    ERR_pop_to_mark();
    return all.has_met_default ? all.offered : 0;
}
