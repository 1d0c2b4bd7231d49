#include "provider/hybrid_keys.h"

#include <string.h>

#include <openssl/evp.h>

const OSSL_PARAM hybrid_generation_params[] = {KEY_PROPERTIES_PARAM, OSSL_PARAM_END};

/* Where each half starts in a string of `total` bytes, of which `classical` are that half's. */
typedef struct {
    size_t lattice, classical;
} offsets;

static const hybrid *hybrid_of(const key *self)
{
    return self->type->scheme;
}

static offsets split(const key *self, size_t total, size_t classical)
{
    return hybrid_of(self)->lattice.public_offset == 0 ? (offsets){0, total - classical}
                                                       : (offsets){classical, 0};
}

static half_view half_of(const key *self)
{
    const classical_half *kind = hybrid_of(self)->classical;
    key *writable = (key *)self; /* only the callers that own it write */

    return (half_view){
        .kind = kind,
        .provider = self->provider,
        .public_key = writable->public_key +
                      split(self, self->type->public_size, kind->public_size).classical,
        .private_key =
            self->secret == NULL
                ? NULL
                : self->secret +
                      split(self, self->type->private_size, kind->private_size).classical,
        .delegate = &writable->delegate,
    };
}

bool hybrid_generate(key *self)
{
    return lattice_generate_unseeded(self) && hybrid_of(self)->classical->generate(half_of(self));
}

bool hybrid_complete(key *self)
{
    return lattice_complete(self) && hybrid_of(self)->classical->complete(half_of(self));
}

bool hybrid_accept_public(key *self)
{
    return lattice_accept_public(self) && hybrid_of(self)->classical->accept_public(half_of(self));
}

bool hybrid_encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
                        const uint8_t random[32])
{
    const classical_half *kind = hybrid_of(self)->classical;
    offsets in_ciphertext = split(self, (size_t)self->type->max_output_size, kind->public_size);
    offsets in_shared = split(self, self->type->shared_size, kind->private_size);
    uint8_t private_key[MAX_HALF_PRIVATE_BYTES];
    EVP_PKEY *delegate = NULL;
    half_view ephemeral = {kind, self->provider, ciphertext + in_ciphertext.classical, private_key,
                           &delegate};
    bool ok = kind->generate(ephemeral) &&
              kind->derive(ephemeral, half_of(self), shared + in_shared.classical);

    OPENSSL_cleanse(private_key, sizeof private_key);
    EVP_PKEY_free(delegate);
    return ok && lattice_encapsulate(self, ciphertext + in_ciphertext.lattice,
                                     shared + in_shared.lattice, random);
}

bool hybrid_decapsulate(const key *self, uint8_t *shared, const uint8_t *ciphertext)
{
    const classical_half *kind = hybrid_of(self)->classical;
    offsets in_ciphertext = split(self, (size_t)self->type->max_output_size, kind->public_size);
    offsets in_shared = split(self, self->type->shared_size, kind->private_size);
    uint8_t public_key[MAX_HALF_PUBLIC_BYTES];
    EVP_PKEY *delegate = NULL;
    half_view peer = {kind, self->provider, public_key, NULL, &delegate};

    memcpy(public_key, ciphertext + in_ciphertext.classical, kind->public_size);
    bool ok = kind->accept_public(peer) &&
              kind->derive(half_of(self), peer, shared + in_shared.classical);

    EVP_PKEY_free(delegate);
    return ok && lattice_decapsulate(self, shared + in_shared.lattice,
                                     ciphertext + in_ciphertext.lattice);
}
