"""Generators of Thumb-2 assembly for the Cortex-M4."""
