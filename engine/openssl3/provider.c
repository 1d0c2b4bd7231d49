/* From 3.2 an ENGINE cannot see Ed25519's parameters, and its X25519 breaks HPKE. There it serves
 * nothing itself, and loads the provider that it carries into the default library context. */
#include <stdio.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>

#include "engine/host.h"
#include "provider/core/compat.h"
#include "provider/core/host.h"
#include "provider/instance.h"

/* Not "brisk", or a later section of that name would find it loaded, and lose its settings. */
#define NAME "brisk-engine"

/* A caller's own `?provider=` replaces this, so a key that is meant for a token still goes there.
 */
#define PREFERENCE "?provider=brisk"

static atomic_flag has_tried = ATOMIC_FLAG_INIT;
static config_reader *settings_reader;
static OSSL_PROVIDER *_Atomic loaded;
static const char *_Atomic refusal = "serves nothing: the provider did not load";

static int ignore_provider(const OSSL_CORE_HANDLE *other ossl_unused, void *unused ossl_unused)
{
    return 1;
}

static int judge_properties(const char *properties, void *are_unset)
{
    *(bool *)are_unset = properties == NULL || properties[0] == '\0';
    if (*(bool *)are_unset)
        return 1;
    if (strstr(properties, "brisk") != NULL) {
        refusal = "serves nothing: the configuration prefers the provider already";
        return 1;
    }
    refusal = "serves nothing: default_properties is set; load the provider in openssl.cnf instead";
    (void)fprintf(stderr, "brisk: the engine %s\n", refusal);
    return 1;
}

/* A preference of ours could override the operator's. Before 3.5 only a provider that registers
 * for changes is told the default properties. */
static bool has_no_default_properties(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in)
{
    bool are_unset = true;

    if (!OSSL_FUNC_provider_register_child_cb(
            find_callback(in, OSSL_FUNC_PROVIDER_REGISTER_CHILD_CB))(
            handle, ignore_provider, ignore_provider, judge_properties, &are_unset))
        return false;
    OSSL_FUNC_provider_deregister_child_cb(
        find_callback(in, OSSL_FUNC_PROVIDER_DEREGISTER_CHILD_CB))(handle);
    return are_unset;
}

static int start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in, const OSSL_DISPATCH **out,
                 void **provctx)
{
    return has_no_default_properties(handle, in) &&
           provider_start(handle, in, out, provctx, settings_reader);
}

void host_bring_in_provider(config_reader *read_config)
{
    /* The provider outlives the ENGINE, with which the host would unload this module. */
    if (atomic_flag_test_and_set(&has_tried) || !stay_loaded())
        return;
    settings_reader = read_config;
    ERR_set_mark();
    /* It keeps the implicit default provider. */
    OSSL_PROVIDER *made =
        OSSL_PROVIDER_add_builtin(NULL, NAME, start) ? OSSL_PROVIDER_try_load(NULL, NAME, 1) : NULL;

    if (made != NULL && EVP_set_default_properties(NULL, PREFERENCE))
        loaded = made;
    ERR_pop_to_mark();
}

const char *host_provider_status(void)
{
    char *status = NULL;
    OSSL_PARAM question[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &status, 0),
                             OSSL_PARAM_END};

    if (loaded == NULL)
        return refusal;
    return OSSL_PROVIDER_get_params(loaded, question) ? status : NULL;
}
