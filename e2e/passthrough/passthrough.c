/* A control for benchmarks, never installed: an ENGINE that hands X25519 and Ed25519 to OpenSSL's
 * own code, so that the cost of the ENGINE framework can be told from brisk's gain. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/engine.h>
#include <openssl/evp.h>

static const int nids[] = {NID_X25519, NID_ED25519};
enum { KINDS = sizeof nids / sizeof *nids };

static int methods_index = -1;

/* libssl 3 makes the holder of a peer's share this way. */
static int make_blank_x25519(EVP_PKEY_CTX *context ossl_unused, EVP_PKEY *key)
{
    return EVP_PKEY_set_type(key, NID_X25519);
}

/* Not by EVP_PKEY_meth_copy(), which leaves out one-shot signing on 1.1.1. */
static EVP_PKEY_METHOD *new_method(int nid)
{
    EVP_PKEY_METHOD *stock = (EVP_PKEY_METHOD *)EVP_PKEY_meth_find(nid), *method;
    int (*sign)(EVP_MD_CTX *, unsigned char *, size_t *, const unsigned char *, size_t);
    int (*verify)(EVP_MD_CTX *, const unsigned char *, size_t, const unsigned char *, size_t);
    int flags;

    EVP_PKEY_meth_get0_info(NULL, &flags, stock);
    method = EVP_PKEY_meth_new(nid, flags);
    if (method == NULL)
        return NULL;
    EVP_PKEY_meth_copy(method, stock);
    EVP_PKEY_meth_get_digestsign(stock, &sign);
    EVP_PKEY_meth_set_digestsign(method, sign);
    EVP_PKEY_meth_get_digestverify(stock, &verify);
    EVP_PKEY_meth_set_digestverify(method, verify);
    if (nid == NID_X25519)
        EVP_PKEY_meth_set_paramgen(method, NULL, make_blank_x25519);
    return method;
}

static int select_method(ENGINE *engine, EVP_PKEY_METHOD **method, const int **list, int nid)
{
    EVP_PKEY_METHOD **methods = ENGINE_get_ex_data(engine, methods_index);

    if (method == NULL) {
        *list = nids;
        return KINDS;
    }
    *method = nid == nids[0] ? methods[0] : nid == nids[1] ? methods[1] : NULL;
    return *method != NULL;
}

/* OpenSSL has freed the methods themselves. */
static int destroy(ENGINE *engine)
{
    OPENSSL_free(ENGINE_get_ex_data(engine, methods_index));
    return 1;
}

static int attach(ENGINE *engine, const char *id ossl_unused)
{
    EVP_PKEY_METHOD *methods[KINDS] = {new_method(nids[0]), new_method(nids[1])};

    if (methods_index < 0)
        methods_index = ENGINE_get_ex_new_index(0, NULL, NULL, NULL, NULL);
    return ENGINE_set_ex_data(engine, methods_index, OPENSSL_memdup(methods, sizeof methods)) &&
           ENGINE_get_ex_data(engine, methods_index) != NULL &&
           ENGINE_set_id(engine, "passthrough") &&
           ENGINE_set_name(engine, "OpenSSL's own X25519 and Ed25519, through an ENGINE") &&
           ENGINE_set_pkey_meths(engine, select_method) &&
           ENGINE_set_destroy_function(engine, destroy);
}

#pragma GCC visibility push(default)
IMPLEMENT_DYNAMIC_BIND_FN(attach)
IMPLEMENT_DYNAMIC_CHECK_FN()
