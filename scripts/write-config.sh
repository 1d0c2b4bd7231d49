#!/bin/sh
# write-config.sh MODULE TEMPLATE...
# Prints the templates with the given path as their module. One that includes the system's file
# needs OPENSSLDIR, that file's folder. Needs only a POSIX shell, sed and sort.
set -eu

# Inside double quotes OpenSSL expands nothing, and a backslash protects the next character.
quoted() { printf '"%s"' "$(printf '%s' "$1" | sed 's/["\\]/\\&/g')"; }

# Where OpenSSL may start: our own section, the names that distributions use, and this system's.
first_sections() {
    {
        printf '%s\n' brisk_init openssl_init default_conf
        sed -n 's/^[[:space:]]*openssl_conf[[:space:]]*=[[:space:]"]*\([[:alnum:]_.-]\{1,\}\).*/\1/p' \
            "$OPENSSLDIR/openssl.cnf" 2>/dev/null || true
    } | LC_ALL=C sort -u
}

module=$1
shift
for template; do
    while IFS= read -r line; do
        case $line in
        "module = "* | "dynamic_path = "*) printf '%s = %s\n' "${line%% *}" "$(quoted "$module")" ;;
        ".include "*) printf '.include %s\n' "$(quoted "$OPENSSLDIR/openssl.cnf")" ;;
        openssl_init::*) first_sections | sed "s/\$/${line#openssl_init}/" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$template"
done
