"""GHDL: converts VHDL to Verilog for the open flows, and runs VHDL testbenches."""
