"""Altera Quartus Prime."""
