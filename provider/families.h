/* Each family of algorithms has one table of what it offers. */
#ifndef BRISK_PROVIDER_FAMILIES_H
#define BRISK_PROVIDER_FAMILIES_H

#include "provider/core/service.h"

extern const offer curve25519_offers[], kem_offers[], mldsa_offers[], sm2_offers[], kdf_offers[];

/* What goes with the others' codecs. */
extern const offer file_offers[];

#endif
