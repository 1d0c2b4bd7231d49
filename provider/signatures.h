/* What the signature schemes that hash their own messages have in common. */
#ifndef BRISK_PROVIDER_SIGNATURES_H
#define BRISK_PROVIDER_SIGNATURES_H

#include "provider/provider.h"

typedef struct {
    uint8_t size, bytes[UINT8_MAX];
} context_string;

/* Leaves `out` empty, and queues an error, if the value is bad. */
bool read_context_string(const provider *owner, const OSSL_PARAM *param, context_string *out);

/* False, with an error queued, if `digest` names one. */
bool refuse_digest(const provider *owner, const char *scheme, const char *digest);

/* Just the algorithm identifier. */
OSSL_FUNC_signature_gettable_ctx_params_fn signature_gettable;

#endif
