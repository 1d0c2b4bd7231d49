#include "provider/capabilities.h"

#include <string.h>

#include <openssl/prov_ssl.h>

#include "provider/sm2.h"

enum { NO_LIMIT = 0, NEVER = -1 };

typedef struct {
    const key_type *type;
    const char *name;
    unsigned code_point;
    int since;       /* the first host that it is for */
    const char *oid; /* of a signature, if it is not that of the key */
} tls_name;

/* A host's default groups are a fixed list, so it offers one of these only where it is named. */
#define OTHER_GROUP(unused, set, ID, title, group, number, ...) \
    {&x25519_##set##_key, (group), .code_point = (number)},

/* libssl keeps a group or a signature scheme only if the provider that advertises it also manages
 * its keys, so each that the host's provider would advertise needs a row here. */
static const tls_name groups[] = {
    {&x25519_key, "x25519", .code_point = 0x001d},
    {&mlkem512_key, "MLKEM512", .code_point = 0x0200},
    {&mlkem768_key, "MLKEM768", .code_point = 0x0201},
    {&mlkem1024_key, "MLKEM1024", .code_point = 0x0202},
    {&p256_mlkem768_key, "SecP256r1MLKEM768", .code_point = 0x11eb},
    {&x25519_mlkem768_key, "X25519MLKEM768", .code_point = 0x11ec},
    {&p384_mlkem1024_key, "SecP384r1MLKEM1024", .code_point = 0x11ed},
    {&curve_sm2_key, "curveSM2", .code_point = 0x0029},
    {&sm2_mlkem768_key, "curveSM2MLKEM768", .code_point = 0x11ee},
    /* clang-format off */
    EACH_OTHER_KEM(OTHER_GROUP, )
    {0},
    /* clang-format on */
};

static const tls_name signatures[] = {
    {&mldsa44_key, "mldsa44", .code_point = 0x0904},
    {&mldsa65_key, "mldsa65", .code_point = 0x0905},
    {&mldsa87_key, "mldsa87", .code_point = 0x0906},
    {&sm2_key, "sm2sig_sm3", 0x0708, HOST_VERSION(4, 0), .oid = "1.2.156.10197.1.501"},
    {0},
};

static OSSL_PARAM text_param(const char *name, const char *value)
{
    return OSSL_PARAM_construct_utf8_string(name, (char *)value, 0);
}

static bool is_kem_on(const host *openssl, const key_type *type)
{
    return type == &curve_sm2_key ? openssl->version < CURVE_SM2_IS_KEM_BEFORE
                                  : type->encapsulate != NULL;
}

/* Only X25519 is older than TLS 1.3. */
static bool advertise_group(const host *openssl, tls_name group, OSSL_CALLBACK *callback,
                            void *argument)
{
    unsigned security_bits = (unsigned)group.type->security_bits,
             is_kem = is_kem_on(openssl, group.type);
    bool is_old = group.type == &x25519_key;
    int min_tls = is_old ? TLS1_VERSION : TLS1_3_VERSION, max_tls = NO_LIMIT;
    int min_dtls = is_old ? DTLS1_VERSION : NEVER, max_dtls = is_old ? NO_LIMIT : NEVER;
    /* libssl hands this to key generation as the name of the curve. */
    const char *curve = group.type == &curve_sm2_key ? sm2_key.name : group.type->name;
    const OSSL_PARAM params[] = {
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME, group.name),
        text_param(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, curve),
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

/* The keys are spelt out, since 3.0's headers have no macros for them. Only 3.2 and later ask. */
static bool advertise_signature(tls_name scheme, OSSL_CALLBACK *callback, void *argument)
{
    unsigned security_bits = (unsigned)scheme.type->security_bits;
    int min_tls = TLS1_3_VERSION, max_tls = NO_LIMIT, dtls = NEVER;
    const OSSL_PARAM params[] = {
        text_param("tls-sigalg-iana-name", scheme.name),
        text_param("tls-sigalg-name", scheme.type->name),
        text_param("tls-sigalg-oid", scheme.oid != NULL ? scheme.oid : scheme.type->file->oid),
        OSSL_PARAM_uint("tls-sigalg-code-point", &scheme.code_point),
        OSSL_PARAM_uint("tls-sigalg-sec-bits", &security_bits),
        OSSL_PARAM_int("tls-min-tls", &min_tls),
        OSSL_PARAM_int("tls-max-tls", &max_tls),
        OSSL_PARAM_int("tls-min-dtls", &dtls),
        OSSL_PARAM_int("tls-max-dtls", &dtls),
        OSSL_PARAM_END,
    };
    return callback(params, argument);
}

int get_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    const provider *self = provctx;
    bool wants_groups = text_equals(capability, strlen(capability), "TLS-GROUP");

    /* Having nothing to say about a capability is no failure. */
    if (!wants_groups && !text_equals(capability, strlen(capability), "TLS-SIGALG"))
        return 1;
    for (const tls_name *row = wants_groups ? groups : signatures; row->type != NULL; row++)
        if (runtime_offers(self->runtime, row->type->algorithm) &&
            self->host.version >= row->since &&
            !(wants_groups ? advertise_group(&self->host, *row, cb, arg)
                           : advertise_signature(*row, cb, arg)))
            return 0;
    return 1;
}
