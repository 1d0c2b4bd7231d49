/* OpenSSL's ENGINE interface, all of which 3.x marks as deprecated. Include this before any header
 * of OpenSSL's. */
#ifndef BRISK_ENGINE_LEGACY_H
#define BRISK_ENGINE_LEGACY_H

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/engine.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#endif
