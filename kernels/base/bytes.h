/* Integers in byte strings, at any alignment and on a host of either byte order. */
#ifndef BRISK_BASE_BYTES_H
#define BRISK_BASE_BYTES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum { HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

INLINE uint64_t load_le64(const uint8_t *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return HOST_IS_BIG_ENDIAN ? __builtin_bswap64(value) : value;
}

INLINE void store_le64(uint8_t *bytes, uint64_t value)
{
    value = HOST_IS_BIG_ENDIAN ? __builtin_bswap64(value) : value;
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
