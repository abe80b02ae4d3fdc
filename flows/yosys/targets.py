"""The built-in target that needs Yosys alone."""

from xbench.api import Target

ARTIX7 = Target(name="artix7-yosys", flow="yosys-xilinx", device="xc7a12tcsg325-3")
