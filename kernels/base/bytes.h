/* Integers in byte strings, at any alignment and on a host of either byte order. */
#ifndef BRISK_BASE_BYTES_H
#define BRISK_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum { HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

/* RISC-V may trap on a misaligned access, so compilers go byte by byte unless they know better. */
#ifdef __riscv
enum { FAST_ALIGNMENT = sizeof(size_t) };
#else
enum { FAST_ALIGNMENT = 1 };
#endif

INLINE bool is_aligned(const uint8_t *bytes)
{
    return __builtin_expect((uintptr_t)bytes % FAST_ALIGNMENT == 0, true);
}

typedef struct __attribute__((packed, may_alias, aligned(FAST_ALIGNMENT))) {
    uint64_t value;
} aligned_word;

INLINE uint64_t load_le64(const uint8_t *bytes)
{
    uint64_t value;

    if (FAST_ALIGNMENT > 1 && is_aligned(bytes))
        value = ((const aligned_word *)bytes)->value;
    else
        memcpy(&value, bytes, sizeof value);
    return HOST_IS_BIG_ENDIAN ? __builtin_bswap64(value) : value;
}

INLINE void store_le64(uint8_t *bytes, uint64_t value)
{
    value = HOST_IS_BIG_ENDIAN ? __builtin_bswap64(value) : value;
    if (FAST_ALIGNMENT > 1 && is_aligned(bytes))
        ((aligned_word *)bytes)->value = value;
    else
        memcpy(bytes, &value, sizeof value);
}

INLINE uint64_t load_be64(const uint8_t *bytes)
{
    return __builtin_bswap64(load_le64(bytes));
}

INLINE void store_be64(uint8_t *bytes, uint64_t value)
{
    store_le64(bytes, __builtin_bswap64(value));
}

INLINE size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
