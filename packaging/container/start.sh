#!/bin/sh
# Runs the container's command. A key is made here, if none was mounted, so that the image has none.
set -eu
tls=/etc/nginx/tls

if [ ! -e "$tls/server.crt" ] && [ ! -e "$tls/server.key" ]; then
    echo "brisk-start: $tls has no server.crt and server.key; making a self-signed pair" >&2
    mkdir -p "$tls"
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 365 \
        -subj /CN=localhost -addext subjectAltName=DNS:localhost \
        -keyout "$tls/server.key" -out "$tls/server.crt"
fi
exec "$@"
