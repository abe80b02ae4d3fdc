"""Icarus Verilog: slower than CXXRTL, but it sees unknown bits and reads the HDL itself."""
