#include "provider/catalog.h"

#include <openssl/crypto.h>

#include "provider/decoders.h"
#include "provider/ed25519_signature.h"
#include "provider/encoders.h"
#include "provider/kem.h"
#include "provider/key_exchange.h"
#include "provider/key_management.h"
#include "provider/mldsa_signature.h"
#include "provider/sm2.h"
#include "provider/tls13_kdf.h"

#define PROPERTIES "provider=brisk,brisk.prefer=yes"

/* From this version hosts have their own OIDs and codecs for the post-quantum keys. */
enum { HAS_KEY_FILES = HOST_VERSION(3, 5) };

#define MANAGEMENT(name) {&name##_key, OSSL_OP_KEYMGMT, .callbacks = name##_key_management},
#define ENCAPSULATION(name) {&name##_key, OSSL_OP_KEM, .callbacks = kem},

/* clang-format off */
#define CODEC(name, kind, table, format, limit) \
    {&name##_key, kind, (table), .properties = PROPERTIES "," format, .before = (limit)},

#define ENCODERS(name, prefix, structure, limit) \
    CODEC(name, OSSL_OP_ENCODER, prefix##_der_encoder, "output=der,structure=" structure, limit) \
    CODEC(name, OSSL_OP_ENCODER, prefix##_pem_encoder, "output=pem,structure=" structure, limit)

#define CODECS(name) \
    CODEC(name, OSSL_OP_DECODER, name##_private_decoder, "input=der,structure=PrivateKeyInfo", HAS_KEY_FILES) \
    CODEC(name, OSSL_OP_DECODER, name##_public_decoder, "input=der,structure=SubjectPublicKeyInfo", HAS_KEY_FILES) \
    CODEC(name, OSSL_OP_ENCODER, text_encoder, "output=text", HAS_KEY_FILES) \
    ENCODERS(name, encrypted, "EncryptedPrivateKeyInfo", HAS_KEY_FILES) \
    ENCODERS(name, private, "PrivateKeyInfo", HAS_KEY_FILES) \
    ENCODERS(name, public, "SubjectPublicKeyInfo", HAS_KEY_FILES)
/* clang-format on */

static const struct implementation {
    const key_type *type;
    int operation;
    const OSSL_DISPATCH *callbacks;
    /* The rest are optional. */
    const char *names, *properties;
    int since, before;      /* the hosts that it is for */
    algorithm_id algorithm; /* if there is no key type */
} implementations[] = {
    /* clang-format off */
    EACH_KEY_TYPE(MANAGEMENT)
    EACH_KEY_FILE_TYPE(CODECS)
    EACH_KEM_TYPE(ENCAPSULATION)

    {&x25519_key, OSSL_OP_KEYEXCH, .callbacks = key_exchange},

    {&ed25519_key, OSSL_OP_SIGNATURE, ed25519_digest_signature, .before = HOST_VERSION(3, 4)},
    {&ed25519_key, OSSL_OP_SIGNATURE, ed25519_signature, .since = HOST_VERSION(3, 4)},
    {&ed25519_key, OSSL_OP_SIGNATURE, ed25519ph_signature, "ED25519ph", .since = HOST_VERSION(3, 4)},
    {&ed25519_key, OSSL_OP_SIGNATURE, ed25519ctx_signature, "ED25519ctx", .since = HOST_VERSION(3, 4)},

    {&mldsa44_key, OSSL_OP_SIGNATURE, .callbacks = mldsa44_signature},
    {&mldsa65_key, OSSL_OP_SIGNATURE, .callbacks = mldsa65_signature},
    {&mldsa87_key, OSSL_OP_SIGNATURE, .callbacks = mldsa87_signature},

    {&sm2_key, OSSL_OP_KEYMGMT, .callbacks = sm2_key_management},
    {&sm2_key, OSSL_OP_SIGNATURE, .callbacks = sm2_signature},
    {&sm2_key, OSSL_OP_ASYM_CIPHER, .callbacks = sm2_cipher},
    CODEC(sm2, OSSL_OP_ENCODER, sm2_text_encoder, "output=text", 0)
    ENCODERS(sm2, sm2_sec1, "type-specific", 0)
    ENCODERS(sm2, sm2_encrypted, "EncryptedPrivateKeyInfo", 0)
    ENCODERS(sm2, sm2_private, "PrivateKeyInfo", 0)
    ENCODERS(sm2, sm2_public, "SubjectPublicKeyInfo", 0)
    {&curve_sm2_key, OSSL_OP_KEYMGMT, .callbacks = curve_sm2_key_management},
    {&curve_sm2_key, OSSL_OP_KEYEXCH, .callbacks = key_exchange},
    {&curve_sm2_key, OSSL_OP_KEM, kem, .before = CURVE_SM2_IS_KEM_BEFORE},

    {NULL, OSSL_OP_KDF, tls13_kdf, OSSL_KDF_NAME_TLS1_3_KDF, .algorithm = ALGORITHM_TLS13_KDF},
    /* clang-format on */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name */
#define EACH_ROW(row)                                        \
    for (const struct implementation *row = implementations; \
         row < implementations + sizeof implementations / sizeof *implementations; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool is_offered(const provider *self, const struct implementation *row, int operation)
{
    return row->operation == operation &&
           runtime_offers(self->runtime,
                          row->type != NULL ? row->type->algorithm : row->algorithm) &&
           host_is_within(&self->host, row->since, row->before);
}

static bool list_offers(provider *self, int operation)
{
    size_t count = 0;

    EACH_ROW (row)
        count += is_offered(self, row, operation);
    if (count == 0)
        return true;

    OSSL_ALGORITHM *next = provider_alloc(self, (count + 1) * sizeof *next);
    if (next == NULL)
        return false;
    self->offers[operation] = next;
    EACH_ROW (row)
        if (is_offered(self, row, operation))
            *next++ = (OSSL_ALGORITHM){row->names != NULL ? row->names : row->type->names,
                                       row->properties != NULL ? row->properties : PROPERTIES,
                                       row->callbacks, "brisk"};
    return true;
}

/* The host skips an OID that it knows. If another module races us to one, the name is there all
 * the same, so a failure is dropped. */
static void register_oid(const host *openssl, const key_type *type)
{
    openssl->set_error_mark(openssl->handle);
    if (openssl->create_object(openssl->handle, type->file->oid, type->file->object_name,
                               type->name) &&
        !type->is_exchanged)
        openssl->add_signature_id(openssl->handle, type->file->oid, "", type->file->oid);
    openssl->pop_error_to_mark(openssl->handle);
}

bool catalog_open(provider *self)
{
    for (int operation = 0; operation <= OSSL_OP__HIGHEST; operation++)
        if (!list_offers(self, operation))
            return false;
    EACH_ROW (row)
        if (is_offered(self, row, OSSL_OP_KEYMGMT) && row->type->file != NULL &&
            self->host.version < HAS_KEY_FILES)
            register_oid(&self->host, row->type);
    return true;
}

void catalog_close(provider *self)
{
    for (int operation = 0; operation <= OSSL_OP__HIGHEST; operation++)
        OPENSSL_free(self->offers[operation]);
}
