#!/bin/sh
# Prints one openssl.cnf for every host, from conf/, with the given path as its module.
# Needs only a POSIX shell and sed.
set -eu
conf=$(dirname "$0")/../conf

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
done <"$conf/brisk.cnf"
echo
cat "$conf/groups.cnf" - <<'END'
# This gives 3.5 and later their defaults back. Older versions reject it, and the unknown names pad
# it to a length at which they do so without queueing an error. Do not copy it to a file that sets
# config_diagnostics, under which 3.4 would refuse to start TLS.
1.Groups = DEFAULT/?padding-that-older-versions-of-OpenSSL/?find-too-long-to-be-a-group

[no_extensions]
END
