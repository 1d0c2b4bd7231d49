/* SM2 keys, signatures and encryption.
 *
 * An SM2-typed key may lie on any curve. On the standard's own it is "native": the point is in
 * `public_key` and the scalar in `secret`. The host holds a key on any other curve, as `delegate`,
 * and does its operations. A native key has a delegate too if it came with unusual settings, so
 * that they are kept. A key with no halves and no delegate stands for the standard's curve. */
#ifndef BRISK_PROVIDER_SM2_H
#define BRISK_PROVIDER_SM2_H

#include <brisk/sm2.h>

#include "provider/key.h"

/* "curveSM2" is the same key as a TLS group, which can only exchange. */
extern const key_type sm2_key, curve_sm2_key;

/* Older hosts get the group as a KEM, which is the same on the wire. Their s_client fails after a
 * key exchange whose type it has no number for. */
enum { CURVE_SM2_IS_KEM_BEFORE = HOST_VERSION(3, 2) };

extern const OSSL_DISPATCH sm2_key_management[], curve_sm2_key_management[], sm2_signature[],
    sm2_cipher[];

static inline bool sm2_is_foreign(const key *self)
{
    return self->delegate != NULL && !self->has_public;
}

/* Everything below queues an error when it fails. */

/* On bytes. */
bool sm2_random_scalar(const provider *owner, uint8_t scalar[32]);
bool sm2_make_keypair(const provider *owner, algorithm_id algorithm, uint8_t private_key[32],
                      uint8_t point[64]);
bool sm2_public_key(const provider *owner, uint8_t point[64], const uint8_t private_key[32]);
bool sm2_decode_point(const provider *owner, uint8_t point[64], byte_view encoded);
/* A TLS key share is an uncompressed point with its leading byte. */
bool sm2_make_share(const provider *owner, uint8_t private_key[32], uint8_t share[65]);
bool sm2_check_share(const provider *owner, const uint8_t share[65]);
bool sm2_derive(const provider *owner, uint8_t shared[32], const uint8_t private_key[32],
                const uint8_t point[64]);

/* Whether a native key has a private half, and it is in range. One that is not is imported all the
 * same, as the host would, so that the refusal comes from us and has a reason. */
bool sm2_require_private(const key *self);

/* Replaces *digest, in which NULL stands for SM3. */
bool sm2_choose_digest(const provider *owner, EVP_MD **digest, byte_view name);
const char *sm2_digest_name(const EVP_MD *digest);

/* The name that the host knows the type by. */
const char *sm2_host_name(const provider *owner, const key_type *type);

/* The same key as the host's provider holds it, for EVP_PKEY_free(). */
EVP_PKEY *sm2_host_key(const key *self);
EVP_PKEY_CTX *sm2_host_context(const key *self);

/* Fills a key from parameters, or takes over a key of the host's. */
bool sm2_import(key *self, int selection, const OSSL_PARAM params[]);
bool sm2_adopt(key *self, EVP_PKEY *hosts);

/* Whether a parameter of key generation or import leaves the key a plain one on the standard curve.
 */
bool sm2_is_usual(const OSSL_PARAM *param);

void *sm2_generation_new(const provider *owner, const key_type *type, int selection,
                         const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_gen_set_params_fn sm2_generation_set_params;
OSSL_FUNC_keymgmt_gen_set_template_fn sm2_generation_set_template;
OSSL_FUNC_keymgmt_gen_fn sm2_generation_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn sm2_generation_free;

#endif
