/* Everything here is public. libcrypto does the headers. */
#include "provider/ec/sm2_der.h"

#include <string.h>

#include <openssl/asn1.h>
#include <openssl/ec.h>

enum { SCALAR = BRISK_SM2_SCALAR_BYTES };

static size_t value_size(size_t contents)
{
    return (size_t)ASN1_object_size(0, (int)contents, V_ASN1_OCTET_STRING);
}

static uint8_t *put_value(uint8_t *out, int tag, byte_view contents)
{
    uint8_t *start = out;

    ASN1_put_object(&start, 0, (int)contents.size, tag, V_ASN1_UNIVERSAL);
    memcpy(start, contents.data, contents.size);
    return out + value_size(contents.size);
}

/* A sequence of two integers, then any number of octet strings. */
static size_t put_sequence(uint8_t *der, const uint8_t pair[2 * SCALAR], const byte_view *strings,
                           size_t count)
{
    uint8_t integers[2 * (SCALAR + 3)], *end = integers, *next = der;
    size_t size = 0;

    for (size_t i = 0; i < 2; i++) {
        uint8_t padded[1 + SCALAR] = {0};
        size_t start = 0;

        memcpy(padded + 1, pair + i * SCALAR, SCALAR);
        while (start < SCALAR && padded[start] == 0 && padded[start + 1] < 0x80)
            start++;
        end = put_value(end, V_ASN1_INTEGER, (byte_view){padded + start, sizeof padded - start});
    }
    for (size_t i = 0; i < count; i++)
        size += value_size(strings[i].size);
    ASN1_put_object(&next, 1, (int)(size + (size_t)(end - integers)), V_ASN1_SEQUENCE,
                    V_ASN1_UNIVERSAL);
    next = mempcpy(next, integers, (size_t)(end - integers));
    for (size_t i = 0; i < count; i++)
        next = put_value(next, V_ASN1_OCTET_STRING, strings[i]);
    return (size_t)(next - der);
}

/* Moves past a value of this identifier whose length is in its shortest form. */
static bool take_value(byte_view *in, uint8_t identifier, byte_view *contents)
{
    const uint8_t *start = in->data;
    long length;
    int tag, class;

    if (in->size < 2 || in->size > INT_MAX || in->data[0] != identifier ||
        (ASN1_get_object(&start, &length, &tag, &class, (long)in->size) & 0x81) != 0)
        return false;
    size_t size = (size_t)(start - in->data) + (size_t)length;

    *contents = (byte_view){start, (size_t)length};
    *in = (byte_view){in->data + size, in->size - size};
    return size == value_size(contents->size);
}

/* Not negative, not padded, and below 2^256. */
static bool take_integer(byte_view *in, uint8_t out[SCALAR])
{
    byte_view digits;

    if (!take_value(in, V_ASN1_INTEGER, &digits) || digits.size == 0 || digits.data[0] >= 0x80)
        return false;
    if (digits.data[0] == 0 && digits.size > 1) {
        digits = (byte_view){digits.data + 1, digits.size - 1};
        if (digits.data[0] < 0x80)
            return false;
    }
    if (digits.size > SCALAR)
        return false;
    memset(out, 0, SCALAR);
    memcpy(out + SCALAR - digits.size, digits.data, digits.size);
    return true;
}

/* Leaves in *rest what follows the two integers. */
static bool take_pair(byte_view der, uint8_t pair[2 * SCALAR], byte_view *rest)
{
    return take_value(&der, V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE, rest) && der.size == 0 &&
           take_integer(rest, pair) && take_integer(rest, pair + SCALAR);
}

size_t sm2_write_signature(uint8_t *der, const uint8_t pair[64])
{
    return put_sequence(der, pair, NULL, 0);
}

bool sm2_read_signature(uint8_t pair[64], byte_view der)
{
    byte_view rest;

    return take_pair(der, pair, &rest) && rest.size == 0;
}

size_t sm2_ciphertext_room(size_t message_size)
{
    return value_size(2 * value_size(SCALAR + 1) + value_size(BRISK_SM3_BYTES) +
                      value_size(message_size));
}

size_t sm2_write_ciphertext(uint8_t *der, const sm2_ciphertext *parts)
{
    return put_sequence(der, parts->c1 + 1, (const byte_view[]){parts->c3, parts->c2}, 2);
}

bool sm2_read_ciphertext(sm2_ciphertext *parts, byte_view der)
{
    byte_view rest;

    parts->c1[0] = POINT_CONVERSION_UNCOMPRESSED;
    return take_pair(der, parts->c1 + 1, &rest) &&
           take_value(&rest, V_ASN1_OCTET_STRING, &parts->c3) &&
           parts->c3.size == BRISK_SM3_BYTES &&
           take_value(&rest, V_ASN1_OCTET_STRING, &parts->c2) && rest.size == 0;
}
