/* To fill in X.509's algorithm field, 3.x asks the signing context if the key is a provider's, and
 * the key's ASN.1 method otherwise. An ENGINE's context cannot answer, and every key from a file
 * is a provider's. So such a context is swapped for one on a blank key of the older kind, which
 * carries the real key as its data. */
#include "engine/openssl3/signing.h"

#include "engine/errors.h"
#include "engine/host.h"
#include "engine/instance.h"

/* A context's data. */
typedef struct {
    EVP_PKEY *key;      /* the one that a stand-in carries */
    EVP_PKEY_CTX *twin; /* a lent context and its stand-in are freed together */
} signing;

static signing *data_of(const EVP_PKEY_CTX *context)
{
    return EVP_PKEY_CTX_get_data(context);
}

static int init(EVP_PKEY_CTX *context)
{
    signing *data = OPENSSL_zalloc(sizeof *data);

    EVP_PKEY_CTX_set_data(context, data);
    return data != NULL || FAIL(OUT_OF_MEMORY, "a signing context");
}

static bool carry(EVP_PKEY_CTX *context, EVP_PKEY *key)
{
    if (key != NULL && !EVP_PKEY_up_ref(key))
        return false;
    data_of(context)->key = key;
    return true;
}

static int copy(EVP_PKEY_CTX *to, const EVP_PKEY_CTX *from)
{
    if (!init(to))
        return 0;
    if (carry(to, data_of(from)->key))
        return 1;
    OPENSSL_free(data_of(to));
    return 0;
}

static void clean_up(EVP_PKEY_CTX *context)
{
    signing *data = data_of(context);

    if (data->twin != NULL) {
        data_of(data->twin)->twin = NULL;
        EVP_PKEY_CTX_free(data->twin);
    }
    EVP_PKEY_free(data->key);
    OPENSSL_free(data);
}

const EVP_PKEY *host_signing_key(EVP_PKEY_CTX *context)
{
    return data_of(context)->key != NULL ? data_of(context)->key : EVP_PKEY_CTX_get0_pkey(context);
}

static EVP_PKEY_CTX *new_stand_in(EVP_PKEY *key)
{
    EVP_PKEY *blank = EVP_PKEY_new();
    EVP_PKEY_CTX *made = blank != NULL && EVP_PKEY_set_type(blank, NID_ED25519)
                             ? EVP_PKEY_CTX_new(blank, instance_engine())
                             : NULL;

    EVP_PKEY_free(blank);
    if (made != NULL && carry(made, key))
        return made;
    EVP_PKEY_CTX_free(made);
    return NULL;
}

/* EVP_MD_CTX_set_pkey_ctx() frees a context that the digest owns, and raises a flag to say that the
 * new one is lent. If that flag was up already, the old context is the caller's. The caller then
 * frees either that, or, as X509_sign() does, the one that the digest has by then. */
static void swap(EVP_MD_CTX *digest, EVP_PKEY_CTX *old, EVP_PKEY_CTX *stand_in)
{
    int before = EVP_MD_CTX_test_flags(digest, ~0);

    EVP_MD_CTX_set_pkey_ctx(digest, stand_in);
    int lent = EVP_MD_CTX_test_flags(digest, ~before);
    if (lent != 0) {
        EVP_MD_CTX_clear_flags(digest, lent);
    } else {
        data_of(old)->twin = stand_in;
        data_of(stand_in)->twin = old;
    }
}

static int refuse_piece(EVP_MD_CTX *digest ossl_unused, const void *piece ossl_unused,
                        size_t size ossl_unused)
{
    return FAIL(ONE_SHOT_ONLY, "use EVP_DigestSign");
}

static int refuse_final(EVP_PKEY_CTX *context ossl_unused, unsigned char *signature ossl_unused,
                        size_t *size ossl_unused, EVP_MD_CTX *digest)
{
    return refuse_piece(digest, NULL, 0);
}

static int begin(EVP_PKEY_CTX *context, EVP_MD_CTX *digest)
{
    EVP_PKEY *key = EVP_PKEY_CTX_get0_pkey(context);

    if (key != NULL && EVP_PKEY_get0_provider(key) != NULL) {
        EVP_PKEY_CTX *stand_in =
            data_of(context)->twin != NULL ? data_of(context)->twin : new_stand_in(key);

        if (stand_in == NULL)
            return 0;
        swap(digest, context, stand_in);
    }
    EVP_MD_CTX_set_update_fn(digest, refuse_piece);
    return 1;
}

void signing_extend_method(EVP_PKEY_METHOD *method)
{
    EVP_PKEY_meth_set_init(method, init);
    EVP_PKEY_meth_set_copy(method, copy);
    EVP_PKEY_meth_set_cleanup(method, clean_up);
    EVP_PKEY_meth_set_signctx(method, begin, refuse_final);
}
