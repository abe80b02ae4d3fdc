"""Runs plans. Time limits, caching, logs and cancelling exist here, once."""
