/* A control for benchmarks, never installed: an ENGINE that hands X25519 and Ed25519 to OpenSSL's
 * own code, so that the cost of the ENGINE framework can be told from brisk's gain. */
#include "engine/legacy.h"

static const int nids[] = {NID_X25519, NID_ED25519};
enum { KINDS = sizeof nids / sizeof *nids };

/* OpenSSL frees them with the ENGINE. */
static EVP_PKEY_METHOD *methods[KINDS];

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

static int select_method(ENGINE *engine ossl_unused, EVP_PKEY_METHOD **method, const int **list,
                         int nid)
{
    if (method == NULL) {
        *list = nids;
        return KINDS;
    }
    *method = nid == nids[0] ? methods[0] : nid == nids[1] ? methods[1] : NULL;
    return *method != NULL;
}

static int attach(ENGINE *engine, const char *id ossl_unused)
{
    for (size_t i = 0; i < KINDS; i++) {
        methods[i] = new_method(nids[i]);
        if (methods[i] == NULL)
            return 0;
    }
    return ENGINE_set_id(engine, "passthrough") &&
           ENGINE_set_name(engine, "OpenSSL's own X25519 and Ed25519, through an ENGINE") &&
           ENGINE_set_pkey_meths(engine, select_method);
}

#pragma GCC visibility push(default)
IMPLEMENT_DYNAMIC_BIND_FN(attach)
IMPLEMENT_DYNAMIC_CHECK_FN()
