"""Proofs about the kernels' arithmetic. See docs/proofs.md."""
