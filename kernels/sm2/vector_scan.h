/* A table scan for any vector width that divides an entry. Include after vec256.h or vec512.h. */

/* Entry `magnitude` - 1, or zeros for 0. Reads all `count`. */
INLINE void scan(void *out, const void *table, size_t count, size_t size, uint64_t magnitude)
{
    i32v chosen[sizeof(jacobian) / VECTOR_BYTES] = {0}, countdown = (i32v){0} + (int32_t)magnitude;

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        countdown -= 1;
        i32v mask = opaque_vector((~countdown & (countdown - 1)) >> 31);

        UNROLLED_FOR (size_t j = 0; j < size / VECTOR_BYTES; j++)
            chosen[j] |= load32((const uint8_t *)table + i * size + j * VECTOR_BYTES) & mask;
    }
    memcpy(out, chosen, size);
}
