# shellcheck shell=bash
# The constant-time checks.

for_test_ct() {
    for_build
    python_tools
    packages valgrind binutils clang-19 libclang-rt-19-dev bochs bochs-term bochsbios vgabios
}

test_needs_constant_time() { for_test_ct; }
