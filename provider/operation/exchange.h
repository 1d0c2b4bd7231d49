/* Key exchange, for every key_type that can derive. */
#ifndef BRISK_PROVIDER_OPERATION_EXCHANGE_H
#define BRISK_PROVIDER_OPERATION_EXCHANGE_H

#include "provider/operation/operation.h"

extern const operation_methods exchange_methods;

#endif
