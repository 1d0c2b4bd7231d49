/* Table scans for both AArch64 back ends. The whole table goes through registers, where TBL picks
 * bytes in a time that does not depend on the index. */
#ifndef BRISK_CURVE25519_AARCH64_SCAN_H
#define BRISK_CURVE25519_AARCH64_SCAN_H

#include "base/vec128.h"

/* TBL's indices for the bytes of the 64-bit entries that the lanes of `index` name, mod 32. */
INLINE uint8x16_t entry_bytes(u64v index)
{
    const uint8x16_t byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vqtbl1q_u8((uint8x16_t)index, byte & 8) << 3 | (byte & 7);
}

/* For each lane, entries[index] out of 8 or 32. TBL gives zero for an index past its 64 bytes. */
INLINE u64v pick_two(const uint64_t *entries, size_t count, u64v index)
{
    uint8x16_t chosen = {0};

    UNROLLED_FOR (size_t i = 0; i < count; i += 8)
        chosen |= vqtbl4q_u8(vld1q_u8_x4((const uint8_t *)(entries + i)),
                             entry_bytes(index) ^ (uint8_t)(8 * i));
    return (u64v)chosen;
}

#endif
