/* The ENGINE on OpenSSL 1.1.1 against the host's own methods. The
 * fields are two keys, each after a byte that says its form, then a message and a signature. */
#include "engine/legacy.h"

#include <string.h>

#include <openssl/x509.h>

#include "tests/fuzz/harness.h"

int bind_engine(ENGINE *engine, const char *id, const dynamic_fns *host);

typedef enum { PKCS8, SPKI, RAW_PRIVATE, RAW_PUBLIC, TLS_SHARE, FORMS } form;
enum { FORM_BITS = 7, IS_ED25519 = 8, ROOM = 64 };

static ENGINE *engine;

void set_up(void)
{
    engine = ENGINE_new();
    require(bind_engine(engine, NULL, &(dynamic_fns){.static_state = ENGINE_get_static_state()}) &&
                ENGINE_init(engine),
            "the ENGINE does not start");
}

static void use_engine(bool is_used)
{
    if (is_used) {
        ENGINE_set_default(engine, ENGINE_METHOD_PKEY_METHS);
    } else {
        ENGINE_unregister_pkey_meths(engine);
    }
}

static EVP_PKEY *parse(form kind, int nid, bytes value)
{
    EVP_PKEY *key;

    if (kind == PKCS8)
        return d2i_AutoPrivateKey(NULL, &value.data, (long)value.size);
    if (kind == SPKI)
        return d2i_PUBKEY(NULL, &value.data, (long)value.size);
    if (kind == RAW_PRIVATE)
        return EVP_PKEY_new_raw_private_key(nid, NULL, value.data, value.size);
    if (kind == RAW_PUBLIC)
        return EVP_PKEY_new_raw_public_key(nid, NULL, value.data, value.size);
    key = EVP_PKEY_new();
    if (EVP_PKEY_set_type(key, nid) && EVP_PKEY_set1_tls_encodedpoint(key, value.data, value.size))
        return key;
    EVP_PKEY_free(key);
    return NULL;
}

static void describe(EVP_PKEY *key)
{
    BIO *out = BIO_new(BIO_s_mem());
    uint8_t *text, raw[ROOM];
    size_t size = sizeof raw;

    if (note_verdict("has a private half", EVP_PKEY_get_raw_private_key(key, raw, &size) > 0)) {
        note("private half", raw, size);
        i2d_PrivateKey_bio(out, key);
    }
    i2d_PUBKEY_bio(out, key);
    EVP_PKEY_print_private(out, key, 2, NULL);
    EVP_PKEY_print_public(out, key, 0, NULL);
    size = (size_t)BIO_get_mem_data(out, &text);
    note("files and text", text, size);
    BIO_free(out);

    text = NULL;
    size = EVP_PKEY_get1_tls_encodedpoint(key, &text);
    note("TLS share", text, size);
    OPENSSL_free(text);
}

/* NULL unless it is a key of either type. */
static EVP_PKEY *take_key(bytes *input)
{
    uint8_t how = take_byte(input);
    EVP_PKEY *key = parse((how & FORM_BITS) % FORMS, how & IS_ED25519 ? NID_ED25519 : NID_X25519,
                          take_field(input));

    if (!note_verdict("read", key != NULL) ||
        (EVP_PKEY_id(key) != NID_X25519 && EVP_PKEY_id(key) != NID_ED25519)) {
        EVP_PKEY_free(key);
        return NULL;
    }
    describe(key);
    return key;
}

static void exchange(EVP_PKEY *own, EVP_PKEY *peer)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(own, NULL);
    uint8_t shared[ROOM];
    size_t size = sizeof shared;

    if (note_verdict("derived", EVP_PKEY_derive_init(context) > 0 &&
                                    EVP_PKEY_derive_set_peer(context, peer) > 0 &&
                                    EVP_PKEY_derive(context, shared, &size) > 0))
        note("shared secret", shared, size);
    EVP_PKEY_CTX_free(context);
}

static void sign_and_verify(EVP_PKEY *key, bytes message, bytes signature)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t made[ROOM];
    size_t size = sizeof made;

    /* The host would follow a null pointer for a missing private half. */
    if (EVP_PKEY_get_raw_private_key(key, made, &(size_t){ROOM}) > 0 &&
        note_verdict("signed",
                     EVP_DigestSignInit(context, NULL, NULL, NULL, key) > 0 &&
                         EVP_DigestSign(context, made, &size, message.data, message.size) > 0))
        note("signature", made, size);
    EVP_MD_CTX_reset(context);
    note_verdict("valid", EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) > 0 &&
                              EVP_DigestVerify(context, signature.data, signature.size,
                                               message.data, message.size) > 0);
    EVP_MD_CTX_free(context);
}

static void run(side which, bytes input)
{
    start_transcript(which);
    use_engine(which == SUBJECT);

    EVP_PKEY *own = take_key(&input), *peer = take_key(&input);
    bytes message = take_field(&input);

    if (own != NULL && peer != NULL) {
        note_verdict("equal", EVP_PKEY_cmp(own, peer) == 1);
        exchange(own, peer);
    }
    if (own != NULL && EVP_PKEY_id(own) == NID_ED25519)
        sign_and_verify(own, message, take_field(&input));
    EVP_PKEY_free(own);
    EVP_PKEY_free(peer);
    ERR_clear_error();
}

void fuzz(bytes input)
{
    run(REFERENCE, input);
    run(SUBJECT, input);
    require_agreement("the ENGINE");
}
