#include "provider/decoders.h"

#include <string.h>

#include <openssl/core_object.h>

#include "provider/key_file.h"
#include "provider/key_management.h"

/* Every key that the host loads is offered to every decoder, so these allocate nothing, and read
 * only a few bytes of a key that is not theirs. Their context is the provider. */
static void *new_decoder(void *owner)
{
    return owner;
}

static void free_decoder(void *context ossl_unused)
{
}

static bool read_exactly(const provider *owner, OSSL_CORE_BIO *in, uint8_t *out, size_t size)
{
    for (size_t done = 0, got; done < size; done += got)
        if (!owner->host.read(in, out + done, size - done, &got) || got == 0)
            return false;
    return true;
}

/* The length of the whole DER value that starts so, or 0. */
static size_t der_size(const uint8_t start[4])
{
    if (start[1] < 0x80)
        return 2 + (size_t)start[1];
    if (start[1] == 0x81)
        return 3 + (size_t)start[2];
    return start[1] == 0x82 ? 4 + ((size_t)start[2] << 8 | start[3]) : 0;
}

static int hand_over(key *decoded, OSSL_CALLBACK *callback, void *argument)
{
    int kind = OSSL_OBJECT_PKEY;
    const OSSL_PARAM object[] = {
        OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &kind),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)decoded->type->name,
                                         0),
        OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &decoded, sizeof(key *)),
        OSSL_PARAM_END,
    };
    return callback(object, argument);
}

/* OSSL_STORE, which the `openssl` commands read keys through, drops a decoder's errors back to the
 * last mark and says only "unsupported". Two marks, one for the decoder loop to use up and one for
 * the store, keep ours. A public key must not do this: a certificate parses without its key. */
static void keep_reason(const host *openssl)
{
    openssl->set_error_mark(openssl->handle);
    openssl->set_error_mark(openssl->handle);
}

/* 1 without a callback means "not mine"; 0 ends the search, so that our reason is reported. */
static int decode(const provider *owner, const key_type *type, bool is_private, OSSL_CORE_BIO *in,
                  OSSL_CALLBACK *callback, void *argument)
{
    uint8_t start[KEY_FILE_START_BYTES];

    if (!read_exactly(owner, in, start, sizeof start) || !key_file_is_for(type, is_private, start))
        return 1;

    size_t size = der_size(start);
    if (size < sizeof start || size > MAX_KEY_FILE_BYTES)
        return FAIL(owner, BAD_ENCODING, "a %s key is DER of at most %d bytes", type->name,
                    MAX_KEY_FILE_BYTES);
    uint8_t *der = provider_alloc(owner, size);
    key *decoded = key_new(owner, type);
    bool ok = der != NULL && decoded != NULL &&
              (read_exactly(owner, in, mempcpy(der, start, sizeof start), size - sizeof start) ||
               FAIL(owner, BAD_ENCODING, "the %s key is cut short", type->name)) &&
              (is_private ? key_file_read_private : key_file_read_public)(decoded,
                                                                          (byte_view){der, size});

    OPENSSL_clear_free(der, size);
    OPENSSL_cleanse(start, sizeof start);
    if (!ok && is_private)
        keep_reason(&owner->host);
    ok = ok && hand_over(decoded, callback, argument);
    key_free(decoded);
    return ok;
}

/* For when another provider's key management is to hold the key. */
static int export_object(void *context ossl_unused, const void *reference, size_t size,
                         OSSL_CALLBACK *callback, void *argument)
{
    return size == sizeof(key *) &&
           export_key(*(key *const *)reference, OSSL_KEYMGMT_SELECT_ALL, callback, argument);
}

static int private_suits(void *owner ossl_unused, int selection)
{
    return key_file_suits(selection, OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

static int public_suits(void *owner ossl_unused, int selection)
{
    return key_file_suits(selection, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
}

#define DEFINE_DECODER(name, half, is_private)                                              \
    static int name##_decode_##half(                                                        \
        void *owner, OSSL_CORE_BIO *in, int selection ossl_unused, OSSL_CALLBACK *callback, \
        void *argument, OSSL_PASSPHRASE_CALLBACK *ask ossl_unused, void *asker ossl_unused) \
    {                                                                                       \
        return decode(owner, &name##_key, is_private, in, callback, argument);              \
    }                                                                                       \
    const OSSL_DISPATCH name##_##half##_decoder[] = {                                       \
        CALLBACK(DECODER_NEWCTX, decoder_newctx, new_decoder),                              \
        CALLBACK(DECODER_FREECTX, decoder_freectx, free_decoder),                           \
        CALLBACK(DECODER_DOES_SELECTION, decoder_does_selection, half##_suits),             \
        CALLBACK(DECODER_DECODE, decoder_decode, name##_decode_##half),                     \
        CALLBACK(DECODER_EXPORT_OBJECT, decoder_export_object, export_object),              \
        END_OF_CALLBACKS,                                                                   \
    };

#define DEFINE_DECODERS(name) \
    DEFINE_DECODER(name, private, true) DEFINE_DECODER(name, public, false)
EACH_KEY_FILE_TYPE(DEFINE_DECODERS)
