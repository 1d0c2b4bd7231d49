# shellcheck shell=bash
# The Cortex-M4 example: its compiler, C library and emulator.

for_firmware() { packages gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm; }
