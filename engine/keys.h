/* Key objects, which differ by host: openssl1/ and openssl3/ each implement this. */
#ifndef BRISK_ENGINE_KEYS_H
#define BRISK_ENGINE_KEYS_H

#include <stdbool.h>

#include "engine/legacy.h"

/* Makes the ASN.1 method, or leaves `out` alone on a host that must keep its own. False if memory
 * ran out. */
bool keys_new_asn1_method(int nid, EVP_PKEY_ASN1_METHOD **out);

/* Adds what this host expects of a method beyond generation and the operations. */
void keys_extend_method(int nid, EVP_PKEY_METHOD *method);

/* Puts a new keypair into the blank `key`. */
bool keys_generate(int nid, EVP_PKEY_CTX *context, EVP_PKEY *key);

/* Like EVP_PKEY_get_raw_public_key() and its private twin. */
int keys_get_public(const EVP_PKEY *key, unsigned char *out, size_t *size);
int keys_get_private(const EVP_PKEY *key, unsigned char *out, size_t *size);

/* The key that a signing context was given, or NULL. */
const EVP_PKEY *keys_signing_key(EVP_PKEY_CTX *context);

/* Whether the host has an X25519MLKEM768 of its own. */
bool keys_host_has_hybrid(void);

#endif
