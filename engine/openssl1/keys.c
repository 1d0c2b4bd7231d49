/* On 1.1.1 keys are brisk's own, with ASN.1 methods (RFC 8410) to match: the host's kind cannot be
 * given a public half that is already known, so it would undo the keypair store. */
#include "engine/keys.h"

#include <string.h>

#include <openssl/x509.h>

#include "engine/errors.h"
#include "engine/keypair.h"
#include "runtime/version.h"

/* The host hands its own methods any key of the same type as a peer or to compare, and they read
 * its first bytes as the public half. So that half must stay first. */
typedef struct {
    keypair pair;
    bool has_private;
} own_key;

static const char method_info[] = "brisk " BRISK_VERSION;

static bool has_own_method(const EVP_PKEY *key)
{
    const char *info = NULL;

    EVP_PKEY_asn1_get0_info(NULL, NULL, NULL, &info, NULL, EVP_PKEY_get0_asn1(key));
    return info != NULL && strcmp(info, method_info) == 0;
}

static void free_key(EVP_PKEY *key)
{
    OPENSSL_secure_clear_free(EVP_PKEY_get0(key), sizeof(own_key));
}

/* In place where it can be, since replacing the object would cut the key's tie to the ENGINE. */
static bool store(EVP_PKEY *key, const keypair *pair, bool has_private)
{
    own_key *own = EVP_PKEY_get0(key);
    int nid = EVP_PKEY_id(key);

    if (own == NULL) {
        if (!EVP_PKEY_set_type(key, nid) || !has_own_method(key))
            return FAIL(HOST_FAILED, "the %s key went to another method", OBJ_nid2sn(nid));
        own = OPENSSL_secure_malloc(sizeof *own);
        if (own == NULL)
            return FAIL(OUT_OF_MEMORY, "an %s key", OBJ_nid2sn(nid));
        EVP_PKEY_assign(key, nid, own); /* cannot fail once the type is set */
    }
    own->pair = *pair;
    own->has_private = has_private;
    return true;
}

/* Raw keys */

static bool copy_half(uint8_t out[KEY_BYTES], const char *half, const uint8_t *bytes, size_t size)
{
    if (bytes == NULL || size != KEY_BYTES)
        return FAIL(WRONG_LENGTH, "the %s key must be %d bytes, not %zu", half, KEY_BYTES,
                    bytes == NULL ? 0 : size);
    memcpy(out, bytes, KEY_BYTES);
    return true;
}

static int set_public(EVP_PKEY *key, const unsigned char *bytes, size_t size)
{
    keypair pair = {0};
    return copy_half(pair.public_key, "public", bytes, size) && store(key, &pair, false);
}

static int set_private(EVP_PKEY *key, const unsigned char *bytes, size_t size)
{
    keypair pair;
    bool ok = copy_half(pair.private_key, "private", bytes, size) &&
              keypair_compute_public(EVP_PKEY_id(key), pair.public_key, pair.private_key) &&
              store(key, &pair, true);

    OPENSSL_cleanse(&pair, sizeof pair);
    return ok;
}

/* NULL if the key lacks that half. */
static const uint8_t *public_half(const EVP_PKEY *key)
{
    const own_key *own = EVP_PKEY_get0(key);
    return own != NULL ? own->pair.public_key : NULL;
}

static const uint8_t *private_half(const EVP_PKEY *key)
{
    const own_key *own = EVP_PKEY_get0(key);
    return own != NULL && own->has_private ? own->pair.private_key : NULL;
}

static int give_half(const uint8_t *half, unsigned char *out, size_t *size)
{
    if (out != NULL) {
        if (half == NULL || *size < KEY_BYTES)
            return 0;
        memcpy(out, half, KEY_BYTES);
    }
    *size = KEY_BYTES;
    return 1;
}

static int get_public(const EVP_PKEY *key, unsigned char *out, size_t *size)
{
    return give_half(public_half(key), out, size);
}

static int get_private(const EVP_PKEY *key, unsigned char *out, size_t *size)
{
    return give_half(private_half(key), out, size);
}

