#include "tests/fuzz/libraries.h"

#include <stdlib.h>
#include <string.h>

#include <openssl/core_dispatch.h>
#include <openssl/encoder.h>
#include <openssl/provider.h>

enum { MAX_UPCALLS = 128 };

OSSL_LIB_CTX *libraries[2];

static const char *posed_version;
static OSSL_FUNC_core_get_params_fn *true_get_params;

static int get_posed_params(const OSSL_CORE_HANDLE *handle, OSSL_PARAM params[])
{
    OSSL_PARAM *version = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_CORE_VERSION);

    return true_get_params(handle, params) && (version == NULL || posed_version == NULL ||
                                               OSSL_PARAM_set_utf8_ptr(version, posed_version));
}

static int start_brisk(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *in,
                       const OSSL_DISPATCH **out, void **context)
{
    static OSSL_DISPATCH upcalls[MAX_UPCALLS + 1];

    for (size_t i = 0; i < MAX_UPCALLS && in[i].function_id != 0; i++) {
        upcalls[i] = in[i];
        if (in[i].function_id == OSSL_FUNC_CORE_GET_PARAMS) {
            true_get_params = OSSL_FUNC_core_get_params(&in[i]);
            upcalls[i].function = (void (*)(void))get_posed_params;
        }
    }
    return OSSL_provider_init(handle, upcalls, out, context);
}

void open_libraries(const char *version)
{
    posed_version = version;
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    for (side which = REFERENCE; which <= SUBJECT; which++) {
        libraries[which] = OSSL_LIB_CTX_new();
        require(OSSL_PROVIDER_load(libraries[which], "default"), "there is no default provider");
    }
    setenv("BRISK_ALGORITHMS", "all", 1);
    require(OSSL_PROVIDER_add_builtin(libraries[SUBJECT], "brisk", start_brisk) &&
                OSSL_PROVIDER_load(libraries[SUBJECT], "brisk") &&
                EVP_set_default_properties(libraries[SUBJECT], "?brisk.prefer=yes"),
            "brisk does not load");
    unsetenv("BRISK_ALGORITHMS");
}

const key_kind *take_key_kind(bytes *input)
{
    static const key_kind kinds[] = {
        {"X25519", EXCHANGE, false},           {"ED25519", EDDSA, false},
        {"ML-KEM-512", MLKEM, false},          {"ML-KEM-768", MLKEM, false},
        {"ML-KEM-1024", MLKEM, false},         {"ML-DSA-44", MLDSA, false},
        {"ML-DSA-65", MLDSA, false},           {"ML-DSA-87", MLDSA, false},
        {"X25519MLKEM768", HYBRID, false},     {"SecP256r1MLKEM768", HYBRID, false},
        {"SecP384r1MLKEM1024", HYBRID, false}, {"SM2", SM2, false},
        {"curveSM2", EXCHANGE, true},          {"curveSM2MLKEM768", HYBRID, true},
        {"Aigis-enc-2", MLKEM, true},          {"X25519AigisEnc4", HYBRID, true},
        {"LightSaber", MLKEM, true},           {"X25519FireSaber", HYBRID, true},
    };
    return &kinds[take_byte(input) % COUNT(kinds)];
}

bool is_provider_of(side which, const OSSL_PROVIDER *provider)
{
    return strcmp(OSSL_PROVIDER_get0_name(provider), which == SUBJECT ? "brisk" : "default") == 0;
}

EVP_PKEY *held_by(side which, EVP_PKEY *key)
{
    require(key == NULL || is_provider_of(which, EVP_PKEY_get0_provider(key)),
            "the key is with the wrong provider");
    return key;
}

bool is_infinity(bytes point)
{
    return point.size == 1 && point.data[0] == 0;
}

bool note_call(const char *label, int result)
{
    ERR_clear_error();
    return note_verdict(label, result > 0);
}

bytes encoding_of(const EVP_PKEY *key, int selection, const char *format, const char *structure,
                  const OSSL_PARAM params[])
{
    /* The host leaks when it fails to write an SM2 key that is only explicit parameters. */
    if (selection != EVP_PKEY_KEY_PARAMETERS && EVP_PKEY_is_a(key, "SM2") &&
        !EVP_PKEY_get_octet_string_param(key, OSSL_PKEY_PARAM_PUB_KEY, NULL, 0, NULL))
        return (bytes){0};

    OSSL_ENCODER_CTX *encoder =
        OSSL_ENCODER_CTX_new_for_pkey(key, selection, format, structure, NULL);
    uint8_t *data = NULL;
    bytes encoded = {0};

    if ((params == NULL || OSSL_ENCODER_CTX_set_params(encoder, params)) &&
        OSSL_ENCODER_to_data(encoder, &data, &encoded.size))
        encoded.data = take_bytes(&(bytes){data, encoded.size}, encoded.size);
    OPENSSL_free(data);
    OSSL_ENCODER_CTX_free(encoder);
    return encoded;
}
