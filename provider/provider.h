/* One loaded provider, and what its operations have in common. */
#ifndef BRISK_PROVIDER_PROVIDER_H
#define BRISK_PROVIDER_PROVIDER_H

#include <openssl/params.h>

#include "provider/errors.h"
#include "runtime/runtime.h"

typedef struct {
    host host;
    runtime *runtime;
    OSSL_ALGORITHM *offers[OSSL_OP__HIGHEST + 1]; /* by operation; NULL if there are none */
    struct status_params *status_params;
} provider;

/* A parameter's value, valid while the parameter is. */
typedef struct {
    const uint8_t *data;
    size_t size;
} byte_view;

extern const OSSL_PARAM no_params[];

/* These queue an error when they fail. */

/* Zeroed memory, for OPENSSL_free(). */
void *provider_alloc(const provider *self, size_t size);

/* Replaces *copy, which may be NULL, with a terminated copy of the value for OPENSSL_free(). */
bool provider_keep(const provider *self, uint8_t **copy, byte_view value);

bool provider_random(const provider *self, uint8_t *out, size_t size);

bool provider_level(const provider *self, algorithm_id algorithm, brisk_level *level);

/* As provider_level(), and counts the operation. */
bool provider_begin(const provider *self, algorithm_id algorithm, operation_id operation,
                    brisk_level *level);

bool provider_check_room(const provider *self, const char *what, size_t room, size_t needed);
bool provider_check_length(const provider *self, const char *what, size_t length, size_t expected);

/* Of several parameters with one name, the host's provider heeds only the first. */
static inline bool is_repeated(const OSSL_PARAM params[], const OSSL_PARAM *param)
{
    return OSSL_PARAM_locate_const(params, param->key) != param;
}

bool provider_read_bytes(const provider *self, const OSSL_PARAM *param, byte_view *out);
bool provider_read_text(const provider *self, const OSSL_PARAM *param, byte_view *out);

/* Leaves `out` empty if `param` is NULL. */
bool provider_read_sized(const provider *self, const OSSL_PARAM *param, const char *what,
                         size_t size, byte_view *out);

/* Whether text is `name`, in any letter case. */
bool text_is(byte_view value, const char *name);

#endif