/* `other` may be one of the host's. */
static int compare(const EVP_PKEY *key, const EVP_PKEY *other)
{
    uint8_t theirs[KEY_BYTES];
    size_t size = sizeof theirs;

    if (public_half(key) == NULL || !EVP_PKEY_get_raw_public_key(other, theirs, &size))
        return -2;
    return memcmp(public_half(key), theirs, KEY_BYTES) == 0;
}

/* For the caller to free. */
static uint8_t *new_public_half(const EVP_PKEY *key)
{
    uint8_t half[KEY_BYTES];

    if (!keypair_read_public(EVP_PKEY_id(key), key, half))
        return NULL;
    uint8_t *copy = OPENSSL_memdup(half, sizeof half);
    if (copy == NULL)
        FAIL(OUT_OF_MEMORY, "%zu bytes", sizeof half);
    return copy;
}

static int control_tls_share(EVP_PKEY *key, int command, long size, void *data)
{
    if (command == ASN1_PKEY_CTRL_SET1_TLS_ENCPT)
        return set_public(key, data, (size_t)size);
    if (command != ASN1_PKEY_CTRL_GET1_TLS_ENCPT)
        return -2;
    uint8_t **share = data;
    *share = new_public_half(key);
    return *share != NULL ? KEY_BYTES : 0;
}

/* SubjectPublicKeyInfo and PKCS#8 */

static bool lacks_parameters(const X509_ALGOR *algorithm)
{
    int type;

    X509_ALGOR_get0(NULL, &type, NULL, algorithm);
    return type == V_ASN1_UNDEF || FAIL(BAD_ENCODING, "the key's algorithm takes no parameters");
}

static int decode_public(EVP_PKEY *key, X509_PUBKEY *encoded)
{
    const unsigned char *bytes;
    X509_ALGOR *algorithm;
    int size;

    return X509_PUBKEY_get0_param(NULL, &bytes, &size, &algorithm, encoded) &&
           lacks_parameters(algorithm) && set_public(key, bytes, (size_t)size);
}

static int encode_public(X509_PUBKEY *out, const EVP_PKEY *key)
{
    uint8_t *bytes = new_public_half(key);

    if (bytes != NULL && X509_PUBKEY_set0_param(out, OBJ_nid2obj(EVP_PKEY_id(key)), V_ASN1_UNDEF,
                                                NULL, bytes, KEY_BYTES))
        return 1;
    OPENSSL_free(bytes);
    return 0;
}

static int decode_private(EVP_PKEY *key, const PKCS8_PRIV_KEY_INFO *encoded)
{
    const unsigned char *der;
    const X509_ALGOR *algorithm;
    int size;

    if (!PKCS8_pkey_get0(NULL, &der, &size, &algorithm, encoded) || !lacks_parameters(algorithm))
        return 0;
    ASN1_OCTET_STRING *string = d2i_ASN1_OCTET_STRING(NULL, &der, size);
    if (string == NULL)
        return FAIL(BAD_ENCODING, "the private key must be an octet string");
    int ok = set_private(key, ASN1_STRING_get0_data(string), (size_t)ASN1_STRING_length(string));
    ASN1_STRING_clear_free(string);
    return ok;
}

static int encode_private(PKCS8_PRIV_KEY_INFO *out, const EVP_PKEY *key)
{
    enum { HEADER = 2, SIZE = HEADER + KEY_BYTES };
    uint8_t *der = OPENSSL_malloc(SIZE);
    int nid = EVP_PKEY_id(key);

    if (der == NULL)
        return FAIL(OUT_OF_MEMORY, "%d bytes", SIZE);
    der[0] = V_ASN1_OCTET_STRING;
    der[1] = KEY_BYTES;
    if (keypair_read_private(nid, key, der + HEADER) &&
        PKCS8_pkey_set0(out, OBJ_nid2obj(nid), 0, V_ASN1_UNDEF, NULL, der, SIZE))
        return 1;
    OPENSSL_clear_free(der, SIZE);
    return 0;
}

/* Text, as the host prints it */

static bool print_title(BIO *out, const EVP_PKEY *key, int indent, const char *kind)
{
    return BIO_printf(out, "%*s%s %s-Key:\n", indent, "", OBJ_nid2ln(EVP_PKEY_id(key)), kind) > 0;
}

