#include "provider/curve25519/keys.h"
#include "provider/curve25519/signature.h"
#include "provider/families.h"
#include "provider/files/host_encoders.h"
#include "provider/keys/management.h"
#include "provider/operation/exchange.h"

#define X25519(kind) &(kind), ALGORITHM_X25519, "X25519", .type = &x25519_key
#define ED25519(kind, name) &(kind), ALGORITHM_ED25519, name, .type = &ed25519_key

static bool never_start(operation *self ossl_unused, const request *call ossl_unused)
{
    return false;
}

static plan never_prepare(operation *self ossl_unused, request *call ossl_unused)
{
    return UNUSUAL;
}

/* DHKEM is all the host's. But if EVP passed it our key, EVP would keep a copy of that outside the
 * secure heap for as long as the key lives. */
static const operation_methods dhkem_methods = {
    .size = sizeof(operation),
    .params = (const usual_param[]){{0}},
    .start = never_start,
    .prepare = never_prepare,
};

const offer curve25519_offers[] = {
    {X25519(key_management)},
    {X25519(exchange_kind), .methods = &exchange_methods},
    {X25519(kem_kind), .methods = &dhkem_methods},
    {X25519(host_encoder_kind), .format = TEXT_FORMAT},

    {ED25519(key_management, "ED25519")},
    /* Before 3.2 the host takes no parameters, and would drop a context without a word. */
    {ED25519(signature_kind, "ED25519"), .methods = &ed25519_methods,
     .gains = CALLBACK_BIT(SIGNATURE_SET_CTX_PARAMS) | CALLBACK_BIT(SIGNATURE_SETTABLE_CTX_PARAMS)},
    {ED25519(signature_kind, "ED25519ph"), .methods = &ed25519_methods},
    {ED25519(signature_kind, "ED25519ctx"), .methods = &ed25519_methods},
    {ED25519(host_encoder_kind, "ED25519"), .format = TEXT_FORMAT},
    {0},
};
