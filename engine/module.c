/* The module's entry points and the ENGINE's own callbacks. */
#include <stdio.h>
#include <string.h>

#include "engine/commands.h"
#include "engine/instance.h"
#include "engine/keypair.h"
#include "engine/keys.h"
#include "engine/operations.h"

#define EXPORTED __attribute__((visibility("default")))

/* By algorithm_id. */
static const int nids[] = {NID_X25519, NID_ED25519};
enum { KINDS = sizeof nids / sizeof *nids };

/* What one ENGINE owns. OpenSSL frees the methods that it lists, so no two may share them. */
typedef struct {
    EVP_PKEY_METHOD *methods[KINDS];
    EVP_PKEY_ASN1_METHOD *asn1_methods[KINDS];
    ENGINE_CMD_DEFN *commands;
} binding;

static int binding_index = -1;

static binding *binding_of(const ENGINE *engine)
{
    return ENGINE_get_ex_data(engine, binding_index);
}

static bool is_offered(int nid)
{
    return (nid == NID_X25519 || nid == NID_ED25519) && instance_runtime() != NULL &&
           instance_offers(algorithm_of(nid));
}

static int list_offered(const int **list)
{
    *list = is_offered(nids[0]) ? nids : nids + 1;
    return is_offered(nids[0]) + is_offered(nids[1]);
}

/* `-engine` makes some commands ask for any algorithm, so the host's own method is the answer for
 * the others. */
static int select_method(ENGINE *engine, EVP_PKEY_METHOD **method, const int **list, int nid)
{
    if (method == NULL)
        return list_offered(list);
    *method = is_offered(nid) ? binding_of(engine)->methods[algorithm_of(nid)]
                              : (EVP_PKEY_METHOD *)EVP_PKEY_meth_find(nid);
    return *method != NULL;
}

static int select_asn1_method(ENGINE *engine, EVP_PKEY_ASN1_METHOD **method, const int **list,
                              int nid)
{
    if (method == NULL)
        return list_offered(list);
    *method = is_offered(nid) ? binding_of(engine)->asn1_methods[algorithm_of(nid)] : NULL;
    return *method != NULL;
}

static int init(ENGINE *engine ossl_unused)
{
    return instance_runtime() != NULL;
}

static void free_binding(binding *self, bool listed_are_freed)
{
    for (algorithm_id id = 0; id < (algorithm_id)KINDS; id++) {
        if (!listed_are_freed || !instance_offers(id)) {
            EVP_PKEY_meth_free(self->methods[id]);
            EVP_PKEY_asn1_free(self->asn1_methods[id]);
        }
    }
    OPENSSL_free(self->commands);
    OPENSSL_free(self);
}

static int destroy(ENGINE *engine)
{
    free_binding(binding_of(engine), true);
    instance_release();
    return 1;
}

static bool fill_binding(binding *self)
{
    for (size_t i = 0; i < KINDS; i++) {
        self->methods[i] = operations_new_method(nids[i]);
        if (self->methods[i] == NULL || !keys_new_asn1_method(nids[i], &self->asn1_methods[i]))
            return false;
    }
    self->commands = commands_new_table();
    return self->commands != NULL;
}

static bool attach(ENGINE *engine)
{
    binding *self = OPENSSL_zalloc(sizeof *self);

    if (self == NULL)
        return false;
    if (binding_index < 0)
        binding_index = ENGINE_get_ex_new_index(0, NULL, NULL, NULL, NULL);
    if (binding_index < 0 || !fill_binding(self) ||
        !ENGINE_set_ex_data(engine, binding_index, self)) {
        free_binding(self, false);
        return false;
    }
    instance_hold();
    /* These setters cannot fail. */
    ENGINE_set_id(engine, "brisk");
    ENGINE_set_name(engine, "brisk " BRISK_VERSION ": fast, constant-time X25519 and Ed25519");
    ENGINE_set_init_function(engine, init);
    ENGINE_set_destroy_function(engine, destroy);
    ENGINE_set_ctrl_function(engine, commands_run);
    ENGINE_set_cmd_defns(engine, self->commands);
    ENGINE_set_pkey_meths(engine, select_method);
    if (self->asn1_methods[0] != NULL)
        ENGINE_set_pkey_asn1_meths(engine, select_asn1_method);
    return true;
}

EXPORTED unsigned long v_check(unsigned long host_version);
EXPORTED int bind_engine(ENGINE *engine, const char *id, const dynamic_fns *host);

unsigned long v_check(unsigned long host_version)
{
    return host_version >= OSSL_DYNAMIC_OLDEST ? OSSL_DYNAMIC_VERSION : 0;
}

int bind_engine(ENGINE *engine, const char *id, const dynamic_fns *host)
{
    /* An ENGINE works on the host's own objects, which another libcrypto would misread. */
    if (host->static_state != ENGINE_get_static_state()) {
        (void)fputs("brisk: this engine was built for the shared libcrypto of " OPENSSL_VERSION_TEXT
                    ", but the program uses another\n",
                    stderr);
        return 0;
    }
    return (id == NULL || strcmp(id, "brisk") == 0) && attach(engine);
}
