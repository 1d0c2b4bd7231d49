/* What the signature schemes have in common. */
#ifndef BRISK_PROVIDER_OPERATION_SIGNING_H
#define BRISK_PROVIDER_OPERATION_SIGNING_H

#include "provider/operation/operation.h"

/* A context string, or an identity. */
typedef struct {
    uint8_t size, bytes[UINT8_MAX];
} short_string;

#define USUAL_SHORT_STRING(name) USUAL_BYTES(name, 0, UINT8_MAX)

/* From 4.0 libssl gives this to every signature. Only SM2 heeds it. */
#define PARAM_TLS_VERSION "tls-version"

/* From a sorted parameter. NULL changes nothing. */
void set_short_string(short_string *out, const OSSL_PARAM *param);

/* For a scheme that hashes the message itself. */
bool takes_no_digest(const operation *self, const request *start);

/* For a call that signs, with the longest signature that the key's type makes. */
plan plan_signing(const operation *self, const request *call);

/* Answers "algorithm-id" with this DER. */
bool answer_identifier(const operation *self, OSSL_PARAM *question, byte_view identifier);

extern const OSSL_PARAM identifier_params[];

#endif
