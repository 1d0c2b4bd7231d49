/* The host's side of an operation. */
#ifndef BRISK_PROVIDER_OPERATION_FORWARD_H
#define BRISK_PROVIDER_OPERATION_FORWARD_H

#include "provider/operation/operation.h"

/* The numbers of the callbacks that every operation has. */
typedef struct {
    int create, free, duplicate, set, get, settable, gettable;
} common_callbacks;

const common_callbacks *common_callbacks_of(const service *owner);

/* The host's list of parameters, by its callback's number. `self` may be NULL. */
const OSSL_PARAM *host_param_list(const service *owner, const operation *self, int callback);

/* Makes the host's context, if there is none, and brings it to the same state. */
bool hand_over(operation *self);

/* For a copy of `from`, byte for byte, whose host's context is still that of the original. */
bool duplicate_host_context(operation *copy);
void free_host_context(operation *self);

#endif
