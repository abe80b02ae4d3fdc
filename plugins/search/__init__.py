"""Searches for the highest frequency."""
