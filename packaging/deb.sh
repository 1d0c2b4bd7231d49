#!/bin/sh
# deb.sh VERSION BUILD: builds BUILD/brisk_VERSION_ARCH.deb from the source archive there, with
# Debian's own compiler flags.
set -eu
umask 022
version=$1 build=$2
work=$build/deb
source=$work/brisk-$version

rm -rf "$work" && mkdir -p "$work"
tar -xzf "$build/brisk-$version.tar.gz" -C "$work"
cp -R "$source/packaging/debian" "$source/"
cat >"$source/debian/changelog" <<END
brisk ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' "$source/debian/control")  $(date -Ru -r "$source/Makefile")
END

# The package is for the system's OpenSSL, whatever the outer make was told.
(cd "$source" && env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEB_BUILD_OPTIONS="${DEB_BUILD_OPTIONS:-}" \
    dpkg-buildpackage --build=binary --no-sign) >"$work/log" 2>&1 || {
    tail -n 30 "$work/log" >&2
    echo "make deb: failed; the whole log is $work/log" >&2
    exit 1
}
for package in "$work"/*.deb; do
    mv "$package" "$build/"
    echo "wrote $build/${package##*/}"
done
rm -rf "$work"
