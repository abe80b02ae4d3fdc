"""The `anneal` strategy: improves nextpnr's placement for timing, before nextpnr routes it."""
