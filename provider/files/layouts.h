/* The six layouts of a post-quantum private key within PKCS#8, under OpenSSL 3.5's names. The
 * settings `input_formats` and `output_formats` list those that are allowed, best first. */
#ifndef BRISK_PROVIDER_FILES_LAYOUTS_H
#define BRISK_PROVIDER_FILES_LAYOUTS_H

#include "provider/keys/key.h"

enum { DER_INTEGER = 0x02, DER_BIT_STRING = 0x03, DER_OCTET_STRING = 0x04, DER_SEQUENCE = 0x30 };
enum { SHORT_HEADER = 2, LONG_HEADER = 4 };

/* For a length below 128, or from 256 to 65535. Returns the end of the header. */
uint8_t *put_header(uint8_t *out, uint8_t tag, size_t length);

/* These queue an error when they fail. */

/* Points `out` at the parts that `in` has. */
bool read_layout(const key *self, byte_view in, key_parts *out);

/* For OPENSSL_clear_free(). The key has a private half. */
uint8_t *write_layout(const key *self, size_t *size);

#endif
