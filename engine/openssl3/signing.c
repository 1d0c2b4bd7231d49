/* To fill in X.509's algorithm field, 3.x asks the signing context if the key is a provider's, and
 * the key's ASN.1 method otherwise. An ENGINE's context cannot answer, and every key from a file
 * is a provider's. So such a context is swapped for one on a blank key of the older kind, which
 * carries the real key as its data. */
#include "engine/openssl3/signing.h"

#include "engine/errors.h"
#include "engine/keys.h"

/* The data of every other context of ours. */
static char no_key;

static EVP_PKEY *carried_key(const EVP_PKEY_CTX *context)
{
    void *data = EVP_PKEY_CTX_get_data(context);
    return data == &no_key ? NULL : data;
}

static bool carry(EVP_PKEY_CTX *context, EVP_PKEY *key)
{
    if (key != NULL && !EVP_PKEY_up_ref(key))
        return false;
    EVP_PKEY_CTX_set_data(context, key != NULL ? (void *)key : &no_key);
    return true;
}

static int init(EVP_PKEY_CTX *context)
{
    return carry(context, NULL);
}

static int copy(EVP_PKEY_CTX *to, const EVP_PKEY_CTX *from)
{
    return carry(to, carried_key(from));
}

static void clean_up(EVP_PKEY_CTX *context)
{
    EVP_PKEY_free(carried_key(context));
}

const EVP_PKEY *keys_signing_key(EVP_PKEY_CTX *context)
{
    return carried_key(context) != NULL ? carried_key(context) : EVP_PKEY_CTX_get0_pkey(context);
}

/* NULL if it would not be ours, as when this ENGINE is not the default. */
static EVP_PKEY_CTX *new_stand_in(EVP_PKEY *key)
{
    EVP_PKEY *blank = EVP_PKEY_new();
    EVP_PKEY_CTX *made = blank != NULL && EVP_PKEY_set_type(blank, NID_ED25519)
                             ? EVP_PKEY_CTX_new(blank, NULL)
                             : NULL;

    EVP_PKEY_free(blank);
    if (made != NULL && EVP_PKEY_CTX_get_data(made) == &no_key && carry(made, key))
        return made;
    EVP_PKEY_CTX_free(made);
    return NULL;
}

/* EVP_MD_CTX_set_pkey_ctx() frees a context that the digest owns, and raises a flag to say that the
 * new one is borrowed. If that flag was up already, the old context is the caller's, and stays. */
static void hand_over(EVP_MD_CTX *digest, EVP_PKEY_CTX *old, EVP_PKEY_CTX *stand_in)
{
    int before = EVP_MD_CTX_test_flags(digest, ~0);

    EVP_MD_CTX_set_pkey_ctx(digest, stand_in);
    int borrowed = EVP_MD_CTX_test_flags(digest, ~before);
    if (borrowed != 0) {
        EVP_MD_CTX_clear_flags(digest, borrowed);
    } else {
        EVP_MD_CTX_set_pkey_ctx(digest, old);
        EVP_PKEY_CTX_free(stand_in);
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
    EVP_PKEY_CTX *stand_in =
        key != NULL && EVP_PKEY_get0_provider(key) != NULL ? new_stand_in(key) : NULL;

    if (stand_in != NULL)
        hand_over(digest, context, stand_in);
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
