"""Generators of assembly. Each module here may have an OUTPUTS table, as scripts.generated says."""
