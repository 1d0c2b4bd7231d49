"""ML-KEM's and ML-DSA's transforms for RV32IM, RV64IM and the vector extension."""
