#include "provider/capabilities.h"

#include <string.h>

#include <openssl/prov_ssl.h>

#include "provider/key.h"

enum { NO_LIMIT = 0, NEVER = -1 };

/* libssl keeps a group only if the provider that advertises it also manages its keys, so every
 * key type that TLS uses needs a row here. */
static const struct tls_group {
    const key_type *type;
    const char *name;
    unsigned code_point;
} tls_groups[] = {
    {&x25519_key, "x25519", 0x001d},
    {&mlkem512_key, "MLKEM512", 0x0200},
    {&mlkem768_key, "MLKEM768", 0x0201},
    {&mlkem1024_key, "MLKEM1024", 0x0202},
    {&p256_mlkem768_key, "SecP256r1MLKEM768", 0x11eb},
    {&x25519_mlkem768_key, "X25519MLKEM768", 0x11ec},
    {&p384_mlkem1024_key, "SecP384r1MLKEM1024", 0x11ed},
};

static OSSL_PARAM text_param(const char *name, const char *value)
{
    return OSSL_PARAM_construct_utf8_string(name, (char *)value, 0);
}

/* A KEM is for TLS 1.3 only. */
static bool advertise_group(struct tls_group group, OSSL_CALLBACK *callback, void *argument)
{
    unsigned security_bits = (unsigned)group.type->security_bits,
             is_kem = group.type->encapsulate != NULL;
    int min_tls = is_kem ? TLS1_3_VERSION : TLS1_VERSION, max_tls = NO_LIMIT;
    int min_dtls = is_kem ? NEVER : DTLS1_VERSION, max_dtls = is_kem ? NEVER : NO_LIMIT;
    const OSSL_PARAM params[] = {
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME, group.name),
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, group.type->name),
        text_param(OSSL_CAPABILITY_TLS_GROUP_ALG, group.type->name),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &group.code_point),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &is_kem),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &min_tls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &max_tls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &min_dtls),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &max_dtls),
        OSSL_PARAM_END,
    };
    return callback(params, argument);
}

static bool advertise_groups(const provider *self, OSSL_CALLBACK *callback, void *argument)
{
    for (size_t i = 0; i < sizeof tls_groups / sizeof *tls_groups; i++)
        if (runtime_offers(self->runtime, tls_groups[i].type->algorithm) &&
            !advertise_group(tls_groups[i], callback, argument))
            return false;
    return true;
}

int get_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    if (text_equals(capability, strlen(capability), "TLS-GROUP"))
        return advertise_groups(provctx, cb, arg);
    /* Having nothing to say about a capability is no failure. */
    return 1;
}
