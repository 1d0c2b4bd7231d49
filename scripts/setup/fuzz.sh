# shellcheck shell=bash
# libFuzzer, the sanitizers, and the OpenSSL versions that the fuzzers run on.

test_needs_fuzz() { packages clang-19 libclang-rt-19-dev llvm-19; }

for_fuzz() {
    for_build
    test_needs_fuzz
    other_hosts 1.1.1 3.5
}
