/* The rows that give a post-quantum key type its files. */
#ifndef BRISK_PROVIDER_FILES_ROWS_H
#define BRISK_PROVIDER_FILES_ROWS_H

#include "provider/files/decoders.h"
#include "provider/files/encoders.h"
#include "provider/files/host_encoders.h"

/* clang-format off */
#define CODEC_ROW(kind, properties, ...) \
    {&(kind), __VA_ARGS__, .format = (properties), .alone = EVERY_CALLBACK, .is_only_a_stand_in = true}

#define ENCODER_ROWS(prefix, structure, ...) \
    CODEC_ROW(prefix##_der_encoder, "output=der,structure=" structure, __VA_ARGS__), \
    CODEC_ROW(prefix##_pem_encoder, "output=pem,structure=" structure, __VA_ARGS__)

/* The arguments are a row's algorithm, names and type. */
#define KEY_FILE_ROWS(...) \
    {&host_encoder_kind, __VA_ARGS__, .format = TEXT_FORMAT}, \
    CODEC_ROW(private_decoder, "input=der,structure=PrivateKeyInfo", __VA_ARGS__), \
    CODEC_ROW(public_decoder, "input=der,structure=SubjectPublicKeyInfo", __VA_ARGS__), \
    CODEC_ROW(text_encoder, TEXT_FORMAT, __VA_ARGS__), \
    ENCODER_ROWS(encrypted, "EncryptedPrivateKeyInfo", __VA_ARGS__), \
    ENCODER_ROWS(private, "PrivateKeyInfo", __VA_ARGS__), \
    ENCODER_ROWS(public, "SubjectPublicKeyInfo", __VA_ARGS__)
/* clang-format on */

#endif
