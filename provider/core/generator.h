/* What OpenSSL 3 and 4 reveal of the generator behind RAND_priv_bytes_ex(). */
#ifndef BRISK_PROVIDER_CORE_GENERATOR_H
#define BRISK_PROVIDER_CORE_GENERATOR_H

#include <openssl/types.h>

#include "runtime/keystore.h"

/* False while nothing may be made ahead: the program has a secure heap or a generator of its own,
 * or this one does not count its reseeds. */
bool read_generator_state(OSSL_LIB_CTX *library, generator_state *out);

#endif
