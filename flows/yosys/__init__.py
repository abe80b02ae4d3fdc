"""Yosys: reading and elaborating designs, synthesis, and the Xilinx area estimate."""
