#include "provider/sm2.h"

#include <openssl/evp.h>

bool sm2_choose_digest(const provider *owner, EVP_MD **digest, byte_view name)
{
    uint8_t *terminated = NULL;
    EVP_MD *chosen = NULL;

    if (!text_is(name, "SM3")) {
        if (provider_keep(owner, &terminated, name))
            chosen = EVP_MD_fetch(owner->host.library, (const char *)terminated, NULL);
        OPENSSL_free(terminated);
        if (chosen == NULL)
            return FAIL(owner, DIGEST_NOT_ALLOWED, "there is no digest \"%.*s\"", (int)name.size,
                        (const char *)name.data);
    }
    EVP_MD_free(*digest);
    *digest = chosen;
    if (chosen != NULL && EVP_MD_is_a(chosen, "SM3")) {
        EVP_MD_free(chosen);
        *digest = NULL;
    }
    return true;
}

const char *sm2_digest_name(const EVP_MD *digest)
{
    return digest != NULL ? EVP_MD_get0_name(digest) : "SM3";
}
