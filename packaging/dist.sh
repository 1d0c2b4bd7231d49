#!/bin/sh
# dist.sh NAME BUILD: writes BUILD/NAME.tar.gz, whose bytes depend only on the files and their date.
set -eu
name=$1 build=$2
archive=$build/$name.tar.gz

# The files that git tracks. Without git, all but what a build or a test leaves behind.
if [ -e .git ] && git rev-parse --verify --quiet HEAD >/dev/null 2>&1; then
    date=$(git log -1 --format=%ct)
    sources() { git ls-files -z; }
else
    date=$(stat -c %Y Makefile)
    sources() {
        find . \( -path ./build -o -path "./$build" -o -path './*-timer-*' -o -name .git \
            -o -name __pycache__ -o -name '.*_cache' \) -prune -o ! -type d -printf '%P\0'
    }
fi

mkdir -p "$build"
sources | LC_ALL=C sort -z | tar --create --file "$archive.new" --use-compress-program 'gzip -9n' \
    --mtime "@${SOURCE_DATE_EPOCH:-$date}" --owner 0 --group 0 --numeric-owner --mode u+w,go=rX \
    --transform "s|^|$name/|S" --null --files-from -
mv "$archive.new" "$archive"
echo "wrote $archive"
