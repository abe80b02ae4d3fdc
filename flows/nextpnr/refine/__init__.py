"""The `refine` strategy: xbench places and routes for timing, and nextpnr checks and times it."""
