#include "scripts/bench/bench.h"

enum { KEM_PUBLIC = 1184, KEM_PRIVATE = 2400, KEM_CIPHERTEXT = 1088, KEM_SHARED = 32 };

/* A peer's ML-KEM-768, called directly. Each function returns 0 on success. */
typedef struct {
    int (*keypair)(uint8_t *public_key, uint8_t *private_key);
    int (*encapsulate)(uint8_t *ciphertext, uint8_t *shared, const uint8_t *public_key);
    int (*decapsulate)(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *private_key);
    uint8_t own[KEM_PRIVATE], peers[INPUTS][KEM_PUBLIC], ciphertexts[INPUTS][KEM_CIPHERTEXT];
} peer_kem;

static bool kem_keygen(void *state, size_t index ossl_unused)
{
    uint8_t public_key[KEM_PUBLIC], private_key[KEM_PRIVATE];
    return ((const peer_kem *)state)->keypair(public_key, private_key) == 0;
}

static bool kem_encapsulate(void *state, size_t index)
{
    const peer_kem *kem = state;
    uint8_t ciphertext[KEM_CIPHERTEXT], shared[KEM_SHARED];
    return kem->encapsulate(ciphertext, shared, kem->peers[index]) == 0;
}

static bool kem_decapsulate(void *state, size_t index)
{
    const peer_kem *kem = state;
    uint8_t shared[KEM_SHARED];
    return kem->decapsulate(shared, kem->ciphertexts[index], kem->own) == 0;
}

static void add_peer_kem(const char *contender, peer_kem *kem)
{
    uint8_t shared[KEM_SHARED];

    for (size_t i = 0; i < INPUTS; i++)
        require(kem->keypair(kem->peers[i], kem->own) == 0, contender);
    for (size_t i = 0; i < INPUTS; i++)
        require(kem->encapsulate(kem->ciphertexts[i], shared, kem->peers[INPUTS - 1]) == 0,
                contender);
    add_case("ML-KEM-768", "keygen", contender, kem_keygen, kem);
    add_case("ML-KEM-768", "encaps", contender, kem_encapsulate, kem);
    add_case("ML-KEM-768", "decaps", contender, kem_decapsulate, kem);
}

/* AWS-LC's own functions, which also take the room in each output. */
static struct {
    int (*keypair)(uint8_t *, size_t *, uint8_t *, size_t *);
    int (*encapsulate)(uint8_t *, size_t *, uint8_t *, size_t *, const uint8_t *);
    int (*decapsulate)(uint8_t *, size_t *, const uint8_t *, const uint8_t *);
} aws;

static int aws_keypair(uint8_t *public_key, uint8_t *private_key)
{
    return aws.keypair(public_key, &(size_t){KEM_PUBLIC}, private_key, &(size_t){KEM_PRIVATE});
}

static int aws_encapsulate(uint8_t *ciphertext, uint8_t *shared, const uint8_t *public_key)
{
    return aws.encapsulate(ciphertext, &(size_t){KEM_CIPHERTEXT}, shared, &(size_t){KEM_SHARED},
                           public_key);
}

static int aws_decapsulate(uint8_t *shared, const uint8_t *ciphertext, const uint8_t *private_key)
{
    return aws.decapsulate(shared, &(size_t){KEM_SHARED}, ciphertext, private_key);
}

static void add_aws_lc(void *library)
{
    static peer_kem kem = {
        .keypair = aws_keypair, .encapsulate = aws_encapsulate, .decapsulate = aws_decapsulate};

    aws.keypair = peer_function(library, "ml_kem_768_keypair");
    aws.encapsulate = peer_function(library, "ml_kem_768_encapsulate");
    aws.decapsulate = peer_function(library, "ml_kem_768_decapsulate");
    add_peer_kem("AWS-LC", &kem);
}

static void add_liboqs(void *library)
{
    static peer_kem kem;

    ((void (*)(void))peer_function(library, "OQS_init"))();
    kem.keypair = peer_function(library, "OQS_KEM_ml_kem_768_keypair");
    kem.encapsulate = peer_function(library, "OQS_KEM_ml_kem_768_encaps");
    kem.decapsulate = peer_function(library, "OQS_KEM_ml_kem_768_decaps");
    add_peer_kem("liboqs", &kem);
}

void add_lattice_cases(const contenders *all)
{
    for (const evp_contender *who = all->evp; who < all->evp + 2; who++) {
        add_evp_keygen(who, "ML-KEM-768");
        add_evp_kem(who, "ML-KEM-768");
    }
    if (all->aws_lc != NULL)
        add_aws_lc(all->aws_lc);
    if (all->liboqs != NULL)
        add_liboqs(all->liboqs);
}
