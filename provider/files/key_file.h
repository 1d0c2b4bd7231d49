/* The DER of post-quantum keys as the IETF LAMPS group defines it, for hosts that lack it. */
#ifndef BRISK_PROVIDER_FILES_KEY_FILE_H
#define BRISK_PROVIDER_FILES_KEY_FILE_H

#include <openssl/x509.h>

#include "provider/keys/key.h"

/* Longer than any of our keys, with room for attributes. */
enum { MAX_KEY_FILE_BYTES = 16 * 1024 };

/* Whether this starts a PrivateKeyInfo, or a SubjectPublicKeyInfo, of the type. */
enum { KEY_FILE_START_BYTES = 20 };
bool key_file_is_for(const key_type *type, bool is_private,
                     const uint8_t start[KEY_FILE_START_BYTES]);

/* Whether a codec for one half is the one that `selection` asks for. */
bool key_file_suits(int selection, int half);

/* These queue an error when they fail. */

/* Fill an empty key. */
bool key_file_read_public(key *self, byte_view der);
bool key_file_read_private(key *self, byte_view der);

bool key_file_write_public(const key *self, BIO *out);

PKCS8_PRIV_KEY_INFO *key_file_private_info(const key *self);

#endif
