#!/usr/bin/env bash
# `lint` checks every source file and `format` rewrites them. Run through make, which sets the
# compiler flags and the path.
set -euo pipefail
cd "$(dirname "$0")/.."

sources() {
    find . \( -name '.?*' -o -path ./build \) -prune -o -type f -name "$1" -printf '%P\n' | sort
}

mapfile -t c_files < <(sources '*.[ch]')
mapfile -t go_files < <(sources '*.go')
mapfile -t shell_files < <(sources '*.sh')
gofmt=$(go env GOROOT)/bin/gofmt

if [ "$1" = format ]; then
    clang-format-19 -i "${c_files[@]}"
    ruff check --quiet --select I,F401 --fix
    ruff format --quiet
    "$gofmt" -w "${go_files[@]}"
    exit
fi

# The flags that the Makefile compiles a file with.
flags_for() {
    local level
    level=FLAGS_$(basename "$(dirname "$1")")
    echo "$SOURCE_FLAGS ${!level:-} -O2"
}

check_c_file() {
    local flags target=x86_64-linux-gnu
    read -ra flags <<<"$(flags_for "$1")"
    [[ $1 != */aarch64/* ]] || target=aarch64-linux-gnu
    # Written for 1.1.1, whose callbacks lack some of the const that later headers have.
    [[ $1 != */openssl1/* ]] || flags+=(-Wno-incompatible-pointer-types)
    "$target-gcc" "${flags[@]}" -Werror -c "$1" -o /dev/null &&
        clang-tidy-19 --quiet "$1" -- --target="$target" "${flags[@]}" -Werror 2> >(grep -v ' generated\.$' >&2)
}
export -f flags_for check_c_file

python3 -m scripts.generate_tables --check
python3 -m scripts.assembly --check
clang-format-19 --dry-run --Werror "${c_files[@]}"
ruff check
ruff format --check
mypy
shellcheck "${shell_files[@]}" .ci/run packaging/debian/prerm packaging/timer.in
"$gofmt" -l "${go_files[@]}" | (! grep .)
go vet tests/clients/peer.go
go vet -C scripts/gmsm
# shellcheck disable=SC2016 # the inner shell expands it
sources '*.c' | xargs -P "$(nproc)" -n 1 bash -c 'check_c_file "$0"'
echo "lint: clean"
