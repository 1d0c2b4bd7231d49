/* A statistical test of timing, after Reparaz, Balasch and Verbauwhede's dudect. */
#ifndef BRISK_TESTS_DUDECT_H
#define BRISK_TESTS_DUDECT_H

#include <stddef.h>
#include <stdint.h>

#include <brisk/level.h>

enum { MAX_INPUT_BYTES = 1152 };

/* One operation, timed on a fixed input and on random ones. */
typedef struct {
    const char *name;
    size_t input_size;
    /* Makes what `run` needs, and may change the fixed input, which starts as zeros. */
    void (*set_up)(brisk_level level, uint8_t *fixed);
    void (*run)(brisk_level level, const uint8_t *input);
} timed_case;

/* It ends with a NULL name. */
extern const timed_case timed_cases[];

/* X25519's key generation with a small leak, which a useful run must find. */
extern const timed_case control_case;

#endif
