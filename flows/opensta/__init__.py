"""Standard cells with open tools: Yosys and ABC map, OpenSTA gives timing and power."""
