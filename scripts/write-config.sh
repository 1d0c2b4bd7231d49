#!/bin/sh
# write-config.sh MODULE [TEMPLATE [--bare]]
# Prints an openssl.cnf with the given path as its module: the template, or else the provider's for
# every host, from conf/. With --bare nothing is added to the template.
# Needs only a POSIX shell and sed.
set -eu
conf=$(dirname "$0")/../conf

# Inside double quotes OpenSSL expands nothing, and a backslash protects the next character.
module=$(printf '%s' "$1" | sed 's/["\\]/\\&/g')

fill_in() {
    while IFS= read -r line; do
        case $line in
        "module = "* | "dynamic_path = "*) printf '%s = "%s"\n' "${line%% *}" "$module" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$1"
}

if [ $# -gt 1 ]; then
    fill_in "$2"
    [ "${3:-}" != --bare ] || exit 0
    cat <<'END'

# 1.1.1's `openssl req` needs these, even when it is given a subject.
[req]
distinguished_name = no_fields

[no_fields]
END
    exit
fi

cat <<'END'
# Written by make. Without this line, 4.0's `openssl x509` takes the next ones for extensions.
extensions = no_extensions

END
fill_in "$conf/brisk.cnf"
echo
cat "$conf/groups.cnf" - <<'END'
# This gives 3.5 and later their defaults back. Older versions reject it, and the unknown names pad
# it to a length at which they do so without queueing an error. Do not copy it to a file that sets
# config_diagnostics, under which 3.4 would refuse to start TLS.
1.Groups = DEFAULT/?padding-that-older-versions-of-OpenSSL/?find-too-long-to-be-a-group

[no_extensions]
END
