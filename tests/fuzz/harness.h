/* What every fuzzer shares: reading the input, and comparing what two implementations make of it.
 */
#ifndef BRISK_TESTS_FUZZ_HARNESS_H
#define BRISK_TESTS_FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const uint8_t *data;
    size_t size;
} bytes;

/* Each fuzzer defines these. */
void set_up(void);
void fuzz(bytes input);

/* Ends the run as a finding, unless the condition holds. */
__attribute__((format(printf, 2, 3))) void require(bool condition, const char *format, ...);

/* Zeroed memory of exactly this size, so that an overrun is caught. It lasts as long as the input.
 */
void *scratch(size_t size);

/* Past its end, the input reads as zeros. */
uint8_t take_byte(bytes *input);
size_t take_size(bytes *input);
uint8_t *take_bytes(bytes *input, size_t size);

/* A copy of everything up to the next separator, which, unlike a length in front, survives
 * insertions and deletions. */
#define SEPARATOR "|~|"
bytes take_field(bytes *input);

/* A terminated copy. */
char *as_text(bytes value);

/* Outcomes are noted in one of two transcripts, which must then agree. */
typedef enum { REFERENCE, SUBJECT } side;

void start_transcript(side which);
void note(const char *label, const void *data, size_t size);
bool note_verdict(const char *label, bool verdict);
void require_agreement(const char *subject);

/* The notes so far. A transcript can be cut back to such a length. */
size_t transcript_length(void);
void cut_transcript(size_t length);

#endif
