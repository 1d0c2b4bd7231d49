# shellcheck shell=bash
# Other processors: their compilers, C libraries and emulators.

cross_compilers() {
    packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross \
        gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf gcc-arm-none-eabi libnewlib-arm-none-eabi \
        gcc-powerpc-linux-gnu libc6-dev-powerpc-cross
}

for_bench_cross() {
    for_bench_arm64
    cross_compilers
    packages qemu-user qemu-system-arm
    python_tools
}

for_test_cross() {
    for_bench_cross
    liboqs
    other_hosts 3.5
}
