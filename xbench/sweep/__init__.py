"""Runs a search over variants and targets, within a budget."""
