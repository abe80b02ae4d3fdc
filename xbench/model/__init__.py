"""The frozen values that pass between stages, and the contracts of plugins."""
