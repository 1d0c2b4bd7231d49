#include "tests/fuzz/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BLOCKS = 1 << 14, MAX_NOTES = 1 << 10, SHOWN_BYTES = 32 };

typedef struct {
    const char *label;
    bytes value;
} outcome;

typedef struct {
    size_t count;
    outcome notes[MAX_NOTES];
} transcript;

static void *blocks[MAX_BLOCKS];
static size_t block_count;
static transcript transcripts[2], *current;

void require(bool condition, const char *format, ...)
{
    va_list details;

    if (condition)
        return;
    va_start(details, format);
    (void)fputs("FINDING: ", stderr);
    (void)vfprintf(stderr, format, details);
    (void)fputc('\n', stderr);
    va_end(details);
    abort();
}

void *scratch(size_t size)
{
    /* AddressSanitizer lets a block of no bytes have one, so an empty value is a block's end. */
    uint8_t *block = calloc(size > 0 ? size : 1, 1);

    if (block == NULL || block_count == MAX_BLOCKS)
        abort();
    blocks[block_count++] = block;
    return size > 0 ? block : block + 1;
}

static bytes copy_of(const void *data, size_t size)
{
    return (bytes){size > 0 ? memcpy(scratch(size), data, size) : scratch(0), size};
}

static void skip(bytes *input, size_t size)
{
    size = size < input->size ? size : input->size;
    *input = (bytes){input->data + size, input->size - size};
}

uint8_t take_byte(bytes *input)
{
    uint8_t byte = input->size > 0 ? input->data[0] : 0;

    skip(input, 1);
    return byte;
}

size_t take_size(bytes *input)
{
    size_t high = take_byte(input);
    return high << 8 | take_byte(input);
}

uint8_t *take_bytes(bytes *input, size_t size)
{
    uint8_t *taken = memcpy(scratch(size), input->data, size < input->size ? size : input->size);

    skip(input, size);
    return taken;
}

bytes take_field(bytes *input)
{
    const uint8_t *end = memmem(input->data, input->size, SEPARATOR, strlen(SEPARATOR));
    bytes field = copy_of(input->data, end != NULL ? (size_t)(end - input->data) : input->size);

    skip(input, field.size + strlen(SEPARATOR));
    return field;
}

char *as_text(bytes value)
{
    return memcpy(scratch(value.size + 1), value.data, value.size);
}

void start_transcript(side which)
{
    current = &transcripts[which];
    current->count = 0;
}

size_t transcript_length(void)
{
    return current->count;
}

void cut_transcript(size_t length)
{
    current->count = length;
}

void note(const char *label, const void *data, size_t size)
{
    require(current->count < MAX_NOTES, "the transcript is full");
    current->notes[current->count++] = (outcome){label, copy_of(data, size)};
}

bool note_verdict(const char *label, bool verdict)
{
    note(label, &verdict, sizeof verdict);
    return verdict;
}

static outcome outcome_at(side which, size_t i)
{
    return i < transcripts[which].count ? transcripts[which].notes[i]
                                        : (outcome){"nothing", copy_of(NULL, 0)};
}

static const char *in_hex(bytes value)
{
    char *hex = scratch(2 * SHOWN_BYTES + 1);

    for (size_t i = 0; i < value.size && i < SHOWN_BYTES; i++)
        (void)sprintf(hex + 2 * i, "%02x", value.data[i]);
    return hex;
}

void require_agreement(const char *subject)
{
    for (size_t i = 0; i < transcripts[SUBJECT].count; i++) {
        outcome expected = outcome_at(REFERENCE, i), got = outcome_at(SUBJECT, i);

        if (strcmp(expected.label, got.label) != 0 || expected.value.size != got.value.size ||
            memcmp(expected.value.data, got.value.data, got.value.size) != 0)
            require(false, "%s differs: %s = %s (%zu bytes), not %s = %s (%zu bytes)", subject,
                    got.label, in_hex(got.value), got.value.size, expected.label,
                    in_hex(expected.value), expected.value.size);
    }
    require(transcripts[SUBJECT].count == transcripts[REFERENCE].count, "%s stops early", subject);
}

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    set_up();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((bytes){data, size});
    while (block_count > 0)
        free(blocks[--block_count]);
    return 0;
}
