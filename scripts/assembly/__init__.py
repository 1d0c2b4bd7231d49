"""Generators of assembly. Each module with an OUTPUTS table maps paths to functions that give their text."""
