#!/bin/sh
# Prints conf/brisk.cnf with the given path as its module. Needs only a POSIX shell and sed.
set -eu

# Inside double quotes OpenSSL expands nothing, and a backslash protects the next character.
module=$(printf '%s' "$1" | sed 's/["\\]/\\&/g')

cat <<'END'
# Written by make. Without this line, 4.0's `openssl x509` takes the next ones for extensions.
extensions = no_extensions

END
while IFS= read -r line; do
    case $line in
    "module = "*) printf 'module = "%s"\n' "$module" ;;
    *) printf '%s\n' "$line" ;;
    esac
done <"$(dirname "$0")/../conf/brisk.cnf"
printf '\n[no_extensions]\n'
