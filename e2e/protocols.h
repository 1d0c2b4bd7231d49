/* The one request that the load client sends on a connection, and what must come back. */
#ifndef BRISK_E2E_PROTOCOLS_H
#define BRISK_E2E_PROTOCOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { ANSWER_INCOMPLETE, ANSWER_RIGHT, ANSWER_WRONG } answer_state;

typedef struct protocol {
    uint8_t request[288];
    size_t request_size; /* 0 if the handshake is all */
    bool expects_address;
    uint8_t address[4];
    answer_state (*check)(const struct protocol *self, const uint8_t *answer, size_t size);
} protocol;

/* `name` is "tls" (no request), "http" or "dns". A DNS query is for the A record of `query`, which
 * must include `address` unless that is NULL; without `query`, it is for the example's record.
 * Returns NULL, or what is wrong with the arguments. */
const char *protocol_init(protocol *out, const char *name, const char *query, const char *address);

#endif
