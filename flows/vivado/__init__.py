"""AMD Vivado."""
