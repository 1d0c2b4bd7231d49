#ifndef BRISK_PROVIDER_MLDSA_SIGNATURE_H
#define BRISK_PROVIDER_MLDSA_SIGNATURE_H

#include "provider/compat.h"

extern const OSSL_DISPATCH mldsa44_signature[], mldsa65_signature[], mldsa87_signature[];

#endif
