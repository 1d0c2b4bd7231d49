/* The one request that the load client sends on a connection, and what must come back. */
#ifndef BRISK_E2E_PROTOCOLS_H
#define BRISK_E2E_PROTOCOLS_H

#include <stddef.h>
#include <stdint.h>

typedef enum { ANSWER_INCOMPLETE, ANSWER_RIGHT, ANSWER_WRONG } answer_state;

typedef struct {
    const char *name;
    const void *request;
    size_t request_size;
    answer_state (*check)(const uint8_t *answer, size_t size);
} protocol;

/* NULL unless `name` is "http" or "dns". */
const protocol *protocol_named(const char *name);

#endif
