/* Little-endian bit strings of 256 fields, a word at a time, for little-endian processors without
 * vectors. Widths are constants and groups are unrolled, so that every shift is an immediate. */
#ifndef BRISK_LATTICE_FIELDS_H
#define BRISK_LATTICE_FIELDS_H

#include <stdbool.h>

#include "base/bytes.h"

_Static_assert(!HOST_IS_BIG_ENDIAN, "strings are read as native words");

#ifdef __ARM_FEATURE_UNALIGNED
#define STRING_ALIGNMENT 1
#else
#define STRING_ALIGNMENT 4
#endif

typedef uint32_t string_word ALIGNED(STRING_ALIGNMENT) __attribute__((may_alias));

/* A misaligned string passes through a `uint32_t spare[SPARE_WORDS(size)]`. */
#define SPARE_WORDS(size) (STRING_ALIGNMENT > 1 ? (size) / 4 : 1)

typedef struct {
    const string_word *next;
    uint32_t held;
} field_reader;

typedef struct {
    string_word *next;
    uint32_t held;
} field_writer;

INLINE bool holds_words(const uint8_t *string)
{
    return (uintptr_t)string % STRING_ALIGNMENT == 0;
}

INLINE field_reader read_fields_from(const uint8_t *string, size_t size, uint32_t *spare)
{
    return (field_reader){.next = holds_words(string) ? (const void *)string
                                                      : memcpy(spare, string, size)};
}

INLINE field_writer write_fields_to(uint8_t *string, uint32_t *spare)
{
    return (field_writer){.next = holds_words(string) ? (void *)string : spare};
}

INLINE void finish_fields(uint8_t *string, size_t size, const uint32_t *spare)
{
    if (!holds_words(string))
        memcpy(string, spare, size);
}

/* The fewest fields, and at least 8, that fill whole words. */
INLINE unsigned group_of(unsigned bits)
{
    return bits % 4 == 0 ? 8 : bits % 2 == 0 ? 16 : 32;
}

/* With `group` as the start of each group in `array`, and `i` as each field's place in it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
#define EACH_FIELD(group, i, array, bits)                                                        \
    for (__typeof__(&*(array)) group = (array); group != (array) + 256; group += group_of(bits)) \
        UNROLLED_FOR (unsigned i = 0; i < group_of(bits); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next field, which is number i of its group, with other bits above it. */
INLINE uint32_t read_unmasked(field_reader *from, unsigned i, unsigned bits)
{
    const unsigned offset = i * bits % 32;

    if (offset == 0)
        from->held = *from->next++;
    uint32_t value = from->held >> offset;
    if (offset + bits > 32) {
        from->held = *from->next++;
        value |= from->held << (32 - offset);
    }
    return value;
}

INLINE uint32_t read_field(field_reader *from, unsigned i, unsigned bits)
{
    return read_unmasked(from, i, bits) & ((1U << bits) - 1);
}

/* In: value < 2^bits. */
INLINE void write_field(field_writer *to, unsigned i, unsigned bits, uint32_t value)
{
    const unsigned offset = i * bits % 32;

    to->held = offset == 0 ? value : to->held | value << offset;
    if (offset + bits >= 32) {
        *to->next++ = to->held;
        to->held = value >> (32 - offset);
    }
}

#endif
