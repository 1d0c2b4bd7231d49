# shellcheck shell=bash
# The fault and load tests, and line coverage.

test_needs_soak() { packages gcovr; }

for_test_soak() {
    for_demo
    python_tools
    packages strace qemu-user clang-19
    test_needs_soak
    other_hosts "${OTHER_HOSTS[@]}"
}

for_coverage() { for_test_soak; }
