#!/usr/bin/env bash
# Instructions for each SM2 operation through EVP on AArch64: a run of many, less a run of none.
set -euo pipefail
build=$1
times=128

count() {
    OPENSSL_CONF=/dev/null qemu-aarch64 -L /usr/aarch64-linux-gnu -plugin "$build/count-plugin.so" \
        "$build/arm64/repeat" "$@"
}

per_operation() {
    local many none
    many=$(count "$1" "$times" "${@:2}")
    none=$(count "$1" 0 "${@:2}")
    echo $(((many - none) / times))
}

echo "AArch64 instructions under qemu. These are not cycles."
printf '%-26s%10s%10s%10s%13s\n' "" stock portable aarch64 stock/brisk
for operation in keygen sign "verify, with set-up"; do
    stock=$(per_operation "$operation")
    portable=$(BRISK_BACKEND=portable per_operation "$operation" "$build/arm64/openssl.cnf")
    tuned=$(per_operation "$operation" "$build/arm64/openssl.cnf")
    printf '%-26s%10d%10d%10d%11d.%d\n' "SM2 $operation" "$stock" "$portable" "$tuned" \
        $((stock / tuned)) $((stock * 10 / tuned % 10))
done
