/* SM2 key generation. The first unusual parameter hands the job to the host. */
#include "provider/sm2.h"

#include <openssl/evp.h>

typedef struct {
    const provider *provider;
    const key_type *type;
    bool wants_keypair;
    EVP_PKEY_CTX *hosts;
} generation;

void *sm2_generation_new(const provider *owner, const key_type *type, int selection,
                         const OSSL_PARAM params[])
{
    generation *self = provider_alloc(owner, sizeof *self);

    if (self == NULL)
        return NULL;
    *self = (generation){owner, type, (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0, NULL};
    if (sm2_generation_set_params(self, params))
        return self;
    sm2_generation_free(self);
    return NULL;
}

void sm2_generation_free(void *genctx)
{
    if (genctx != NULL)
        EVP_PKEY_CTX_free(((generation *)genctx)->hosts);
    OPENSSL_free(genctx);
}

static bool hand_over(generation *self, EVP_PKEY_CTX *hosts)
{
    EVP_PKEY_CTX_free(self->hosts);
    self->hosts = hosts;
    return hosts != NULL &&
           (self->wants_keypair ? EVP_PKEY_keygen_init(hosts) : EVP_PKEY_paramgen_init(hosts)) > 0;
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
    return self->hosts == NULL || params == NULL ||
           EVP_PKEY_CTX_set_params(self->hosts, params) > 0;
}

int sm2_generation_set_template(void *genctx, void *templ)
{
    const key *model = templ;
    return model != NULL && (model->delegate == NULL || hand_over(genctx, sm2_host_context(model)));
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
