#!/bin/sh
# brisk-health HOST:PORT: succeeds if that server completes a handshake with the hybrid group alone.
# Before OpenSSL 3.5, only brisk can give a server that group.
set -eu
address=${1:?usage: brisk-health HOST:PORT}

if ! said=$(timeout 5 openssl s_client -connect "$address" -tls1_3 -groups X25519MLKEM768 -brief \
    </dev/null 2>&1); then
    printf 'no X25519MLKEM768 handshake with %s\n%s\n' "$address" "${said:-no answer in 5 seconds}"
    exit 1
fi
echo "$address serves X25519MLKEM768"
