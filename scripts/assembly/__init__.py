"""Generators of assembly. A module's OUTPUTS maps paths to the functions that give their text."""
