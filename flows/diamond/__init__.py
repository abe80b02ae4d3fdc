"""Lattice Diamond, with Synplify Pro and LSE."""
