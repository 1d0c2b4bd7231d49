# shellcheck shell=bash
# Debian's packaging tools, and the scratch systems that the tests install brisk into.

for_deb() { packages build-essential debhelper libssl-dev; }

# scratch_system NAME [PACKAGE,...]: a minimal Debian 12. As in Debian's container image, installing
# a service there does not start it.
scratch_system() {
    local folder=$TOOLS/roots/$1
    [ -e "$folder.complete" ] && return
    say "bootstrapping Debian 12 into $folder"
    mkdir -p "$TOOLS/roots" && rm -rf --one-file-system "$folder"
    quietly unshare --mount mmdebstrap --variant=minbase ${2:+"--include=$2"} bookworm "$folder"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$folder/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$folder/etc/dpkg/dpkg.cfg.d/scratch"
    touch "$folder.complete"
}

test_needs_packaging() {
    for_deb
    packages git lintian pkgconf man-db
    [ "$(id -u)" = 0 ] || return 0 # the tests that enter those systems are skipped
    packages mmdebstrap iproute2
    scratch_system minimal
    scratch_system builder make,gcc,clang,libc6-dev,libssl-dev,openssl,nginx,python3
}

for_test_install() {
    for_demo
    python_tools
    test_needs_packaging
}
