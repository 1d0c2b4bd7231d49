#include "provider/catalog.h"

#include <limits.h>
#include <string.h>

#include <openssl/crypto.h>
#include <openssl/prov_ssl.h>

#include "provider/ed25519_signature.h"
#include "provider/key_exchange.h"
#include "provider/key_management.h"

#define PROPERTIES "provider=brisk,brisk.prefer=yes"

/* The hosts that a row is for. */
#define SINCE(major, minor) HOST_VERSION(major, minor), INT_MAX
#define BEFORE(major, minor) 0, HOST_VERSION(major, minor)
#define ANY_HOST SINCE(3, 0)

#define X25519_NAMES "X25519:1.3.101.110"
#define ED25519_NAMES "ED25519:1.3.101.112"

static const struct implementation {
    algorithm_id algorithm;
    int operation;
    const char *names;
    const OSSL_DISPATCH *callbacks;
    int since, before;
} implementations[] = {
    {ALGORITHM_X25519, OSSL_OP_KEYMGMT, X25519_NAMES, x25519_key_management, ANY_HOST},
    {ALGORITHM_X25519, OSSL_OP_KEYEXCH, X25519_NAMES, key_exchange, ANY_HOST},

    {ALGORITHM_ED25519, OSSL_OP_KEYMGMT, ED25519_NAMES, ed25519_key_management, ANY_HOST},
    {ALGORITHM_ED25519, OSSL_OP_SIGNATURE, ED25519_NAMES, ed25519_digest_signature, BEFORE(3, 4)},
    {ALGORITHM_ED25519, OSSL_OP_SIGNATURE, ED25519_NAMES, ed25519_signature, SINCE(3, 4)},
    {ALGORITHM_ED25519, OSSL_OP_SIGNATURE, "ED25519ph", ed25519ph_signature, SINCE(3, 4)},
    {ALGORITHM_ED25519, OSSL_OP_SIGNATURE, "ED25519ctx", ed25519ctx_signature, SINCE(3, 4)},
};

/* libssl keeps a group only if the provider that advertises it also manages its keys, so every
 * key type that TLS uses needs a row here. */
static const struct tls_group {
    const key_type *type;
    const char *name;
    unsigned code_point;
    int min_tls, min_dtls;
} tls_groups[] = {
    {&x25519_key, "x25519", 0x001d, TLS1_VERSION, DTLS1_VERSION},
};

enum {
    IMPLEMENTATIONS = sizeof implementations / sizeof *implementations,
    TLS_GROUPS = sizeof tls_groups / sizeof *tls_groups,
};

static bool is_offered(const provider *self, const struct implementation *row, int operation)
{
    return row->operation == operation && runtime_offers(self->runtime, row->algorithm) &&
           self->host.version >= row->since && self->host.version < row->before;
}

bool catalog_open(provider *self)
{
    for (int operation = 0; operation <= OSSL_OP__HIGHEST; operation++) {
        size_t count = 0;

        for (size_t i = 0; i < IMPLEMENTATIONS; i++)
            count += is_offered(self, &implementations[i], operation);
        if (count == 0)
            continue;

        OSSL_ALGORITHM *next = provider_alloc(self, (count + 1) * sizeof *next);
        if (next == NULL)
            return false;
        self->offers[operation] = next;
        for (const struct implementation *row = implementations;
             row < implementations + IMPLEMENTATIONS; row++)
            if (is_offered(self, row, operation))
                *next++ = (OSSL_ALGORITHM){row->names, PROPERTIES, row->callbacks, "brisk"};
    }
    return true;
}

void catalog_close(provider *self)
{
    for (int operation = 0; operation <= OSSL_OP__HIGHEST; operation++)
        OPENSSL_free(self->offers[operation]);
}

static OSSL_PARAM text_param(const char *name, const char *value)
{
    return OSSL_PARAM_construct_utf8_string(name, (char *)value, 0);
}

static bool advertise_group(struct tls_group group, OSSL_CALLBACK *callback, void *argument)
{
    unsigned security_bits = (unsigned)group.type->security_bits, is_kem = 0;
    int no_maximum = 0;
    const OSSL_PARAM params[] = {
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME, group.name),
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, group.type->name),
        text_param(OSSL_CAPABILITY_TLS_GROUP_ALG, group.type->name),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &group.code_point),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &is_kem),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &group.min_tls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &no_maximum),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &group.min_dtls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &no_maximum),
        OSSL_PARAM_END,
    };
    return callback(params, argument);
}

int catalog_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    const provider *self = provctx;

    /* Having nothing to say about a capability is no failure. */
    if (!text_equals(capability, strlen(capability), "TLS-GROUP"))
        return 1;
    for (size_t i = 0; i < TLS_GROUPS; i++)
        if (runtime_offers(self->runtime, tls_groups[i].type->algorithm) &&
            !advertise_group(tls_groups[i], cb, arg))
            return 0;
    return 1;
}