static bool print_half(BIO *out, int indent, const char *label, const uint8_t *half)
{
    return BIO_printf(out, "%*s%s:\n", indent, "", label) > 0 &&
           ASN1_buf_print(out, half, KEY_BYTES, indent + 4);
}

static int print_public(BIO *out, const EVP_PKEY *key, int indent, ASN1_PCTX *style ossl_unused)
{
    if (public_half(key) == NULL)
        return BIO_printf(out, "%*s<INVALID PUBLIC KEY>\n", indent, "") > 0;
    return print_title(out, key, indent, "Public") &&
           print_half(out, indent, "pub", public_half(key));
}

static int print_private(BIO *out, const EVP_PKEY *key, int indent, ASN1_PCTX *style ossl_unused)
{
    if (private_half(key) == NULL)
        return BIO_printf(out, "%*s<INVALID PRIVATE KEY>\n", indent, "") > 0;
    return print_title(out, key, indent, "Private") &&
           print_half(out, indent, "priv", private_half(key)) &&
           print_half(out, indent, "pub", public_half(key));
}

static int output_size(const EVP_PKEY *key)
{
    return EVP_PKEY_id(key) == NID_X25519 ? KEY_BYTES : BRISK_ED25519_SIGNATURE_BYTES;
}

static int bits(const EVP_PKEY *key ossl_unused)
{
    return 253;
}

static int security_bits(const EVP_PKEY *key ossl_unused)
{
    return 128;
}

bool keys_new_asn1_method(int nid, EVP_PKEY_ASN1_METHOD **out)
{
    EVP_PKEY_ASN1_METHOD *method = EVP_PKEY_asn1_new(nid, 0, OBJ_nid2sn(nid), method_info);

    if (method == NULL)
        return false;
    /* The host keeps the parts that never look inside a key, such as X.509's algorithm fields. */
    EVP_PKEY_asn1_copy(method, EVP_PKEY_asn1_find(NULL, nid));
    EVP_PKEY_asn1_set_public(method, decode_public, encode_public, compare, print_public,
                             output_size, bits);
    EVP_PKEY_asn1_set_private(method, decode_private, encode_private, print_private);
    EVP_PKEY_asn1_set_security_bits(method, security_bits);
    EVP_PKEY_asn1_set_free(method, free_key);
    EVP_PKEY_asn1_set_set_pub_key(method, set_public);
    EVP_PKEY_asn1_set_set_priv_key(method, set_private);
    EVP_PKEY_asn1_set_get_pub_key(method, get_public);
    EVP_PKEY_asn1_set_get_priv_key(method, get_private);
    if (nid == NID_X25519)
        EVP_PKEY_asn1_set_ctrl(method, control_tls_share);
    *out = method;
    return true;
}

static bool generate_by_host(int nid, EVP_PKEY_CTX *context, EVP_PKEY *key)
{
    int (*generate)(EVP_PKEY_CTX *, EVP_PKEY *);

    EVP_PKEY_meth_get_keygen(EVP_PKEY_meth_find(nid), NULL, &generate);
    return generate(context, key) > 0;
}

bool keys_generate(int nid, EVP_PKEY_CTX *context, EVP_PKEY *key)
{
    keypair pair;

    if (!EVP_PKEY_set_type(key, nid))
        return false;
    /* A program may use the ENGINE's operations without its ASN.1 methods. */
    if (!has_own_method(key))
        return generate_by_host(nid, context, key);
    bool ok = keypair_generate(nid, &pair) && store(key, &pair, true);
    OPENSSL_cleanse(&pair, sizeof pair);
    return ok;
}

void keys_extend_method(int nid ossl_unused, EVP_PKEY_METHOD *method ossl_unused)
{
}

int keys_get_public(const EVP_PKEY *key, unsigned char *out, size_t *size)
{
    return EVP_PKEY_get_raw_public_key(key, out, size);
}

int keys_get_private(const EVP_PKEY *key, unsigned char *out, size_t *size)
{
    return EVP_PKEY_get_raw_private_key(key, out, size);
}

const EVP_PKEY *keys_signing_key(EVP_PKEY_CTX *context)
{
    return EVP_PKEY_CTX_get0_pkey(context);
}

bool keys_host_has_hybrid(void)
{
    return false;
}
