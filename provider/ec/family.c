#include "provider/ec/sm2.h"
#include "provider/families.h"
#include "provider/files/host_encoders.h"
#include "provider/keys/management.h"
#include "provider/operation/encapsulation.h"
#include "provider/operation/exchange.h"

#define SM2(kind) &(kind), ALGORITHM_SM2, "SM2", .type = &sm2_key
#define CURVE_SM2(kind) &(kind), ALGORITHM_CURVE_SM2, "curveSM2", &curve_sm2_key

const offer sm2_offers[] = {
    {SM2(key_management)},
    {SM2(signature_kind), .methods = &sm2_signature_methods},
    {SM2(cipher_kind), .methods = &sm2_cipher_methods},
    /* The host's encoders would import the key anew, and refuse some keys that way. */
    {SM2(host_encoder_kind), .format = ANY_FORMAT},

    {CURVE_SM2(key_management), .host_name = "SM2", .host_type = "SM2",
     .alone = KEY_MANAGEMENT_ALONE},
    {CURVE_SM2(exchange_kind), .methods = &exchange_methods, .host_name = "ECDH",
     .host_type = "SM2", .alone = EVERY_CALLBACK},
    /* Older hosts get the group as a KEM, which is the same on the wire. Their s_client fails after
     * a key exchange whose type it has no number for. */
    {CURVE_SM2(kem_kind), .methods = &plain_kem_methods, .before = HOST_VERSION(3, 2),
     .alone = KEM_ALONE},
    {0},
};
