/* Words in and out of a state, whatever form its back end keeps them in. The state's words lie
 * `stride` apart. */
#ifndef BRISK_KECCAK_WORDS_H
#define BRISK_KECCAK_WORDS_H

#include "base/bytes.h"
#include "keccak/backend.h"

/* Only 32-bit processors gain from a form of their own. */
INLINE bool has_own_form(const keccak_backend *backend)
{
    return sizeof(size_t) < 8 && backend->xor_words != NULL;
}

INLINE void xor_plain(uint64_t *words, size_t stride, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i * stride] ^= load_le64(bytes + 8 * i);
}

INLINE void read_plain(uint8_t *bytes, const uint64_t *words, size_t stride, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store_le64(bytes + 8 * i, words[i * stride]);
}

/* This and read_words() test the alignment once, rather than for each word. */
INLINE void xor_words(const keccak_backend *backend, uint64_t *words, size_t stride,
                      const uint8_t *bytes, size_t count)
{
    if (has_own_form(backend))
        backend->xor_words(words, bytes, count);
    else if (is_aligned(bytes))
        xor_plain(words, stride, __builtin_assume_aligned(bytes, FAST_ALIGNMENT), count);
    else
        xor_plain(words, stride, bytes, count);
}

INLINE void xor_word(const keccak_backend *backend, uint64_t *word, uint64_t value)
{
    ALIGNED(8) uint8_t bytes[8];

    store_le64(bytes, value);
    xor_words(backend, word, 1, bytes, 1);
}

INLINE void read_words(const keccak_backend *backend, uint8_t *bytes, const uint64_t *words,
                       size_t stride, size_t count)
{
    if (has_own_form(backend))
        backend->read_words(bytes, words, count);
    else if (is_aligned(bytes))
        read_plain(__builtin_assume_aligned(bytes, FAST_ALIGNMENT), words, stride, count);
    else
        read_plain(bytes, words, stride, count);
}

/* Volatile, since a call of memset would cost more. */
INLINE void clear_state(volatile uint64_t *words, size_t stride)
{
    UNROLLED_FOR (size_t i = 0; i < KECCAK_WORDS; i++)
        words[i * stride] = 0;
}

INLINE void copy_state(uint64_t *to, size_t to_stride, const uint64_t *words, size_t stride)
{
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        to[i * to_stride] = words[i * stride];
}

#endif
