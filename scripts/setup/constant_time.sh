# shellcheck shell=bash
# What the constant-time checks need besides Valgrind.

for_constant_time() {
    packages binutils clang-19 libclang-rt-19-dev bochs bochs-term bochsbios vgabios
}

test_needs_constant_time() { for_constant_time; }
