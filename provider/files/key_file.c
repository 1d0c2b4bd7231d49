#include "provider/files/key_file.h"

#include <string.h>

#include "provider/files/layouts.h"

enum { ATTRIBUTES_FIELD = 0xa0, PUBLIC_KEY_FIELD = 0x81 };
enum { OID_BYTES = sizeof((key_file_format){0}.oid_der) };
enum { PUBLIC_PREFIX = LONG_HEADER + SHORT_HEADER + OID_BYTES + LONG_HEADER + 1 };

bool key_file_is_for(const key_type *type, bool is_private,
                     const uint8_t start[KEY_FILE_START_BYTES])
{
    const uint8_t *next = start + (start[1] == 0x82 ? 4 : start[1] == 0x81 ? 3 : 2);

    /* A private key has a version, 0 or 1, before its algorithm. */
    if (is_private && (next[0] != DER_INTEGER || next[1] != 1 || next[2] > 1))
        return false;
    next += is_private ? 3 : 0;
    return start[0] == DER_SEQUENCE && next[0] == DER_SEQUENCE &&
           memcmp(next + SHORT_HEADER, type->file->oid_der, OID_BYTES) == 0;
}

bool key_file_suits(int selection, int half)
{
    int wanted = selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY
                     ? OSSL_KEYMGMT_SELECT_PRIVATE_KEY
                     : selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
    return selection == 0 || wanted == half;
}

/* All of a SubjectPublicKeyInfo but the key. */
static void public_prefix(uint8_t out[PUBLIC_PREFIX], const key_type *type)
{
    out = put_header(out, DER_SEQUENCE, PUBLIC_PREFIX - LONG_HEADER + type->public_size);
    out = put_header(out, DER_SEQUENCE, OID_BYTES);
    out = mempcpy(out, type->file->oid_der, OID_BYTES);
    *put_header(out, DER_BIT_STRING, 1 + type->public_size) = 0;
}

bool key_file_read_public(key *self, byte_view der)
{
    const key_type *type = self->type;
    uint8_t prefix[PUBLIC_PREFIX];

    public_prefix(prefix, type);
    if (der.size != PUBLIC_PREFIX + type->public_size ||
        memcmp(der.data, prefix, PUBLIC_PREFIX) != 0)
        return FAIL(self->provider, BAD_ENCODING,
                    "a %s public key is %zu bytes, with no parameters", type->name,
                    type->public_size);
    return key_set(self, &(key_parts){.public_key = {der.data + PUBLIC_PREFIX, type->public_size}});
}

bool key_file_write_public(const key *self, BIO *out)
{
    uint8_t prefix[PUBLIC_PREFIX];

    public_prefix(prefix, self->type);
    return key_require_public(self->provider, self) && BIO_write(out, prefix, sizeof prefix) > 0 &&
           BIO_write(out, self->public_key, (int)self->type->public_size) > 0;
}

/* Moves past this very header, if the input starts with it. */
static bool skip_header(byte_view *in, uint8_t tag, size_t length)
{
    uint8_t header[LONG_HEADER];
    size_t size = (size_t)(put_header(header, tag, length) - header);

    if (in->size < size + length || memcmp(in->data, header, size) != 0)
        return false;
    *in = (byte_view){in->data + size, in->size - size};
    return true;
}

static byte_view take(byte_view *in, size_t size)
{
    byte_view taken = {in->data, size};

    *in = (byte_view){in->data + size, in->size - size};
    return taken;
}

/* The contents of the next value, or nothing if it is malformed. */
static byte_view next_value(byte_view *in, uint8_t *tag)
{
    const uint8_t *contents = in->data;
    long length;
    int number, class;

    if (in->size == 0 ||
        (ASN1_get_object(&contents, &length, &number, &class, (long)in->size) & 0x81) != 0)
        return (byte_view){0};
    *tag = in->data[0];
    take(in, (size_t)(contents - in->data));
    return take(in, (size_t)length);
}

static bool starts_with(byte_view in, uint8_t tag)
{
    return in.size > 0 && in.data[0] == tag;
}

static bool are_attributes(byte_view in)
{
    const uint8_t *end = in.data + in.size;

    while (in.data != end) {
        X509_ATTRIBUTE *attribute = d2i_X509_ATTRIBUTE(NULL, &in.data, end - in.data);

        if (attribute == NULL)
            return false;
        X509_ATTRIBUTE_free(attribute);
    }
    return true;
}

/* What may follow the private key: attributes, then in the second version the public key. */
static bool read_extras(const key_type *type, byte_view in, bool is_second_version, key_parts *out)
{
    uint8_t tag;

    if (starts_with(in, ATTRIBUTES_FIELD)) {
        byte_view attributes = next_value(&in, &tag);

        if (attributes.data == NULL || !are_attributes(attributes))
            return false;
    }
    if (is_second_version && skip_header(&in, PUBLIC_KEY_FIELD, 1 + type->public_size)) {
        if (take(&in, 1).data[0] != 0) /* its number of unused bits */
            return false;
        out->public_key = take(&in, type->public_size);
    }
    return in.size == 0;
}

/* By hand, since hosts before 3.5 refuse RFC 5958's second version, which may add the public key.
 */
bool key_file_read_private(key *self, byte_view der)
{
    const key_type *type = self->type;
    key_parts parts = {0};
    uint8_t tag = 0;
    byte_view fields = next_value(&der, &tag);
    byte_view version = next_value(&fields, &tag);

    if (next_value(&fields, &tag).size != OID_BYTES)
        return FAIL(self->provider, BAD_ENCODING, "%s takes no parameters", type->name);
    byte_view contents = next_value(&fields, &tag);
    if (contents.data == NULL || tag != DER_OCTET_STRING)
        return FAIL(self->provider, BAD_ENCODING, "the %s private key is no octet string",
                    type->name);
    if (!read_layout(self, contents, &parts))
        return false;
    if (!read_extras(type, fields, starts_with(version, 1), &parts))
        return FAIL(self->provider, BAD_ENCODING, "unknown data follows the %s private key",
                    type->name);
    return key_set(self, &parts);
}

PKCS8_PRIV_KEY_INFO *key_file_private_info(const key *self)
{
    const key_type *type = self->type;
    size_t size = 0;
    uint8_t *contents =
        key_require_private(self->provider, self) ? write_layout(self, &size) : NULL;

    if (contents == NULL)
        return NULL;
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();
    ASN1_OBJECT *oid = d2i_ASN1_OBJECT(NULL, &(const uint8_t *){type->file->oid_der}, OID_BYTES);

    if (info != NULL && oid != NULL &&
        PKCS8_pkey_set0(info, oid, 0, V_ASN1_UNDEF, NULL, contents, (int)size))
        return info;
    OPENSSL_clear_free(contents, size);
    ASN1_OBJECT_free(oid);
    PKCS8_PRIV_KEY_INFO_free(info);
    FAIL(self->provider, OUT_OF_MEMORY, "encoding a %s key", type->name);
    return NULL;
}
