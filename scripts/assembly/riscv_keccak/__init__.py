"""Keccak-f[1600] for RISC-V: `rounds` gives the operations, `allocation` fits them to registers."""
