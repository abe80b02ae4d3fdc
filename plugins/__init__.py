"""Harnesses and Fmax searches."""
