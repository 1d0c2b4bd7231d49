#include "provider/kdf/key_schedule.h"

#include <string.h>

void schedule_expand(uint8_t *out, size_t size, const schedule_inputs *in)
{
    /* HKDF's input: the block before, the HkdfLabel, and the block's number. */
    uint8_t input[MAX_DIGEST_BYTES + 4 + 3 * MAX_SCHEDULE_INPUT + 1];
    _Static_assert(sizeof input <= MAX_HMAC_MESSAGE_BYTES, "HMAC takes it");
    const size_t block_size = in->digest->size;
    uint8_t *const label = input + block_size, *number = label;

    *number++ = (uint8_t)(size >> 8);
    *number++ = (uint8_t)size;
    *number++ = (uint8_t)(in->prefix.size + in->label.size);
    number = append_bytes(append_bytes(number, in->prefix), in->label);
    *number++ = (uint8_t)in->data.size;
    number = append_bytes(number, in->data);

    *number = 1;
    for (size_t done = 0; done < size; done += block_size, ++*number) {
        const uint8_t *start = done == 0 ? label : input;

        hmac(in->digest, input, in->key, (byte_view){start, (size_t)(number + 1 - start)});
        memcpy(out + done, input, size - done < block_size ? size - done : block_size);
    }
    explicit_bzero(input, block_size);
}

void schedule_extract(uint8_t *out, const schedule_inputs *in)
{
    static const uint8_t zeros[MAX_DIGEST_BYTES];
    const size_t size = in->digest->size;
    uint8_t salt[MAX_DIGEST_BYTES] = {0};

    if (in->salt.size == 0 && in->key.size == 0) {
        memcpy(out, in->digest->zero_mac, size);
        return;
    }
    if (in->salt.size > 0) {
        schedule_inputs derived = *in;

        derived.key = in->salt;
        derived.data = (byte_view){in->digest->empty_hash, size};
        schedule_expand(salt, size, &derived);
    }
    hmac(in->digest, out, (byte_view){salt, size},
         in->key.size > 0 ? in->key : (byte_view){zeros, size});
    explicit_bzero(salt, sizeof salt);
}
