"""Runs a variant's jobs on the engine, and files what they find."""
