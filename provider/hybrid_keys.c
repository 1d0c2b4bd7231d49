/* The TLS hybrids of ML-KEM and Diffie-Hellman. Keys, ciphertexts and secrets are those of the two
 * halves, joined: ML-KEM's first with X25519, and second with any other curve. */
#include <string.h>

#include <openssl/evp.h>

#include "provider/classical_half.h"
#include "provider/mlkem_keys.h"

typedef struct {
    mlkem_part mlkem;
    const classical_half *classical;
} hybrid;

/* Where each half starts in a string of `total` bytes, of which `classical` are that half's. */
typedef struct {
    size_t mlkem, classical;
} offsets;

static const hybrid *hybrid_of(const key *self)
{
    return self->type->scheme;
}

static offsets split(const key *self, size_t total, size_t classical)
{
    return hybrid_of(self)->mlkem.public_offset == 0 ? (offsets){0, total - classical}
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

static bool generate(key *self)
{
    uint8_t seed[BRISK_MLKEM_SEED_BYTES];
    bool ok = provider_random(self->provider, seed, sizeof seed) && mlkem_generate_from(self, seed);

    OPENSSL_cleanse(seed, sizeof seed);
    return ok && hybrid_of(self)->classical->generate(half_of(self));
}

static bool complete(key *self)
{
    return mlkem_complete(self) && hybrid_of(self)->classical->complete(half_of(self));
}

static bool accept_public(key *self)
{
    return mlkem_accept_public(self) && hybrid_of(self)->classical->accept_public(half_of(self));
}

static bool encapsulate(const key *self, uint8_t *ciphertext, uint8_t *shared,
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
    return ok && mlkem_encapsulate(self, ciphertext + in_ciphertext.mlkem, shared + in_shared.mlkem,
                                   random);
}

static bool decapsulate(const key *self, uint8_t *shared, const uint8_t *ciphertext)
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
    return ok &&
           mlkem_decapsulate(self, shared + in_shared.mlkem, ciphertext + in_ciphertext.mlkem);
}

static const OSSL_PARAM generation[] = {KEY_PROPERTIES_PARAM, OSSL_PARAM_END};

#define HYBRID_KEY(title, id, k, half_public, half_private, parts)                               \
    {                                                                                            \
        .name = (title),                                                                         \
        .names = (title),                                                                        \
        .algorithm = (id),                                                                       \
        .public_size = BRISK_MLKEM_PUBLIC_BYTES(k) + (half_public),                              \
        .private_size = BRISK_MLKEM_PRIVATE_BYTES(k) + (half_private),                           \
        .secret_size = BRISK_MLKEM_PRIVATE_BYTES(k) + (half_private),                            \
        .max_output_size = BRISK_MLKEM_CIPHERTEXT_BYTES(k) + (half_public),                      \
        .shared_size = BRISK_MLKEM_SHARED_BYTES + (half_private),                                \
        MLKEM_STRENGTH(k),                                                                       \
        .params = {exchanged_key_gettable, exchanged_key_settable, generation, key_half_params}, \
        .scheme = &(parts),                                                                      \
        .generate = generate,                                                                    \
        .complete = complete,                                                                    \
        .accept_public = accept_public,                                                          \
        .encapsulate = encapsulate,                                                              \
        .decapsulate = decapsulate,                                                              \
    }

static const hybrid with_x25519 = {{&brisk_mlkem768, 0, 0}, &x25519_half};
static const hybrid with_p256 = {{&brisk_mlkem768, 65, 32}, &p256_half};
static const hybrid with_p384 = {{&brisk_mlkem1024, 97, 48}, &p384_half};
static const hybrid with_sm2 = {{&brisk_mlkem768, 65, 32}, &sm2_half};

const key_type x25519_mlkem768_key =
    HYBRID_KEY("X25519MLKEM768", ALGORITHM_X25519_MLKEM768, 3, 32, 32, with_x25519);
const key_type p256_mlkem768_key =
    HYBRID_KEY("SecP256r1MLKEM768", ALGORITHM_P256_MLKEM768, 3, 65, 32, with_p256);
const key_type p384_mlkem1024_key =
    HYBRID_KEY("SecP384r1MLKEM1024", ALGORITHM_P384_MLKEM1024, 4, 97, 48, with_p384);
const key_type sm2_mlkem768_key =
    HYBRID_KEY("curveSM2MLKEM768", ALGORITHM_SM2_MLKEM768, 3, 65, 32, with_sm2);
