/* SM2 key generation. The first unusual parameter hands the job to the host. */
#include "provider/sm2.h"

#include <openssl/evp.h>

typedef struct {
    const provider *provider;
    const key_type *type;
    bool wants_keypair;
    EVP_PKEY_CTX *hosts;
    OSSL_PARAM *given; /* what `hosts` has been told; NULL if nothing */
} generation;

void *sm2_generation_new(const provider *owner, const key_type *type, int selection,
                         const OSSL_PARAM params[])
{
    generation *self = provider_alloc(owner, sizeof *self);

    if (self == NULL)
        return NULL;
    *self = (generation){owner, type, (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0, NULL, NULL};
    if (sm2_generation_set_params(self, params))
        return self;
    sm2_generation_free(self);
    return NULL;
}

void sm2_generation_free(void *genctx)
{
    generation *self = genctx;

    if (self == NULL)
        return;
    EVP_PKEY_CTX_free(self->hosts);
    OSSL_PARAM_free(self->given);
    OPENSSL_free(self);
}

static bool hand_over(generation *self, EVP_PKEY_CTX *hosts)
{
    EVP_PKEY_CTX_free(self->hosts);
    self->hosts = hosts;
    return hosts != NULL &&
           (self->wants_keypair ? EVP_PKEY_keygen_init(hosts) : EVP_PKEY_paramgen_init(hosts)) > 0;
}

/* OSSL_PARAM_dup() does not copy names, so these take the host's static ones. */
static OSSL_PARAM *keep_listed(OSSL_PARAM params[], const OSSL_PARAM listed[])
{
    OSSL_PARAM *next = params;

    for (const OSSL_PARAM *param = params; param->key != NULL; param++) {
        const OSSL_PARAM *known = OSSL_PARAM_locate_const(listed, param->key);

        if (known != NULL) {
            *next = *param;
            next++->key = known->key;
        }
    }
    *next = OSSL_PARAM_construct_end();
    return OSSL_PARAM_dup(params);
}

static bool remember(generation *self, const OSSL_PARAM params[])
{
    OSSL_PARAM *merged = OSSL_PARAM_merge(self->given, params);
    OSSL_PARAM *all =
        merged != NULL ? keep_listed(merged, EVP_PKEY_CTX_settable_params(self->hosts)) : NULL;

    OSSL_PARAM_free(merged);
    if (all == NULL)
        return FAIL(self->provider, OUT_OF_MEMORY, "the parameters of an SM2 key");
    OSSL_PARAM_free(self->given);
    self->given = all;
    return true;
}

int sm2_generation_set_params(void *genctx, const OSSL_PARAM params[])
{
    generation *self = genctx;

    for (const OSSL_PARAM *param = params;
         self->hosts == NULL && param != NULL && param->key != NULL; param++)
        if (!sm2_is_usual(param) &&
            !hand_over(self, EVP_PKEY_CTX_new_from_name(self->provider->host.library,
                                                        sm2_host_name(self->provider, self->type),
                                                        NOT_BRISK)))
            return 0;
    return self->hosts == NULL || params == NULL || params->key == NULL ||
           (EVP_PKEY_CTX_set_params(self->hosts, params) > 0 && remember(self, params));
}

/* A template comes after the parameters, and the host takes one only in a new context. */
int sm2_generation_set_template(void *genctx, void *templ)
{
    generation *self = genctx;
    const key *model = templ;

    if (model == NULL || (model->delegate == NULL && self->hosts == NULL))
        return model != NULL;
    return hand_over(self, sm2_host_context(model)) &&
           (self->given == NULL || EVP_PKEY_CTX_set_params(self->hosts, self->given) > 0);
}

void *sm2_generation_run(void *genctx, OSSL_CALLBACK *cb ossl_unused, void *cbarg ossl_unused)
{
    const generation *self = genctx;
    key *made = key_new(self->provider, self->type);
    EVP_PKEY *hosts = NULL;

    if (made == NULL)
        return NULL;
    if (self->hosts != NULL ? EVP_PKEY_generate(self->hosts, &hosts) > 0 && sm2_adopt(made, hosts)
                            : !self->wants_keypair || key_generate(made, NULL))
        return made;
    key_free(made);
    return NULL;
}
